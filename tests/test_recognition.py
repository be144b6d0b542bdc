"""`load` with no flag: what it takes each file for, in the forms in which people save it."""

import gzip
import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from clickgate.load.loader import load
from tests.support import vendors
from tests.support.lines import Batch
from tests.support.records import as_json_lines, lines

FILES = {
    name: text.replace("@@", "2025-03")
    for name, text in {
        "shopify (orders)": vendors.SHOPIFY,
        "woocommerce (orders)": vendors.WOOCOMMERCE,
        "stripe (orders)": vendors.STRIPE,
        "google_ads (ad_spend)": vendors.GOOGLE_ADS,
        "meta_ads (ad_spend)": vendors.META_ADS,
        "ecb (exchange_rates)": vendors.ECB,
    }.items()
}
EVENT = {"event": "$pageview", "distinct_id": "a", "timestamp": "2025-03-03 10:00:00"}


@pytest.fixture
def put(warehouse, tmp_path):
    def write_and_load(files, **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        return load(warehouse.client, [tmp_path], **options)

    return write_and_load


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_a_folder_and_an_archive_may_mix_vendors(warehouse, put):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("rates.csv", FILES["ecb (exchange_rates)"])
        members.writestr("events.jsonl", json.dumps(EVENT))
    files = {f"{n}.csv": text for n, text in enumerate(FILES.values()) if n < 5}
    files |= {
        "both.zip": archive.getvalue(),
        "empty.csv": "",
        "invoice.pdf": "%PDF",
        "notes.csv": "a,b\n1,2\n",
    }

    report = put(files)

    assert [line.partition(":")[0] for line in report.recognised] == [
        f"Taken for {name}" for name in (*FILES, "posthog (events)")
    ]
    (refusal,) = report.refusals
    assert "notes.csv" in refusal and "give --as or --mapping" in refusal
    assert (report.files_loaded, warehouse.count("stg.browser_raw")) == (7, 1)
    assert put({}).files_loaded == 0


def test_among_the_streams_only_a_vendors_table_is_taken(warehouse, tmp_path):
    folder = Batch().visit("a").write(tmp_path)
    (folder / "shop.csv").write_text(FILES["woocommerce (orders)"])
    (folder / "own.csv").write_text("order_id,ordered_at,amount\n1,2025-03-03,5\n")
    (folder / "notes.csv").write_text("a,b\n1,2\n")

    report = load(warehouse.client, [folder])

    assert "4 lines (browser 1, location 1, device 1, geo 1) and 7 records" in str(report)
    assert report.refusals == [] and "own.csv. Load such tables" in report.notes.pop()
    assert load(warehouse.client, [folder / "own.csv"]).files_loaded == 1


HEADER = ["Day", "Campaign", "Currency code", "Cost"]
TEXT = "Report\r\nDay\tCampaign\tCurrency code\tCost\r\n2025-03-03\tÉté\tEUR\t1.2340\r\n"
SAVED_AS = {
    "a.csv": TEXT.encode("utf-16"),
    "a.tsv.gz": gzip.compress(b"\xfe\xff" + TEXT.encode("utf-16-be")),
    "a.xlsx": workbook(
        Report=[["Report"], [], HEADER, [datetime(2025, 3, 3), "Été", "EUR", 1.234]]
    ),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_utf_16_and_workbooks_are_ordinary_files(warehouse, put, name):
    assert put({name: SAVED_AS[name]}).refusals == []
    assert lines(warehouse, "table", "date", "campaign", "spend") == [
        ("2025-03-03", "Été", "1.2340")
    ]


@pytest.mark.parametrize("suffix", ["parquet.zst", "parquet.sz", "parquet.gz", "jsonl.br"])
def test_posthogs_compressed_files(warehouse, put, suffix):
    sink = pa.BufferOutputStream()
    if suffix == "jsonl.br":
        with pa.CompressedOutputStream(sink, "brotli") as stream:
            stream.write(as_json_lines([EVENT]))
    else:
        pq.write_table(pa.Table.from_pylist([EVENT]), sink, compression="zstd")

    assert put({f"a.{suffix}": sink.getvalue().to_pybytes()}).refusals == []
    assert lines(warehouse, "browser", "event_type") == [("pageview",)]


REFUSED = {
    "more than 2,000 columns": ("a.csv", ",".join(f"column{n}" for n in range(20_000)) + "\n"),
    "spend of 2025-03-03 to 2025-03-28. Export the report by day": (
        "a.csv",
        FILES["meta_ads (ad_spend)"].replace("03,Retarget,Carts", "28,Retarget,Carts"),
    ),
    "Export the report by day": ("a.csv", "Campaign,Currency code,Cost\nSpring,EUR,5\n"),
    "no column Cancelled at": ("a.csv", FILES["shopify (orders)"].replace("Cancelled at", "x")),
    "Save it as .xlsx": ("a.xls", b"\xd0\xcf\x11\xe0"),
    "not a whole .xlsx": ("a.xlsx", SAVED_AS["a.xlsx"][:-200]),
    "Snappy is read only within Parquet": ("a.jsonl.sz", b"\xff\x06\0\0sNaPpY"),
    "starts as UTF-16": ("a.csv", TEXT.encode("utf-16") + b"\0\xd8a\0"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_gives_the_true_cause(warehouse, put, cause):
    (refusal,) = put(dict([REFUSED[cause]])).refusals

    assert cause in refusal and warehouse.count("stg.record_raw") == 0


def test_remap_keeps_the_account_and_files_the_records_under_the_new_name(warehouse, put, tmp_path):
    put({"a.csv": "order_id,ordered_at,amount,gross\n1,2025-03-03,5,6\n"}, account="d'e")
    for amount, options in (("gross", ("--loaded-as", "default")), ('"={gross} * 2"', ())):
        (tmp_path / "own.yml").write_text(f"kind: orders\nfields: {{amount: {amount}}}")
        assert "Mapped 1 records" in warehouse.run("remap", tmp_path / "own.yml", *options).stdout

    assert lines(warehouse, "table", "amount", "account") == [("12", "d'e")]


def test_an_older_mixpanel_projects_time_zone_and_posthogs_cents(warehouse, put_records, tmp_path):
    (tmp_path / "old.yml").write_text("{extends: mixpanel, timezone: America/New_York}")
    (tmp_path / "cents.yml").write_text("{extends: posthog, smallest_unit: true}")
    put_records(
        "a.jsonl",
        as_json_lines([{"event": "a", "properties": {"time": 1735725600}}]),
        tmp_path / "old.yml",
    )
    sales = [
        EVENT | {"properties": {"revenue": 1999, "currency": code}}
        for code in ("usd", "JPY", "KWD")
    ]
    put_records("b.jsonl", as_json_lines(sales), tmp_path / "cents.yml")

    (time, _), *sold = lines(warehouse, "browser", "event_timestamp", "properties")
    assert time == "2025-01-01 10:00:00.000000-0500"
    # The first of two equal keys is the one that is read.
    assert [own.split('"')[3] for _, own in sold] == ["19.99", "1999", "1.999"]
