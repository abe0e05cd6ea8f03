"""The Rust interface, from rustdoc's pages.

The pages show what users see: a type that is re-exported from another crate has its methods there,
under its public path. rustdoc's JSON is unstable and stops at the crate's edge.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag

AUTOMATIC = re.compile(r"impl(<.*>)? (Send|Sync) for ")
UNSTABLE = re.compile(r"\b(StructuralPartialEq|TrivialClone) for ")


def facts(pages: Path, manifest: Path) -> Iterator[str]:
    """`pages` is the crate's folder under `target/doc`."""
    features = tomllib.loads(manifest.read_text()).get("features", {})
    for feature, implied in features.items():
        yield f"feature {feature}"
        yield from (f"feature {feature} implies {name}" for name in implied if name in features)

    for link in parse(pages / "all.html").select("ul.all-items a"):
        page = parse(pages / str(link["href"]))
        path = f"{pages.name}::{link.get_text()}"
        yield from (f"{path}: {fact}" for fact in (*declaration(page), *implementations(page)))


def parse(page: Path) -> BeautifulSoup:
    html = page.read_text(encoding="utf-8")
    # Most of a page, and true of every type.
    html = html.partition('<h2 id="blanket-implementations"')[0]
    return BeautifulSoup(html[html.index("<main") :], "html.parser")


def code(tag: Tag) -> str:
    """One line, without the names of parameters, which callers never write."""
    for control in tag.select(".tooltip, summary"):
        control.decompose()
    for link in tag.select("a[title*='::io::']"):
        link.string = "io::" + link.get_text()
    text = " ".join(tag.get_text().replace("\nwhere", " where").split())
    text = re.sub(r"(?<=[^ ])where ", " where ", text)
    text = re.sub(r",? \)", ")", text.replace("( ", "(")).removesuffix(",")
    text = text.replace(",{", " {").replace("]pub ", "] pub ")
    if re.search(r"\bfn ", text):
        text = re.sub(r"(?<=[( ])[a-z_][a-z0-9_]*: ", "", text)
    return text.strip()


def declaration(page: BeautifulSoup) -> Iterator[str]:
    whole = code(page.select("pre.item-decl")[0])
    head = whole.partition(" {")[0]
    if re.match(r"(#\[.*\] )?pub (unsafe )?trait ", whole):
        yield head
        required = page.select("h2[id^=required-] + div .code-header")
        # One line, because a further one would break every implementation.
        yield "requires " + ("; ".join(map(code, required)) or "nothing")
        yield from map(code, page.select("h2[id^=provided-] + div .code-header"))
        yield from map(code, page.select("#implementors-list .impl > .code-header"))
        yield from map(code, page.select("#foreign-impls ~ * .impl > .code-header"))
    elif whole.startswith("#[non_exhaustive]") or "/* private fields */ }" in whole:
        yield head
        yield from map(code, page.select(".variant > .code-header, .structfield > code"))
    else:
        # Users may match or build it, so even an addition would break them.
        yield whole


def implementations(page: BeautifulSoup) -> Iterator[str]:
    for block in page.select("#implementations-list > details"):
        header = code(block.select(".impl > .code-header")[0])
        # A method's bounds may stand on its block.
        scope = f"{header}: " if "<" in header else ""
        yield from (scope + code(item) for item in block.select(".impl-items .code-header"))
    for block in page.select("#trait-implementations-list > *"):
        header = code(block.select(".code-header")[0])
        if not UNSTABLE.search(header):
            yield header
            types = block.select(".associatedtype > .code-header")
            yield from (f"{header}: {code(item)}" for item in types)
    for header in map(code, page.select("#synthetic-implementations-list .code-header")):
        if found := AUTOMATIC.match(header):
            yield f"is {found[2]}"
