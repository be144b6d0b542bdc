"""Flat records as files, and the lines that a mapping has made of them."""

import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq


def as_csv(records, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list({name: None for record in records for name in record}), **dialect
    )
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode()


def as_parquet(records):
    sink = io.BytesIO()
    pq.write_table(pa.Table.from_struct_array(pa.array(records)), sink)
    return sink.getvalue()


def as_json_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def lines(warehouse, stream, *fields):
    rows = warehouse.rows(f"select raw from stg.{stream}_raw order by landed_at, origin_position")
    return [tuple(json.loads(raw)[field] for field in fields) for (raw,) in rows]
