"""`qastack backtest` on Stack Exchange dumps, whose duplicates were closed by the sites' users.

python benchmarks/search_sites.py ENCODER SITE_FOLDER...

The sites have too few marks to learn from, so all of each is replayed, and the counts are added up.
"""

import lzma
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import pandas as pd

import qastack

QUESTION, DUPLICATE = "1", "3"


def rows(path: Path) -> pd.DataFrame:
    with lzma.open(path) as file:
        return pd.DataFrame([row.attrib for row in ElementTree.parse(file).getroot()])


def export(site: Path) -> pd.DataFrame:
    posts = rows(site / "Posts.xml.xz").query("PostTypeId == @QUESTION")[["Id", "Title", "Body", "CreationDate"]]
    links = rows(site / "PostLinks.xml.xz").query("LinkTypeId == @DUPLICATE").drop_duplicates("PostId")
    return posts.assign(duplicate_of=posts["Id"].map(links.set_index("PostId")["RelatedPostId"]))


def main(encoder: str, sites: list[Path]) -> None:
    hits, counts = {}, Counter()
    for site in sites:
        with TemporaryDirectory() as work:
            result = qastack.backtest(export(site), work=work, share=1, encoder=encoder)
        for system, shares in result.recall.items():
            hits.setdefault(system, Counter()).update({depth: share.count for depth, share in shares.items()})
        likely = result.likely_precision
        counts.update(asked=result.recall["BM25"][1].out_of, likely=likely.out_of, likely_and_right=likely.count)
    print(dict(counts))
    for system, found in hits.items():
        print(f"{system:20}", *(f"top {depth}: {count:3}" for depth, count in found.items()))


if __name__ == "__main__":
    main(sys.argv[1], list(map(Path, sys.argv[2:])))
