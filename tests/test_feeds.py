"""Globs, S3, feeds, and what a load does with files that it has seen or that were unloaded."""

import gzip
import os
import time
import zipfile
from datetime import UTC, date, datetime

import pytest

from clickgate.common.errors import Refused
from clickgate.load import history
from clickgate.load.discovery import find_files
from clickgate.load.feeds import days_from, feed_problems, read_feed
from clickgate.load.loader import load
from clickgate.load.sources import Source
from clickgate.mapping.reading import read_mapping, table_mapping
from tests.support.exports import write_parquet
from tests.support.records import as_json_lines
from tests.support.s3 import WEED, running_s3

FLAT = read_mapping("flat")


def records(*names):
    return [{"event_timestamp": "2025-03-03 10:00:00", "event_type": name} for name in names]


def events(*names):
    return as_json_lines(records(*names))


def landed(warehouse):
    query = "select JSONExtractString(raw, 'event_type') from stg.browser_raw order by landed_at, origin_position"
    return "".join(name for (name,) in warehouse.rows(query))


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def unload(warehouse, *paths, only_last=False):
    chosen = history.to_unload(warehouse.client, list(map(str, paths)), only_last)
    history.unload(warehouse.client, chosen, "a test")


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    if not WEED:
        pytest.skip("SeaweedFS's `weed` is not on the PATH.")
    with running_s3(tmp_path_factory.mktemp("s3")) as running:
        yield running


@pytest.fixture
def feeds(project_copy, monkeypatch):
    monkeypatch.setenv("CLICKGATE_PROJECT", str(project_copy))

    def declare(text):
        (project_copy / "sources.yml").write_text(text)
        return {"CLICKGATE_PROJECT": project_copy}

    return declare


def test_a_file_is_read_again_only_if_it_has_changed(warehouse, tmp_path, monkeypatch):
    write(tmp_path, {"a.jsonl": events("a"), "b [1].jsonl": events("b"), "bad.jsonl": b"no"})
    load(warehouse.client, [tmp_path / "*.jsonl"], FLAT)
    opened, real = set(), Source.open
    monkeypatch.setattr(Source, "open", lambda s, tell: opened.add(s.path.name) or real(s, tell))
    # As `cp -p` would: the same size and time.
    times = (tmp_path / "a.jsonl").stat()
    write(tmp_path, {"a.jsonl": events("c")})
    os.utime(tmp_path / "a.jsonl", ns=(times.st_atime_ns, times.st_mtime_ns))
    report = load(warehouse.client, [tmp_path, tmp_path / "b [1].jsonl"], FLAT)

    assert (landed(warehouse), opened, len(report.refusals)) == ("abc", {"a.jsonl", "bad.jsonl"}, 1)


def test_s3_urls_and_globs(warehouse, bucket):
    for key, name in {
        "d=9/a#1 b.json.gz": "a",
        "d=10/b.json.gz": "b",
        "d=10/x/c.json.gz": "c",
    }.items():
        bucket.put(f"in/{key}", gzip.compress(events(name)))
    bucket.put("in/d=9/manifest.json", b"{}")
    for key in ("inner/d.jsonl", "in-old/in/d.jsonl", "in.jsonl"):
        bucket.put(key, events("d"))

    def run(url, code=0, **own):
        return warehouse.run(
            "load", url, "--mapping", "flat", code=code, **bucket.environment | own
        )

    run("s3://shop/in/d=*/*.gz")
    assert landed(warehouse) == "ab"
    bucket.put("in/d=10/b.json.gz", gzip.compress(events("e")))
    assert "2 loaded, 1 with nothing new" in run("s3://shop/in").stdout
    assert landed(warehouse) == "abec"
    unload(warehouse, "s3://shop/in/*/a#*")
    assert landed(warehouse) == "bec"

    for cause, told in {
        "SignatureDoesNotMatch": run("s3://shop/in", 2, AWS_SECRET_ACCESS_KEY=f"{bucket.secret}x"),
        "no credentials": run("s3://shop/in", 2, AWS_ACCESS_KEY_ID="", AWS_SECRET_ACCESS_KEY=""),
        "NoSuchBucket": run("s3://other/in", 2),
        "Credentials go in": run(f"s3://shop:{bucket.secret}@shop/in", 2),
    }.items():
        assert cause in told.stderr and bucket.secret not in told.stderr + told.stdout


FEEDS = """feeds:
  - {name: misspelt, path: x, maping: flat}
  - name: web
    path: web/{date:%Y/%m/%d}
    mapping: own.yml
    exclude: [debug*, tmp/]
    overdue_after_hours: 2
  - {name: parts, path: parts, mapping: flat, include: "events_*", overdue_after_hours: 0}
  - {name: orders, path: "orders_{date}.csv", kind: orders}
"""


def test_feeds_backfill_and_a_broken_one_stops_no_other(warehouse, feeds, project_copy):
    own = feeds(FEEDS)
    files = {f"web/2025/03/0{day}/a.jsonl": events(name) for day, name in enumerate("abcd", 1)}
    files |= {f"web/2025/03/02/{name}.jsonl": events("x") for name in ("debug", "tmp/a")}
    files |= {"parts/events_000": events("p"), "parts/other.jsonl": events("y")}
    files |= {"orders_2025-03-04.csv": b"order_id,ordered_at,amount\n1,2025-03-04,5\n"}
    write(project_copy, files | {"own.yml": b"extends: flat"})
    for name in files:
        os.utime(project_copy / name, (time.time() - 3 * 3600,) * 2)

    for _ in range(2):
        told = warehouse.run(
            "load", "--from", "2025-03-02", "--to", "2025-03-03", code=2, **own
        ).stderr
        assert "Did you mean mapping" in told and "Not loaded whole: misspelt." in told
        assert (landed(warehouse), warehouse.count("stg.table_raw")) == ("bcp", 0)
    status = warehouse.run("status", "--check", code=1, **own).stdout
    assert "web is overdue: its newest loaded file is 3.0 hours old" in status
    assert "orders is overdue: no file" in status and "parts is on time" in status

    unload(warehouse, project_copy / "web/2025/03/02")
    write(
        project_copy, {"web/2025/03/05/a.jsonl": events("e"), "web/2025/03/05/b.jsonl": events("b")}
    )
    warehouse.run("load", "--feed", "web", "--feed", "orders", **own)
    assert (landed(warehouse), warehouse.count("stg.table_raw")) == ("cpade", 1)
    assert [name for name, why in feed_problems(warehouse.client).items() if why] == ["misspelt"]


@pytest.mark.parametrize(
    ("path", "patterns", "wanted"),
    [
        ("in/{date}", "exclude: '*/raw/*.log'", ["access.log.2025-03-03"]),
        ("in/{date}", "include: '*/raw/*'", ["access.log"]),
        ("in/{date}/raw/access.log", "exclude: 2025-03-03/", []),
    ],
)
def test_a_backfill_takes_the_files_that_a_plain_load_does(
    feeds, project_copy, path, patterns, wanted
):
    feeds(f"feeds: [{{name: a, path: '{path}', {patterns}}}]")
    write(project_copy / "in/2025-03-03", {"raw/access.log": b"", "access.log.2025-03-03": b""})

    for days in (None, [date(2025, 3, 3)]):
        files, _ = find_files(read_feed("a").places(days), read_mapping("access_log"))
        assert [file.name for file in files] == wanted


def test_a_feeds_days(feeds):
    feeds("feeds: [{name: a, path: 's3://b/{date:%s}000/*', lookback_days: 2}]")

    assert read_feed("a").places([date(2025, 3, 3)])[0].path == "s3://b/1740960000000/*"
    today = read_feed("a").places([datetime.now(UTC).date()])
    assert read_feed("a").places()[2:3] == today
    assert read_feed("a").places(days_from(date(2025, 3, 3), None))[-1:] == today
    with pytest.raises(Refused, match="give `from`"):
        days_from(None, date(2025, 3, 3))


@pytest.mark.parametrize(
    ("cause", "text"),
    {
        "two feeds are named a": "feeds: [{name: a, path: x}, {name: a, path: y}]",
        "must be a list": "feeds: {a: x}",
        "path must be": "feeds: [{name: a}]",
        "only {date}": "feeds: [{name: a, path: 'x/{day}'}]",
        "for the hour": "feeds: [{name: a, path: 'x/{date:%Y/%H}'}]",
        "must be a number": "feeds: [{name: a, path: x, overdue_after_hours: 3h}]",
    }.items(),
)
def test_a_mistake_in_sources_yml_is_named(feeds, cause, text):
    feeds(text)

    with pytest.raises(Refused, match=cause):
        read_feed("a")


ROWS = b"event_timestamp,event_type\n2025-03-03 10:00,a\n"


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.parquet", "orders.csv"])
def test_unloaded_content_stays_out_under_any_name_until_it_is_asked_for(warehouse, tmp_path, name):
    write(tmp_path, {"a.jsonl": events("a").strip(), "a.csv": ROWS})
    write(tmp_path, {"orders.csv": b"order_id,ordered_at,amount\n1,2025-03-04,5\n"})
    write_parquet(tmp_path / "a.parquet", records("a"))
    mapping, file = table_mapping("orders") if name == "orders.csv" else FLAT, tmp_path / name
    load(warehouse.client, [file], mapping)
    for _ in range(2):
        unload(warehouse, file)
    file = file.rename(tmp_path / f"copy of {name}")

    assert "stays out" in " ".join(load(warehouse.client, [file], mapping).notes)
    assert warehouse.count("stg.record_raw") == 0
    for again in (True, True, False):
        assert "stays out" not in " ".join(
            load(warehouse.client, [file], mapping, again=again).notes
        )
        assert warehouse.count("stg.record_raw") == 1


def test_an_unloaded_file_that_is_corrected_lands_and_one_that_has_grown_is_refused(
    warehouse, tmp_path
):
    def put(*names):
        write(tmp_path, {"a.jsonl": events(*names)})
        return load(warehouse.client, [tmp_path], FLAT).refusals

    put("a", "x")
    unload(warehouse, tmp_path)
    assert "--again" in put("a", "x", "c")[0] and landed(warehouse) == ""
    assert (put("a"), put("a", "b"), put("y"), landed(warehouse)) == ([], [], [], "aby")
    for _ in range(2):
        unload(warehouse, tmp_path / "a.jsonl", only_last=True)
        assert landed(warehouse) == "ab"


def test_the_last_load_of_an_archive_is_the_members_that_came_together(warehouse, tmp_path):
    for names in ("ab", "cd"):
        with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
            for name in names:
                archive.writestr(f"{name}.jsonl", events(name))
        load(warehouse.client, [tmp_path], FLAT)
    unload(warehouse, tmp_path, only_last=True)

    assert landed(warehouse) == "ab"


@pytest.mark.parametrize("copy", ["a", "abc"])
def test_a_file_on_whose_lines_a_copy_relies_goes_only_with_it(warehouse, tmp_path, copy):
    write(tmp_path, {"1.jsonl": events(*"ab"), "2.jsonl": events(*copy)})
    load(warehouse.client, [tmp_path], FLAT)

    with pytest.raises(Refused, match="Unload both"):
        unload(warehouse, tmp_path / "1.jsonl")
    unload(warehouse, tmp_path / "*.jsonl")
    load(warehouse.client, [tmp_path / "2.jsonl"], FLAT, again=True)
    assert landed(warehouse) == copy


def test_a_dated_feed_needs_its_folder_but_not_each_day(feeds, project_copy):
    feeds("feeds: [{name: a, path: 'in/{date}/events.jsonl'}]")
    places = read_feed("a").places([date(2025, 3, 3)])

    with pytest.raises(Refused, match="/in: no such folder"):
        find_files(places, FLAT)
    (project_copy / "in").mkdir()
    assert find_files(places, FLAT) == ([], [])
