"""`aegret.open`."""

import contextlib
import gc
import gzip
import io
import os
import pickle
import random
import subprocess
import sys
import tarfile
import zipfile

import aegret
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from cryptography import cobblestone

CHUNK = 16_384
DATA = random.Random(1).randbytes(100 * CHUNK + 5)
pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def opened(identity):
    return lambda mode, file="file", **more: aegret.open(file, mode, identities=identity, **more)


@pytest.fixture
def written(opened):
    with opened("wb") as file:
        file.write(DATA)


@pytest.mark.parametrize("size", [0, 1, CHUNK - 1, CHUNK, 4 * CHUNK + 1, len(DATA)])
@pytest.mark.parametrize("armor", [False, True])
def test_round_trip(opened, size, armor):
    memory = io.BytesIO()
    with opened("wb", memory, armor=armor, cipher="AEGIS_256", context="é") as file:
        assert file.write(np.frombuffer(DATA[:size], "u1")) == file.tell() == size
    memory.seek(0)
    with opened("rb", memory, context="é".encode()) as file:
        assert file.seekable() is not armor
        assert file.read(3) + file.read(1 << 62) + file.read() == DATA[:size]
    assert not memory.closed


def test_reading_agrees_with_bytes_io(opened, written):
    rng, model = random.Random(2), io.BytesIO(DATA)
    with opened("rb") as file:
        assert file.size == len(DATA)
        for _ in range(1000):
            size = rng.choice([0, 1, 300, CHUNK, 5 * CHUNK + 1, 70 * CHUNK, -1])
            name, *arguments = rng.choice(
                [
                    ("read", size),
                    ("readline", size),
                    ("seek", rng.randrange(len(DATA) + CHUNK)),
                    ("seek", rng.randrange(CHUNK), 1),
                    ("seek", -rng.randrange(len(DATA)), 2),
                ]
            )
            assert getattr(file, name)(*arguments) == getattr(model, name)(*arguments)
            assert DATA.startswith(file.peek(), min(model.tell(), len(DATA)))
            ours, theirs = np.zeros(9, "u4"), np.zeros(9, "u4")
            assert file.readinto(ours) == model.readinto(theirs) and (ours == theirs).all()
            piece = file.read1(5)
            assert piece == model.read(len(piece)) and file.tell() == model.tell()
    with pytest.raises(ValueError, match="closed"):
        file.read()


def test_text(opened):
    with opened("w", newline="\r\n") as file:
        file.write("één\ntwee\n")
    with opened("rb") as file:
        assert file.read() == "één\r\ntwee\r\n".encode()
    with opened("r") as file:
        assert list(file) == ["één\n", "twee\n"]
        file.seek(0)
        assert file.readline() == "één\n"


def test_archives(opened):
    with opened("wb") as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("data", DATA)
    with opened("rb") as file, zipfile.ZipFile(file) as archive:
        assert archive.read("data") == DATA
    for mode in "w", "w:gz", "w|":
        with opened("wb") as file, tarfile.open(fileobj=file, mode=mode) as archive:
            entry = tarfile.TarInfo("data")
            entry.size = 50_000
            archive.addfile(entry, io.BytesIO(DATA))
        with opened("rb") as file, tarfile.open(fileobj=file) as archive:
            assert archive.extractfile("data").read() == DATA[:50_000]


def test_tables(opened):
    table = pd.DataFrame({"a": range(1000), "b": "plaintext"})
    for write, read, kind in [
        (lambda file: table.to_csv(file, index=False), pd.read_csv, "t"),
        (lambda file: table.to_csv(file, index=False), pd.read_csv, "b"),
        (table.to_parquet, pd.read_parquet, "b"),
        (table.to_parquet, lambda file: pq.read_table(file).to_pandas(), "b"),
        (table.to_feather, pd.read_feather, "b"),
    ]:
        with opened("w" + kind) as file:
            write(file)
        with opened("r" + kind) as file:
            assert read(file).equals(table)
    with opened("wb") as file:
        np.save(file, np.arange(5))
    with opened("rb") as file:
        assert np.load(file).tolist() == [0, 1, 2, 3, 4]


WRAPPERS = {
    "binary": lambda opened, to: opened("wb", to),
    "text": lambda opened, to: opened("w", to),
    "TextIOWrapper": lambda opened, to: io.TextIOWrapper(opened("wb", to)),
    "BufferedWriter": lambda opened, to: io.BufferedWriter(opened("wb", to)),
}


def write_some(file):
    file.write("x" * 99_999 if isinstance(file, io.TextIOBase) else DATA)


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
@pytest.mark.parametrize("manage", [lambda file: file, contextlib.closing])
def test_a_block_that_raises_leaves_no_valid_file(opened, written, wrap, manage):
    memory = io.BytesIO()
    for place in "file", "new", memory:
        with pytest.raises(KeyboardInterrupt), manage(wrap(opened, place)) as file:
            write_some(file)
            file.flush()
            raise KeyboardInterrupt
        assert file.closed
    assert os.listdir() == ["file"] and opened("rb").read() == DATA
    memory.seek(0)
    with pytest.raises(aegret.Damaged):
        opened("rb", memory).read()


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
@pytest.mark.parametrize("in_cycle", [False, True])
def test_a_dropped_file_is_discarded(opened, wrap, in_cycle):
    file = wrap(opened, "file")
    write_some(file)
    file.holder = file if in_cycle else None
    with pytest.warns(RuntimeWarning, match="never closed"):
        del file
        gc.collect()
    assert os.listdir() == []


def test_a_file_left_open_at_exit_is_discarded(identity):
    code = "import aegret, sys; f = aegret.open('file', 'w', recipients=sys.argv[1]); f.write('x')"
    subprocess.run([sys.executable, "-c", code, identity.public_key], check=True)
    assert os.listdir() == []


def test_an_exception_elsewhere_or_a_lost_wrapper_discards_nothing(opened):
    early = opened("w", "early")
    try:
        raise KeyError
    except KeyError:
        with contextlib.closing(opened("w", "report")) as file:
            file.write("report")
        early.write("early")
        early.close()
    with opened("wb", "wrapped") as file:
        io.TextIOWrapper(file).write("wrapped")
    with opened("wb", "zipped") as file, gzip.open(file, "wt") as text:
        text.write("zipped")
    for name in "early", "report", "wrapped":
        assert opened("r", name).read() == name
    assert gzip.decompress(opened("rb", "zipped").read()) == b"zipped"


def test_an_error_beneath_comes_through_and_is_final(opened):
    class Full(io.BytesIO):
        def write(self, data):
            if self.tell() > CHUNK:
                raise ConnectionError("gone")
            return super().write(data[:1000])

    file = opened("wb", Full())
    with pytest.raises(ConnectionError, match="gone"):
        file.write(DATA)
    with pytest.raises(OSError, match="earlier write"):
        file.close()


@pytest.mark.parametrize("can_seek", [True, False])
def test_a_read_after_a_failure_skips_nothing(opened, written, here, can_seek):
    class Flaky(io.BytesIO):
        has_failed = False

        def seekable(self):
            return can_seek

        def read(self, size):
            if self.tell() > 5 * CHUNK and not self.has_failed:
                self.has_failed = True
                raise TimeoutError
            return super().read(min(size, CHUNK))

    file = opened("rb", Flaky((here / "file").read_bytes()))
    with pytest.raises(TimeoutError):
        file.read(500_000)
    assert file.tell() == 0
    with contextlib.nullcontext() if can_seek else pytest.raises(aegret.FileError):
        assert file.read() == DATA


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_process_cannot_go_on_writing(opened):
    with opened("wb") as file:
        if (child := os.fork()) == 0:
            try:
                file.write(DATA)
            except aegret.Error:
                file.discard()
                os._exit(7)
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
        file.write(b"parent")
    assert opened("rb").read() == b"parent"


def test_each_failure_has_its_exception(opened, written, here):
    whole = (here / "file").read_bytes()
    with pytest.raises(aegret.NoMatch):
        aegret.open("file", identities=aegret.Identity.generate(x25519=True))
    with pytest.raises(aegret.WrongKey):
        opened("rb", context="other")
    with pytest.raises(aegret.NotAegret):
        opened("rb", io.BytesIO(b"just some text"))
    with pytest.raises(aegret.NewerVersion):
        opened("rb", io.BytesIO(b"aegret\0\2" + whole[8:]))
    with pytest.raises(FileNotFoundError) as missing:
        opened("rb", "missing")
    assert missing.value.filename == "missing"
    with pytest.raises(FileExistsError):
        opened("xb")
    with pytest.raises(aegret.Damaged):
        opened("rb", io.BytesIO(whole[:-21])).seek(5)

    file = opened("rb", io.BytesIO(whole[:500_000] + bytes(16) + whole[500_016:]))
    assert file.read(400_000) == DATA[:400_000]
    with pytest.raises(aegret.Damaged, match=r"^damaged or cut at byte \d+$") as damaged:
        file.read()
    assert 0 <= 500_000 - pickle.loads(pickle.dumps(damaged.value)).offset < CHUNK + 16


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("ab", {}),
        ("r+b", {}),
        ("wb", {"encoding": "utf-8"}),
        ("w", {"newline": "?"}),
        ("wb", {"cipher": "ascon-aead128"}),
        ("wb", {"key": aegret.Key(bytes(16))}),
        ("wb", {"header": "./file"}),
        ("wb", {"recipients": "age1mistyped"}),
    ],
)
def test_wrong_arguments_leave_nothing(opened, mode, options):
    with pytest.raises(ValueError):
        opened(mode, **options)
    assert os.listdir() == []


def test_every_form_of_key(identity, here):
    identity.save("key.txt")
    assert os.stat("key.txt").st_mode & 0o777 == 0o600
    with pytest.raises(FileExistsError):
        identity.save("key.txt")
    text = identity.expose().decode()
    (here / "windows.txt").write_text(text, encoding="utf-16", newline="\r\n")
    (here / "age1.txt").write_text(f"# a list\n{identity.public_key}\n")
    bare = text.splitlines()[-1]
    forms = ["key.txt", here / "key.txt", "windows.txt", text, bare, bare.lower(), text.encode()]
    forms += [lambda: bare, [aegret.Identity.generate(), lambda: ["key.txt"]], aegret.Secret(text)]
    for recipients in identity.public_key, [f" {identity.public_key} "], "age1.txt":
        with aegret.open("file", "w", recipients=recipients) as file:
            file.write("hello")
        for form in forms:
            assert aegret.open("file", "r", identities=form).read() == "hello"


def test_a_secret_in_the_wrong_place_is_not_repeated(identity):
    bare = identity.expose().decode().splitlines()[-1]
    for options in {"recipients": bare}, {"identities": bare[:-1]}, {"identities": "ab" * 16}:
        with pytest.raises(ValueError) as error:
            aegret.open("file", "wb", **options)
        shown = f"{error.value!r} {error.value.__context__!r} {identity!r}"
        assert bare[25:50] not in shown and "abab" not in shown


def test_passphrase():
    with aegret.open("file", "w", passphrase="correct horse") as file:
        file.write("hello")
    assert aegret.open("file", "r", passphrase=lambda: "correct horse").read() == "hello"
    with pytest.raises(aegret.FileError, match="work factor"):
        aegret.open("file", passphrase="correct horse", max_work_factor=10)


def test_a_header_apart(opened, here):
    with opened("wb", header="header") as file:
        file.write(DATA)
    assert opened("rb", header="header").read() == DATA
    joined = (here / "header").read_bytes() + (here / "file").read_bytes()
    assert opened("rb", io.BytesIO(joined)).read() == DATA


def test_raw_streams_agree_with_cryptography(here):
    key = aegret.Key.generate("aes-128-gcm")
    with aegret.open("file", "wb", key=key, context="purpose") as file:
        file.write(DATA[:50_000])
    theirs = cobblestone.Cobblestone128Decryptor(key.expose_bytes(), b"purpose")
    assert theirs.update((here / "file").read_bytes()) + theirs.finalize() == DATA[:50_000]
    theirs = cobblestone.Cobblestone128Encryptor(key.expose_bytes(), b"")
    stream = theirs.update(b"hello") + theirs.finalize()
    assert aegret.open(io.BytesIO(stream), key=key).read() == b"hello"


def test_the_command_reads_and_writes_the_same_files(identity, opened, written):
    identity.save("key.txt")
    command = [sys.executable, "-m", "aegret"]
    plain = subprocess.check_output([*command, "decrypt", "-i", "key.txt", "file"])
    assert plain == DATA
    encrypt = [*command, "encrypt", "-i", "key.txt", "key.txt"]
    with subprocess.Popen(encrypt, stdout=subprocess.PIPE) as process:
        file = opened("rb", process.stdout)
        assert not file.seekable() and file.read() == identity.expose()
    assert subprocess.run([*command, "no-such-command"], capture_output=True).returncode == 2
