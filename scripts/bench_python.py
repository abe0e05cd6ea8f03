"""Times the installed Python package beside `cryptography`, `pyaegis` and our own Rust.

The contenders take turns in short rounds, and each one's best round counts.
"""

import argparse
import json
import mmap
import os
import subprocess
import timeit
from pathlib import Path
from typing import Any

import aegret
import pyaegis
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

MIB = 1 << 20
# The packet mix of the 2012 AEGIS draft, as 64 messages in a fixed shuffle.
SIZES = [44] * 3 + [552] * 10 + [576] * 13 + [1500] * 38
MIX = [SIZES[index * 27 % 64] for index in range(64)]
ROUND_SECONDS = 0.0005
CARGO = ["cargo", "bench", "-q", "-p", "aegret-python", "--bench", "rust_rate"]

Row = dict[str, Any]


def race(statements: list[str], names: dict[str, Any], rounds: int) -> list[float]:
    """The best time of each statement, in nanoseconds."""
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    counts = [max(1, round(ROUND_SECONDS / min(timer.repeat(20, 1)))) for timer in timers]
    times = [
        [timer.timeit(count) / count * 1e9 for timer, count in zip(timers, counts, strict=True)]
        for _ in range(rounds)
    ]
    return [min(column) for column in zip(*times, strict=True)]


def row(op: str, size: int | str, total: int, ns: float, peer: str, peer_ns: float) -> Row:
    return {
        "scheme": "aegis-128l",
        "op": op,
        "size": size,
        "backend": aegret.backend(),
        "ns": ns,
        "gbps": total / ns,
        "peer": peer,
        "peer_ns": peer_ns,
        "peer_gbps": total / peer_ns,
    }


def short_call(aead: aegret.Aead, rounds: int) -> list[Row]:
    names = {"aead": aead, "gcm": AESGCM(bytes(16)), "data": os.urandom(64)}
    names |= {"nonce": bytes(16), "iv": bytes(12)}
    calls = ["aead.encrypt(nonce, data, None)", "gcm.encrypt(iv, data, None)"]
    ours, theirs = race(calls, names, rounds)
    return [row("encrypt", 64, 64, ours, "cryptography AESGCM", theirs)]


def bulk(aead: aegret.Aead, rounds: int, bench: list[str]) -> list[Row]:
    # Mappings start on a page, as the buffers of the Rust peer do.
    data, out = (memoryview(mmap.mmap(-1, MIB + 16)) for _ in range(2))
    data[:] = os.urandom(MIB + 16)
    names = {"aead": aead, "nonce": bytes(16), "data": data[:MIB], "same": data, "out": out}
    calls = [f"aead.encrypt_into(nonce, data, None, {buffer})" for buffer in ("same", "out")]
    environment = os.environ | {"AEGRET_BACKEND": aegret.backend()}
    times = []
    for _ in range(rounds // 100 + 1):
        rust = subprocess.check_output(bench, cwd=Path(__file__).parent, env=environment)
        times.append([*race(calls, names, 100), *map(float, rust.split())])
    in_place, apart, rust_in_place, rust_apart = map(min, zip(*times, strict=True))
    return [
        row("encrypt_into", MIB, MIB, apart, "Aegret in Rust", rust_apart),
        row("encrypt_into, in place", MIB, MIB, in_place, "Aegret in Rust", rust_in_place),
    ]


def batch(aead: aegret.Aead, rounds: int) -> list[Row]:
    names: dict[str, Any] = {"aead": aead, "key": bytes(16)}
    names["peer"] = pyaegis.Aegis128L(tag_size=16).encrypt
    names["nonces"] = [os.urandom(16) for _ in MIX]
    names["messages"] = [os.urandom(size) for size in MIX]
    calls = [
        "aead.encrypt_many(nonces, messages)",
        "[peer(key, nonce, message) for nonce, message in zip(nonces, messages)]",
    ]
    if eval(calls[0], names) != eval(calls[1], names):
        raise SystemExit("pyaegis gives other bytes than we do")
    ours, theirs = race(calls, names, rounds)
    return [row("encrypt_many", "mix", sum(MIX), ours, "a loop over pyaegis", theirs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON array of rows")
    parser.add_argument("--rounds", type=int, default=400, help="rounds for each contender")
    parser.add_argument("--bench", type=Path, help="a built rust_rate, in place of cargo's")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds is at least 1")
    if backend := os.environ.get("AEGRET_BACKEND"):
        aegret.use_backend(backend)

    # Nonces repeat here, on messages that are thrown away.
    aead, rounds = aegret.Aegis128L(bytes(16)), arguments.rounds
    bench = [str(arguments.bench.resolve())] if arguments.bench else CARGO
    rows = short_call(aead, rounds) + bulk(aead, rounds, bench) + batch(aead, rounds)
    if arguments.json:
        print(json.dumps(rows))
        return
    print(f"aegis-128l on {aegret.backend()}\n")
    print(f"{'call':<24}{'size':>8}{'ns':>9}{'GB/s':>8}{'peer ns':>9}{'speed-up':>10}  peer")
    for it in rows:
        print(
            f"{it['op']:<24}{it['size']:>8}{it['ns']:>9.0f}{it['gbps']:>8.2f}"
            f"{it['peer_ns']:>9.0f}{it['peer_ns'] / it['ns']:>10.2f}  {it['peer']}"
        )


if __name__ == "__main__":
    main()
