"""Polars as a peer of the benchmark, in one process that stays warm.

It first prints the Polars version and the key types that it supports. It then reads one JSON task per line of standard
input, and prints "done" when the task's output is written. Each file is scanned twice: as whole lines, which are written
back unchanged, and for its keys. The order is not made stable.
"""

import json
import os
import sys

try:
    import polars as pl
except ImportError:
    sys.exit(1)  # The benchmark says that Polars is left out.

# For each key type: the type that the reader parses it as, and the expression to sort by.
TYPES = {
    "TEXT": (pl.String, lambda value: value),
    "MONEY": (pl.Float64, lambda value: value),
    "DATE": (pl.Date, lambda value: value),
    # All timestamps have the same length, so sorting them as text is correct, and faster than parsing them.
    "TIME": (pl.String, lambda value: value),
    "ANY_CASE": (pl.String, lambda value: value.str.to_lowercase()),
    "INTEGER": (pl.Int64, lambda value: value),
    "SCIENTIFIC": (pl.Float64, lambda value: value),
    "DOLLARS": (pl.String, lambda value: value.str.slice(1).str.replace_all(",", "", literal=True).cast(pl.Float64)),
    "DAY_FIRST_TIME": (pl.String, lambda value: value.str.to_datetime("%d/%m/%Y %H:%M")),
    "NAMED_MONTH": (pl.String, lambda value: value.str.to_date("%d-%b-%Y")),
    "DIRTY_MONEY": (pl.String, lambda value: value.cast(pl.Float64, strict=False)),
}


def scan_keys(task):
    """Parses only the fields that are keys. A JSON path has one dot at most."""
    types = {key["field"]: TYPES[key["type"]][0] for key in task["keys"]}
    if task["format"] != "NDJSON":
        return pl.scan_csv(
            task["input"],
            schema={name: types.get(name, pl.String) for name in task["names"]},
            separator=task["delimiter"],
            has_header=False,
            skip_lines=task["top"].count("\n"),
            quote_char='"' if "QUOTED" in task["format"] else None,
        )
    schema, fields = {}, {}
    for path, dtype in types.items():
        outer, _, inner = path.partition(".")
        schema[outer] = pl.Struct({inner: dtype}) if inner else dtype
        fields[path] = pl.col(outer).struct.field(inner) if inner else pl.col(outer)
    return pl.scan_ndjson(task["input"], schema=schema).select(**fields)


def s3_options():
    """Names the server and the keys, so that Polars looks for neither elsewhere."""
    names = ["AWS_ENDPOINT_URL", "AWS_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]
    storage = {name.lower(): os.environ[name] for name in names} | {"aws_allow_http": "true"}
    return {"storage_options": storage, "credential_provider": None}


def scan(task, s3):
    """The records as the column "line", beside a column for each key."""
    records = pl.scan_lines(task["input"], **s3).slice(task["top"].count("\n"))
    if not task["keys"]:
        return records
    keys = scan_keys(task).select(TYPES[key["type"]][1](pl.col(key["field"])) for key in task["keys"])
    return pl.concat([records, keys], how="horizontal", strict=True)


def scan_all(task, s3):
    """One frame for each file. The input of a merge is a directory."""
    if not os.path.isdir(task["input"]):
        return [scan(task, s3)]
    return [scan(task | {"input": os.path.join(task["input"], name)}, s3) for name in sorted(os.listdir(task["input"]))]


def sort(task):
    """On S3, it supports only whole lines without a header."""
    s3 = s3_options() if task["input"].startswith("s3://") else {}
    by = [key["field"] for key in task["keys"]] or ["line"]
    descending = [key["descending"] for key in task["keys"]] or [False]
    frames = scan_all(task, s3)
    if task["mergeSorted"]:
        records = pl.merge_sorted(frames, by[0])
    else:
        records = frames[0] if len(frames) == 1 else pl.concat(frames)
        if task["unique"]:
            records = records.unique(by, keep="any")
        has_invalid = any(key["type"] == "DIRTY_MONEY" for key in task["keys"])
        records = records.sort(by, descending=descending, nulls_last=has_invalid)
    if task["limit"] is not None:
        records = records.head(task["limit"])
    as_lines = {"include_header": False, "quote_style": "never", "line_terminator": task["lineEnd"]}
    if s3:
        records.select("line").sink_csv(task["output"], **as_lines, **s3)
        return
    with open(task["output"], "wb", buffering=0) as output:
        output.write(task["top"].encode())
        records.select("line").sink_csv(output, **as_lines)


if __name__ == "__main__":
    print(pl.__version__, " ".join(TYPES), flush=True)
    for line in sys.stdin:
        sort(json.loads(line))
        print("done", flush=True)
