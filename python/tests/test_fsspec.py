"""The file system, over local files, memory and S3."""

import functools
import gc
import logging
import os
import pickle
import random

import aegret
import fsspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import s3fs

DATA = random.Random(1).randbytes(300_000)


@pytest.fixture(params=["file", "memory", "s3"])
def place(request, tmp_path, identity):
    """A folder's chained URL and its options."""
    options = {"aegret": {"identities": [identity]}}
    if request.param != "s3":
        return f"aegret::{request.param}://{tmp_path}", options
    options["s3"] = request.getfixturevalue("s3_options")
    return f"aegret::s3://{request.getfixturevalue('bucket')}/folder", options


@pytest.fixture
def fs(place):
    return fsspec.url_to_fs(place[0], **place[1])[0]


@pytest.fixture
def root(fs, place):
    return fs._strip_protocol(place[0])


def stored(fs, root):
    fs.invalidate_cache()
    return [name.removeprefix(f"{root}/") for name in fs.target.find(root)]


def test_files_are_ordinary_and_sizes_are_of_plaintext(place, fs, root, identity):
    url, options = place
    with fsspec.open(f"{url}/a/data", "wb", **options) as file:
        file.write(DATA)
    with fsspec.open(f"{url}/a/text.gz", "w", compression="infer", **options) as file:
        file.write("text")
    assert (
        fsspec.open(f"{url}/a/text.gz", "r", compression="infer", **options).open().read() == "text"
    )
    fs.invalidate_cache()
    fs.rm(f"{root}/a/text.gz")
    fs.touch(f"{root}/a/empty")
    fs.target.pipe(f"{root}/a/foreign", b"plain")
    with (
        fs.target.open(f"{root}/a/armored", "wb") as raw,
        aegret.open(raw, "wb", identities=identity, armor=True) as file,
    ):
        file.write(b"armored")

    sizes = {"armored": 7, "data": len(DATA), "empty": 0, "foreign": 5}
    sizes = {f"{root}/a/{name}": size for name, size in sizes.items()}
    assert {it["name"]: it["size"] for it in fs.ls(f"{url}/a")} == sizes
    assert {name: it["size"] for name, it in fs.glob(f"{root}/a/*", detail=True).items()} == sizes
    assert fs.du(root, total=False) == sizes
    assert not fs.info(f"{root}/a/foreign")["encrypted"]
    with pytest.raises(aegret.NotAegret):
        fs.cat(f"{root}/a/foreign")
    assert fs.cat(f"{root}/a/armored") == b"armored"

    fs.cp(f"{root}/a/data", f"{root}/copy")
    fs.mv(f"{root}/copy", f"{root}/moved")
    assert fs.cat_file(f"{root}/moved", 20_000, -5) == DATA[20_000:-5]
    assert aegret.open(fs.target.open(f"{root}/moved"), identities=identity).read() == DATA
    assert fs.unstrip_protocol(f"{root}/moved").startswith(url.partition("://")[0])
    with pytest.raises(FileExistsError), fs.open(f"{root}/moved", "xb"):
        pass


def test_any_range_reads_right(fs, root):
    fs.pipe(f"{root}/data", DATA)
    rng = random.Random(2)
    with fs.open(f"{root}/data") as file:
        for _ in range(30):
            start = file.seek(rng.randrange(len(DATA)))
            sizes = rng.choices([1, 5000, 40_000], k=3)
            assert b"".join(map(file.read, sizes)) == DATA[start : start + sum(sizes)]


def test_a_replaced_or_cut_file_is_noticed(fs, root):
    for text in b"one", b"two", b"six":
        fs.pipe(f"{root}/data", text)
        assert fs.cat(f"{root}/data") == text
    fs.target.pipe(f"{root}/data", fs.target.cat(f"{root}/data")[:-1])
    with pytest.raises(aegret.Damaged):
        fs.open(f"{root}/data")


@pytest.mark.parametrize("mode", ["wb", "w"])
def test_a_failed_upload_leaves_no_object(place, fs, root, mode):
    url, options = place
    fs.pipe(f"{root}/old", b"old")
    data = DATA if mode == "wb" else DATA.hex()
    for name in "old", "new":
        for start in (
            functools.partial(fsspec.open, f"{url}/{name}", mode, **options),
            functools.partial(fs.open, f"{root}/{name}", mode),
        ):
            with pytest.raises(KeyError), start() as file:
                file.write(data)
                raise KeyError
        file = fs.open(f"{root}/{name}", mode)
        file.write(data)
        with pytest.warns(RuntimeWarning, match="discarded"):
            del file
            gc.collect()
        with pytest.warns(RuntimeWarning, match="discarded"), pytest.raises(KeyError):
            file = fs.open(f"{root}/{name}", mode)
            try:
                raise KeyError
            finally:
                file.close()
    assert stored(fs, root) == ["old"] and fs.cat(f"{root}/old") == b"old"


def test_a_failed_multipart_upload_is_aborted(s3_options, bucket, identity, monkeypatch):
    s3 = s3fs.S3FileSystem(**s3_options, default_block_size=5 << 20)
    fs = fsspec.filesystem("aegret", fs=s3, identities=identity)
    fs.pipe(f"{bucket}/whole", DATA * 20)
    call = s3.call_s3

    def failing(method, *args, **options):
        if options.get("PartNumber") == 2:
            raise ConnectionError
        return call(method, *args, **options)

    monkeypatch.setattr(s3, "call_s3", failing)
    for size in 20, 40:
        with pytest.raises(ConnectionError), fsspec.core.OpenFile(fs, f"{bucket}/x", "wb") as file:
            file.write(DATA * size)
    assert stored(fs, bucket) == ["whole"] and s3.list_multipart_uploads(bucket) == []
    assert fs.cat(f"{bucket}/whole") == DATA * 20


@pytest.mark.parametrize("compression", ["gzip", "bz2", "xz", "zip"])
def test_compression_and_odd_names(fs, root, compression):
    path = f"{root}/[a]*/text"
    fs.makedirs(fs._parent(path), exist_ok=True)
    fs.write_text(path, "text", compression=compression)
    with pytest.raises(KeyError), fs.open(path, "w", compression=compression) as file:
        file.write("lost")
        raise KeyError
    assert fs.read_text(path, compression=compression) == "text"
    assert stored(fs, root) == ["[a]*/text"]


def test_a_damaged_download_spares_the_local_file(fs, root, tmp_path_factory):
    local = tmp_path_factory.mktemp("local") / "data"
    fs.pipe(f"{root}/data", DATA)
    fs.get(f"{root}/data", str(local))
    whole = fs.target.cat(f"{root}/data")
    fs.target.pipe(f"{root}/data", whole[:99_000] + bytes(16) + whole[99_016:])
    with pytest.raises(aegret.Damaged):
        fs.get(f"{root}/data", str(local))
    assert local.read_bytes() == DATA and os.listdir(local.parent) == ["data"]


def test_transactions(fs, root):
    with pytest.raises(KeyError), fs.transaction:
        fs.pipe(f"{root}/a", b"a")
        raise KeyError
    assert stored(fs, root) == []
    with fs.transaction:
        fs.pipe({f"{root}/a": b"a", f"{root}/b": b"b"})
        assert not fs.exists(f"{root}/a")
    assert stored(fs, root) == ["a", "b"] and fs.cat(f"{root}/b") == b"b"


def test_pandas_takes_the_url(place):
    url, options = place
    table = pd.DataFrame({"a": range(100)})
    table.to_parquet(f"{url}/table", storage_options=options)
    assert pd.read_parquet(f"{url}/table", storage_options=options).equals(table)


def test_longer_chains(here, identity):
    keys = {"aegret": {"identities": identity}}
    for url in "aegret::simplecache::memory://chain/x", "aegret::zip://x::file://x.zip":
        options = keys | ({"zip": {"mode": "w"}} if "zip" in url else {})
        with (opened := fsspec.open(url, "wb", **options)) as file:
            file.write(DATA)
        getattr(opened.fs.target, "close", lambda: None)()
        with fsspec.open(url, **keys, skip_instance_cache=True) as file:
            assert file.read() == DATA


class Counting(s3fs.S3FileSystem):
    requests = fetched = 0

    async def _call_s3(self, method, *args, **options):
        self.requests += 1
        response = await super()._call_s3(method, *args, **options)
        self.fetched += response["ContentLength"] if method == "get_object" else 0
        return response


@pytest.mark.parametrize("row_groups", [1, 4])
@pytest.mark.parametrize("column", ["0", "7", "19"])
def test_one_column_of_twenty_costs_little(s3_options, bucket, identity, row_groups, column):
    rng = np.random.default_rng(1)
    table = pa.table({str(it): rng.random(40_000) for it in range(20)})

    def cost(wrap, path):
        fs = wrap(Counting(**s3_options))
        pq.write_table(table, path, filesystem=fs, row_group_size=len(table) // row_groups)
        s3 = Counting(**s3_options, default_cache_type="none")
        assert pq.read_table(path, filesystem=wrap(s3), columns=[column]) == table.select([column])
        return s3.requests, s3.fetched / s3.size(path)

    plain = cost(lambda s3: s3, f"{bucket}/plain")
    ours = cost(
        lambda s3: fsspec.filesystem("aegret", fs=s3, identities=identity), f"{bucket}/ours"
    )
    print(f"requests and share of bytes: plain {plain}, encrypted {ours}")
    assert ours[0] <= plain[0] + 2 and ours[1] < 1 / 5


def test_reading_in_order_takes_few_requests(s3_options, bucket, identity):
    fs = fsspec.filesystem("aegret", fs=(s3 := Counting(**s3_options)), identities=identity)
    fs.pipe(f"{bucket}/lines", DATA * 20)
    s3.requests = 0
    assert b"".join(fs.open(f"{bucket}/lines")) == DATA * 20
    assert s3.requests < 16 and s3.fetched < 1.05 * len(DATA) * 20


def test_secrets_travel_but_never_show(here, identity, caplog):
    caplog.set_level(logging.DEBUG)
    identity.save("key.txt")
    text = identity.expose().decode().splitlines()[-1]
    for keys in "key.txt", text, functools.partial(str, text):
        fs = fsspec.filesystem("aegret", identities=keys, passphrase="hunter2")
        fs.pipe("file", b"data")
        again = fsspec.filesystem("aegret", identities=keys, passphrase="hunter2")
        assert fs.__dask_tokenize__() != again.__dask_tokenize__()
        pickled = pickle.dumps(fs)
        if keys == "key.txt":
            os.remove("key.txt")
        with pickle.loads(pickled).open("file") as file:
            assert file.read() == b"data"
            shown = f"{fs} {fs.storage_options} {vars(fs)} {file} {vars(file)} {caplog.text}"
        assert text[20:] not in shown and "hunter2" not in shown
