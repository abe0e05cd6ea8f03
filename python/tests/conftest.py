import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import aegret
import pytest

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


def skip(what):
    if os.environ.get("AEGRET_NO_SKIPS"):
        pytest.fail(f"may not be skipped: {what}")
    pytest.skip(f"skipped: {what}")


@pytest.fixture(scope="session")
def vectors():
    """Reads a file of public vectors: JSON, or NIST's `Name = hex` records."""
    if not os.environ.get("AEGRET_VECTORS"):
        skip("Python's known answers, since AEGRET_VECTORS is not set")

    def read(name):
        text = (Path(os.environ["AEGRET_VECTORS"]) / name).read_text()
        if name.endswith(".json"):
            return json.loads(text)
        records = [[line.partition("=") for line in it.splitlines()] for it in text.split("\n\n")]
        return [
            {key.strip(): bytes.fromhex(value) for key, _, value in record[1:]}
            for record in records
            if record and record[0][0].strip() == "Count"
        ]

    return read


@pytest.fixture(scope="session")
def identity():
    return aegret.Identity.generate()


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def s3_options():
    """Options for s3fs that lead to a moto server of our own on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 300
            while True:
                assert server.poll() is None and time.monotonic() < deadline, "moto did not start"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield {
                "key": "testing",
                "secret": "testing",
                "endpoint_url": f"http://127.0.0.1:{port}",
                "client_kwargs": {"region_name": "eu-west-1"},
                "skip_instance_cache": True,
            }
        finally:
            server.kill()


@pytest.fixture
def bucket(s3_options):
    import s3fs

    name = f"bucket-{os.urandom(4).hex()}"
    s3fs.S3FileSystem(**s3_options).mkdir(name)
    return name
