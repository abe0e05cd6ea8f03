"""Holding an interface against its snapshot."""

from collections.abc import Iterable
from pathlib import Path


def settle(action: str, snapshot: Path, facts: Iterable[str]) -> list[str]:
    """Checks, updates or rewrites a snapshot, and returns the complaints."""
    present = set(facts)
    promised = set(snapshot.read_text(encoding="utf-8").splitlines() if snapshot.exists() else [])
    broken = [] if action == "rewrite" else sorted(promised - present)
    complaints = [f"removed or changed: {fact}" for fact in broken]
    if not present:
        complaints.append("nothing was found")
    if action == "check" or complaints:
        advice = "" if broken else " (run scripts/interface update)"
        return complaints + [f"new{advice}: {fact}" for fact in sorted(present - promised)]
    snapshot.write_text("".join(f"{fact}\n" for fact in sorted(present)), encoding="utf-8")
    return []
