"""What counts as bytes, what may be written to, and the GIL."""

import array
import ctypes
import mmap
import sys
import threading
import tracemalloc

import aegret
import numpy as np
import pytest

AEAD, NONCE = aegret.Aegis128L(bytes(16)), bytes(16)


@pytest.mark.parametrize(
    "data",
    [
        bytearray(b"abc"),
        bytearray(),
        memoryview(b"abcdef")[1:4],
        array.array("d", [1.5, 2.5]),
        (ctypes.c_int * 3)(1, 2, 3),
        np.arange(12, dtype="f4").reshape(3, 4),
        np.array(7),
        np.zeros((0, 3)),
        np.array([1 + 2j]),
        np.array(["ab", "c"]),
        np.array(["2020-01-01"], dtype="datetime64[s]"),
        np.ones(2, dtype=[("Order", ">u2"), ("O", "f8")]),
    ],
    ids=lambda data: str(getattr(data, "dtype", type(data).__name__)),
)
def test_any_contiguous_buffer_counts_in_bytes(data):
    plain = data.tobytes() if hasattr(data, "tobytes") else bytes(data)
    assert AEAD.encrypt(NONCE, data, data) == AEAD.encrypt(NONCE, plain, plain)
    assert aegret.Hash("esch256", data).digest() == aegret.Hash("esch256", plain).digest()


@pytest.mark.parametrize(
    "data", [np.arange(64)[::2], np.arange(64)[::-1], np.ones((8, 8)).T, memoryview(b"abcd")[::2]]
)
def test_a_strided_buffer_is_refused(data):
    with pytest.raises(BufferError, match="contiguous"):
        AEAD.encrypt(NONCE, data)
    with pytest.raises(BufferError):
        AEAD.encrypt_into(NONCE, b"", None, data)


@pytest.mark.parametrize("dtype", [object, [("when", "M8[s]"), ("what", object)], "T"])
def test_an_array_of_references_is_refused(dtype):
    references = np.empty(8, dtype)
    with pytest.raises(TypeError, match="references"):
        AEAD.encrypt(NONCE, references)
    with pytest.raises(TypeError, match="references"):
        AEAD.encrypt_into(NONCE, b"", None, references)


def test_what_is_read_only_is_never_written(tmp_path):
    frozen = np.zeros(32, "u1")
    frozen.flags.writeable = False
    (tmp_path / "file").write_bytes(bytes(32))
    with open(tmp_path / "file", "rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    for out in bytes(32), memoryview(bytearray(32)).toreadonly(), frozen, mapped:
        for call in AEAD.encrypt_into, AEAD.decrypt_into:
            with pytest.raises(TypeError, match="read-only"):
                call(NONCE, out, None, out)
        assert bytes(out) == bytes(32)


def test_in_place_works_and_other_overlaps_are_refused():
    buffer = memoryview(bytearray(b"x" * 100 + bytes(32)))
    assert AEAD.encrypt_into(NONCE, buffer[:100], None, buffer) == 116
    sealed = AEAD.encrypt(NONCE, b"x" * 100)
    assert buffer[:116] == sealed
    for nonce, data, ad, out in [
        (NONCE, buffer[1:101], None, buffer),
        (NONCE, buffer[:100], None, buffer[1:]),
        (buffer[10:26], b"x", None, buffer),
        (NONCE, b"x", buffer[16:20], buffer),
    ]:
        with pytest.raises(ValueError, match="overlaps"):
            AEAD.encrypt_into(nonce, data, ad, out)
    assert AEAD.decrypt_into(buffer[116:], buffer[:116], None, buffer) == 100
    assert buffer[:100] == b"x" * 100


def test_a_buffer_is_held_during_a_call_and_let_go_after():
    data = bytearray(100)

    def resizing():
        yield data
        data.clear()

    with pytest.raises(BufferError):
        AEAD.encrypt_many([NONCE], resizing())
    data.clear()


def test_nothing_is_copied():
    data, out = np.zeros(1 << 20), bytearray((8 << 20) + 16)
    tracemalloc.start()
    AEAD.encrypt_into(NONCE, data, None, out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000


@pytest.mark.skipif(sys.maxsize < 1 << 32, reason="needs 64 bits")
def test_more_than_4_gib():
    size = (1 << 32) + 100
    with mmap.mmap(-1, size + 16, mmap.MAP_PRIVATE) as memory, memoryview(memory) as view:
        view[size - 3 : size] = b"end"
        assert AEAD.encrypt_into(NONCE, view[:size], None, view) == size + 16
        assert view[:64] == AEAD.encrypt(NONCE, bytes(64))[:64]
        assert view[size - 35 : size - 3] != bytes(32)
        assert AEAD.decrypt_into(NONCE, view, None, view) == size
        assert view[size - 35 : size] == bytes(32) + b"end"


@pytest.mark.parametrize(
    "call",
    [
        lambda data: AEAD.encrypt(NONCE, data),
        lambda data: AEAD.encrypt(NONCE, b"", data),
        lambda data: AEAD.encrypt_into(NONCE, memoryview(data)[:-16], None, data),
        lambda data: AEAD.encrypt_many([NONCE], [data]),
        aegret.Key(bytes(16)).seal,
        aegret.Hash("ascon-hash256").update,
        aegret.Mac("siphash-2-4", bytes(16)).update,
    ],
)
def test_a_large_call_releases_the_gil(call):
    data, go, ran = bytearray(4 << 20), threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    # With no forced switches, the other thread runs only if a call lets it.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        for _ in range(2000):
            if ran:
                break
            call(data)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()
