"""Flat records in each format, and CSV as people save it."""

import gzip
import json

import pytest

from clickgate.load.loader import load
from tests.support.lines import uid
from tests.support.records import as_csv, as_json_lines, as_parquet, lines

RECORDS = [
    {
        "event_id": uid(1),
        "event_timestamp": "2025-01-01 10:00:00",
        "geo_latitude": "50.8",
        "os": 'a;"b"\nc',
    },
    {
        "event_id": uid(2),
        "event_timestamp": "2025-01-01 10:01:00",
        "geo_latitude": "",
        "os": "München",
    },
]


SPREADSHEET = (
    '\ufeffExport of January;;;\r\n;;;\r\n OS ;Geo_Latitude;EVENT_ID;event_timestamp\r\n"a;""b""\nc";50.8;'
    f"{uid(1)};2025-01-01 10:00:00\r\n;;;\r\n\r\nMünchen;;{uid(2)};2025-01-01 10:01:00\r\n\r\n"
)
SAVED_AS = {
    "a.jsonl": as_json_lines(RECORDS),
    "a.json": json.dumps(RECORDS, indent=2).encode(),
    "a.csv": as_csv(RECORDS),
    "a.tsv": as_csv(RECORDS, delimiter="\t"),
    "postgres.tsv": as_csv(RECORDS, delimiter="\t").replace(b"\t\t", b"\t\\N\t"),
    "snowflake.csv": as_csv(RECORDS).replace(b",,", rb",\\N,"),
    "spreadsheet.csv": SPREADSHEET.encode(),
    "macintosh.csv": as_csv(RECORDS).replace(b"\r\n", b"\r"),
    "a.csv.gz": gzip.compress(as_csv(RECORDS)),
    "a.parquet": as_parquet(RECORDS),
    "a.parquet.gz": gzip.compress(as_parquet(RECORDS)),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_format_gives_the_same_lines_once(warehouse, put_records, name):
    assert put_records(name, SAVED_AS[name]).refusals == []
    assert put_records(name, SAVED_AS[name]).files_with_nothing_new == 1

    assert lines(warehouse, "browser", "event_id", "event_timestamp") == [
        (record["event_id"], record["event_timestamp"]) for record in RECORDS
    ]
    assert not warehouse.count(r"stg.record_raw where position(raw, '\\N') > 0")
    kept = warehouse.rows("select raw from stg.record_raw order by origin_position")
    assert [json.loads(raw)["os"] for (raw,) in kept] == [record["os"] for record in RECORDS]
    assert warehouse.scratch_tables() == []


AMBIGUOUS = {
    "line 3 has more cells": b"event_timestamp,geo_latitude,os\n1,2,\n1,50,8,\n",
    "line 2 has fewer cells": b"event_timestamp,os\n1\n",
    "line 2 is not UTF-8": "event_timestamp;os\n1;München\n".encode("cp1252"),
    "line 3 has a quote that opens": b'event_timestamp,os\n1,a\n2,"b\n3,c\n4,d\n',
    "line 2 has a quote that closes only on line 4": b'event_timestamp,os\n1,"a\n2\n2025-01-01 10:00,27"\n',
    "line 4 has a quote that opens": b'event_timestamp,os\n1,"a\nb"\n2,"Best" deal\n',
    "has os more than once": b"event_timestamp,os,OS\n1,a,b\n",
    "no header with event_timestamp": b"time,os\n1,a\n",
}


@pytest.mark.parametrize("cause", AMBIGUOUS)
def test_an_ambiguous_csv_is_refused_with_its_cause(warehouse, put_records, cause):
    (refusal,) = put_records("a.csv", AMBIGUOUS[cause]).refusals

    assert cause in refusal and warehouse.count("stg.record_raw") == 0


QUOTES = {
    "a stray quote and an inch mark": ['"Best deal', "plain", 'TV 27"'],
    "a quoted word": ['"Best" deal', "plain"],
    "a quote that never closes": ["plain", '"Best', "plain"],
    "two that never close": ['"one', '"two', "plain"],
}


@pytest.mark.parametrize("way", QUOTES)
@pytest.mark.parametrize("columns", ["event_timestamp os revenue", "revenue event_timestamp os"])
def test_a_quote_in_a_tsv_is_text(warehouse, put_records, way, columns):
    records = [
        {"event_timestamp": f"173572560{n}", "os": text, "revenue": str(n)}
        for n, text in enumerate(QUOTES[way])
    ]
    rows = [columns.split(), *([record[name] for name in columns.split()] for record in records)]
    assert (
        put_records("a.tsv", "".join("\t".join(row) + "\n" for row in rows).encode()).refusals == []
    )

    kept = warehouse.rows("select raw from stg.record_raw order by origin_position")
    assert [json.loads(raw) for (raw,) in kept] == records


def test_a_table_that_grew_adds_only_its_new_rows(warehouse, put_records):
    log = b'event_timestamp , os\r\n1 , "a" \r\n2,"b\nb, b"\r\n3,ccc\r\n'
    for size in (log.index(b' "a'), log.index(b"2"), log.index(b"3") - 2, len(log) - 3, len(log)):
        assert put_records("a.csv", log[:size]).refusals == []
    assert put_records("older copy.csv", log[: log.index(b"3") - 1]).files_with_nothing_new == 1
    assert "line 5 seems cut short" in put_records("cut copy.csv", log[:-4]).refusals[0]

    kept = warehouse.rows("select origin_position, raw from stg.record_raw order by landed_at")
    assert [(line, json.loads(raw)["os"]) for line, raw in kept] == [
        (2, "a"),
        (3, "b\nb, b"),
        (5, "ccc"),
    ]


def test_a_purchase_that_was_cut_in_its_revenue_counts_once(warehouse, put_records):
    log = b"event_timestamp,user_domain_id,event_type,revenue\n1735725600,u,purchase,5\n"
    put_records("a.csv", log)
    # As format 1.0 filed a table.
    warehouse.client.command("create table stg.old as stg.loaded_files")
    warehouse.client.command(
        "insert into stg.old select * replace (content_hash as first_line_hash) from stg.loaded_files"
    )
    warehouse.client.command("exchange tables stg.old and stg.loaded_files")
    put_records("a.csv", log + b"1735725660,u,purchase,12")
    warehouse.run("dbt", "run", "--select", "+browser_event")
    put_records("a.csv", log + b"1735725660,u,purchase,129.99\n")
    warehouse.run("build")

    assert warehouse.rows("select toString(revenue) from dm.events order by event_ts") == [
        ("5",),
        ("129.99",),
    ]
    assert warehouse.count("stg.record_raw") == 2


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.parquet"])
def test_a_flat_file_without_a_mapping_is_told_which_fits(warehouse, tmp_path, name):
    (tmp_path / name).write_bytes(SAVED_AS[name])

    assert "--mapping flat" in load(warehouse.client, [tmp_path]).refusals[0]
