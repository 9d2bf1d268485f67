"""What a file's name says about its format."""

from pathlib import PurePath

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst", ".zip")
DELIMITED = (".csv", ".tsv", ".tab", ".txt")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
JSON = (".jsonl", ".ndjson", ".json")
TABLES = DELIMITED + WORKBOOKS + PARQUET + JSON


def uncompressed_name(path: PurePath) -> PurePath:
    """The name in lower case, without its compression: Train.csv.gz gives train.csv."""
    name = PurePath(path.name.lower())
    return name.with_suffix("") if name.suffix in COMPRESSIONS else name
