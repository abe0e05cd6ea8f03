"""A user's program: `encrypt KEY_FILE` or `decrypt KEY_FILE`, between the standard streams."""

import shutil
import sys

import aegret

_, operation, key_file = sys.argv
if operation == "encrypt":
    with aegret.open(sys.stdout.buffer, "wb", identities=[key_file]) as writer:
        shutil.copyfileobj(sys.stdin.buffer, writer)
else:
    with aegret.open(sys.stdin.buffer, "rb", identities=[key_file]) as reader:
        shutil.copyfileobj(reader, sys.stdout.buffer)
