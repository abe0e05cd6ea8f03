"""Rewrites the tables and the plot of the performance page from the benchmarks' JSON."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

Row = dict[str, Any]
Size = int | str

MIB = 1 << 20
SIZES: list[Size] = [64, 1500, 16384, MIB, "mix"]
BATCH_SIZES: list[Size] = [64, 1500, 16384, "mix", "spread"]
LOOP = "aegret in a loop"
GCM = "aws-lc-rs AES-128-GCM"
AEGIS = [f"aegis-{name}" for name in ("128l", "256", "128x2", "128x4", "256x2", "256x4")]


def label(size: Size) -> str:
    if isinstance(size, str):
        return size
    return {16384: "16 KiB", MIB: "1 MiB"}.get(size, f"{size:,} B")


def rate(gbps: float) -> str:
    return f"{gbps:.1f}" if gbps >= 10 else f"{gbps:.2f}"


def cell(row: Row | None) -> str:
    if row is None:
        return ""
    ratio = f" ({row['gbps'] / row['peer_gbps']:.2f}x)" if row["peer"] else ""
    return rate(row["gbps"]) + ratio


def table(head: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [head, ["---"] * len(head), *lines])


def select(rows: list[Row], **wanted: Sequence[object]) -> list[Row]:
    return [row for row in rows if all(row[field] in wanted[field] for field in wanted)]


def pivot(rows: list[Row], by: Sequence[str], across: str, columns: Sequence[Size]) -> str:
    """A line for each value of the fields `by`, with a cell for each column."""
    lines: dict[tuple[str, ...], dict[Size, Row]] = {}
    for row in rows:
        lines.setdefault(tuple(row[field] or "none" for field in by), {})[row[across]] = row
    return table(
        [*(field.capitalize() for field in by), *map(label, columns)],
        ([*key, *(cell(found.get(at)) for at in columns)] for key, found in lines.items()),
    )


def command_table(rows: list[Row]) -> str:
    head = ["Program", "Work", "To", "GB/s", "Peak MiB", "Against `cp` or `cat`", "Against `age`"]
    return table(
        head,
        (
            [
                f"`{row['program']}`",
                row["op"],
                {"file": "a file", "null": "/dev/null"}[row["to"]],
                rate(row["gbps"]),
                f"{row['peak_mib']:.1f}",
                *(
                    f"{row[ratio]:.2f}x" if row["program"] == "aegret" else ""
                    for ratio in ("times_copy", "times_age")
                ),
            ]
            for row in rows
        ),
    )


def tables(rows: list[Row], backends: list[Row], command: list[Row]) -> dict[str, str]:
    single, batch = ["seal", "open"], ["seal-batch", "open-batch"]
    streams = ["seal-stream", "open-stream", "write-stream", "read-stream"]
    links = ["send", "recv", "send-batch", "recv-batch"]
    light = [row for row in rows if re.match("ascon-aead|schwaemm", row["scheme"])]
    light = [row for row in light if row["peer"] != LOOP]
    siphash = [row for row in rows if row["scheme"].startswith("siphash")]
    by_op, by_peer = ["scheme", "op"], ["scheme", "op", "peer"]
    return {
        "single": pivot(select(rows, op=single, peer=["libaegis"]), by_op, "size", SIZES),
        "batches": pivot(select(rows, op=batch, scheme=AEGIS[:2]), by_peer, "size", BATCH_SIZES),
        "streams": pivot(select(rows, op=streams), ["scheme"], "op", streams),
        "backends": pivot(
            select(backends, peer=["libaegis", "aegis pure-rust"]),
            ["backend", *by_op],
            "size",
            [64, "mix", MIB],
        ),
        "modes": pivot(
            select(rows, op=["seal"], scheme=["aegis-128", "aes-128-gcm"])
            + select(rows, op=["seal"], scheme=["aegis-128l"], peer=[GCM]),
            ["scheme", "peer"],
            "size",
            SIZES,
        ),
        "light": pivot(select(light, op=single + batch), by_peer, "size", SIZES),
        "siphash": pivot(siphash, ["scheme"], "size", [8, 15, 64, 1500, MIB]),
        "digests": pivot(
            select(rows, op=["hash"]) + select(rows, op=["mac"], scheme=AEGIS),
            by_peer,
            "size",
            SIZES,
        ),
        "links": pivot(
            select(rows, op=links, size=["mix"], peer=["bare scheme"]), ["scheme"], "op", links
        ),
        "command": command_table(command),
    }


def plot(rows: list[Row], path: Path) -> None:
    bars = [
        ("Aegret AEGIS-128L, batches", "seal-batch", "libaegis", "gbps", "#0b5394"),
        ("Aegret AEGIS-128L, one at a time", "seal", "libaegis", "gbps", "#6fa8dc"),
        ("libaegis AEGIS-128L", "seal", "libaegis", "peer_gbps", "#e69138"),
        (GCM, "seal", GCM, "peer_gbps", "#999999"),
    ]
    sizes: list[Size] = [64, "mix", 1500, 16384]
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.add_subplot()
    for place, (name, op, peer, field, colour) in enumerate(bars):
        found = select(rows, scheme=["aegis-128l"], op=[op], peer=[peer])
        rates = [select(found, size=[size])[0][field] for size in sizes]
        places = [group + 0.21 * (place - 1.5) for group in range(len(sizes))]
        axes.bar_label(axes.bar(places, rates, 0.2, label=name, color=colour), fmt="%.1f")
    axes.set_xticks(range(len(sizes)), [label(size) for size in sizes])
    axes.set_ylabel("GB/s sealed on one core")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "aegret"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def best_of_passes(results: Path, name: str) -> list[Row]:
    """Each contender's best rate in each row."""
    passes = [json.loads(path.read_text()) for path in results.glob(f"{name}-*.json")]
    return [
        same[0] | {field: max(row[field] or 0 for row in same) for field in ("gbps", "peer_gbps")}
        for same in zip(*passes, strict=True)
    ]


def main(results: Path, docs: Path) -> None:
    rows, backends = best_of_passes(results, "fastest"), best_of_passes(results, "backends")
    command = json.loads((results / "command.json").read_text())
    made = tables(rows, backends, command)
    page = docs / "performance.md"
    page.write_text(
        re.sub(
            r"(<!-- (\w+) -->\n).*?(<!-- end -->)",
            lambda match: f"{match[1]}\n{made[match[2]]}\n\n{match[3]}",
            page.read_text(),
            flags=re.DOTALL,
        )
    )
    plot(rows, docs / "performance.svg")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
