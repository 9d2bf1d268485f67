"""HTML, as Stack Exchange and help desks export it, turned into text."""

import re

import pyarrow as pa
from selectolax.lexbor import LexborHTMLParser

_BLOCKS = "p,div,br,hr,li,ul,ol,dt,dd,pre,blockquote,table,tr,td,th,h1,h2,h3,h4,h5,h6"
_STARTS_A_BLOCK = re.compile(rf"<(html|body|{_BLOCKS.replace(',', '|')})[\s/>]", re.IGNORECASE)
# Parsing is quadratic in the depth of unclosed tags, so a very long text is parsed in pieces that end before a tag.
_PIECE = re.compile(r".{1,30000}[^<]*", re.DOTALL)


def is_html(cells: list[str]) -> bool:
    """Whether most cells are HTML from start to end. A text that merely quotes some tags is not."""
    return sum(bool(_STARTS_A_BLOCK.match(cell)) and cell.endswith(">") for cell in cells) > len(cells) / 2


def html_texts(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    return pa.array(map(html_text, cells.to_pylist()), pa.large_string(), size=len(cells))


def html_text(html: str) -> str:
    """What a browser would show, with each paragraph, item or block of code on lines of its own."""
    return "\n".join(filter(None, map(_piece_text, _PIECE.findall(html))))


def _piece_text(html: str) -> str:
    page = LexborHTMLParser(html)
    page.strip_tags(["script", "style"])
    for block in page.css(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    lines = page.body.text().splitlines() if page.body else []
    return "\n".join(line.rstrip() for line in lines if line.strip()).strip()
