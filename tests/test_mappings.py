"""What a mapping makes of records, and correcting one."""

import json
from datetime import UTC, datetime

import pytest

from clickgate.common.errors import Refused
from clickgate.common.settings import STREAMS
from clickgate.generate import create_world
from clickgate.load.loader import load
from clickgate.mapping.reading import read_mapping
from tests.support.lines import uid
from tests.support.oracle import assert_marts_are_right
from tests.support.records import as_csv, as_json_lines, as_parquet, lines


def test_segment_calls(warehouse, put_records):
    context = {
        "page": {"url": "https://a.example/p?utm_source=my+list"},
        "campaign": {"medium": "email"},
    }
    call = {"anonymousId": "anon-1", "timestamp": "2025-01-01T10:00:00.000Z", "context": context}
    calls = [
        call | {"type": "page", "messageId": "ajs-1"},
        call | {"type": "track", "event": "Order Completed", "properties": {"total": 27.5}},
        call | {"type": "identify", "userId": "ann"},
    ]
    put_records("a.jsonl", as_json_lines(calls), "segment")

    page, order = lines(warehouse, "browser", "event_type", "properties", "click_id", "event_id")
    assert (page[:2], order[:2]) == (
        ("pageview", ""),
        ("purchase", '{"revenue":"27.5","total":27.5}'),
    )
    assert (
        page[2] == order[2] == lines(warehouse, "device", "click_id")[0][0] and page[3] != order[3]
    )
    assert set(lines(warehouse, "location", "page_url_path", "utm_source", "utm_medium")) == {
        ("/p", "my list", "email")
    }


def test_snowplow_with_and_without_a_header(warehouse, put_records):
    columns = read_mapping("snowplow").columns
    assert [columns.index(name) for name in ("event_id", "useragent", "derived_tstamp")] == [
        6,
        77,
        124,
    ]
    ping = dict.fromkeys(columns, "") | {
        "event": "page_ping",
        "collector_tstamp": "2025-01-01 10:00:00.5",
    }
    ping |= {"useragent": '"quoted" \\ agent', "br_lang": r"\N"}
    put_records("part-00000", "\t".join(ping.values()).encode(), "snowplow")
    put_records(
        "export.csv", as_csv([{name.upper(): value for name, value in ping.items()}]), "snowplow"
    )

    found = lines(warehouse, "browser", "event_type", "event_timestamp", "browser_user_agent")
    assert found == [("heartbeat", "2025-01-01 10:00:00.5", ping["useragent"])] * 2
    assert lines(warehouse, "browser", "browser_language") == [("",)] * 2


def test_a_snowplow_apps_installation_is_its_device(warehouse, put_records):
    entity = "com.snowplowanalytics.snowplow/client_session/jsonschema/1-0-2"
    column = "contexts_com_snowplowanalytics_snowplow_client_session_1"
    places = [
        {"contexts": {"data": [{"schema": f"iglu:{entity}", "data": {"userId": uid(1)}}]}},
        {column: json.dumps([{"userId": uid(1)}])},
        {f"{column}_0_2": [{"user_id": uid(1)}]},
    ]
    event = {"collector_tstamp": "2025-01-01 10:00:00", "user_id": "ann", "network_userid": uid(2)}
    put_records("a.jsonl", as_json_lines(event | place for place in places), "snowplow")

    assert lines(warehouse, "device", "user_domain_id") == [(uid(1),)] * 3


def test_segments_channel_does_not_make_an_app_a_server(warehouse, put_records):
    call = {"timestamp": 1735725600, "event": "Tap", "channel": "server"}
    libraries = [
        {"context": {"library": {"name": "analytics-android"}}},
        {"context_library_name": "@segment/analytics-react-native"},
        {"context": {"library": {"name": "unknown"}}},
    ]
    put_records("a.jsonl", as_json_lines(call | library for library in libraries), "segment")

    assert lines(warehouse, "browser", "is_server") == [("",), ("",), ("true",)]


def test_a_segment_table_is_known_by_its_file_or_its_folder(warehouse, tmp_path):
    names = ["identifies/export.csv", "screens/d=1/all.csv", "users/pages.csv", "users/x/web.csv"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"id,received_at,url,name\n{name},2025-01-01 10:00,/,Home\n")
    load(warehouse.client, [tmp_path], read_mapping("segment"))

    assert lines(warehouse, "browser", "event_type") == [("screen",), ("pageview",), ("pageview",)]


def test_amplitudes_revenue_is_price_times_quantity_unless_it_is_stated(warehouse, put_records):
    cases = {
        "59.97": {"$price": 19.99, "$quantity": 3},
        "-19.99": {"$price": -19.99},
        "50": {"$price": 19.99, "$quantity": 3, "$revenue": 50},
        "19.99 * a few": {"$price": 19.99, "$quantity": "a few"},
        f"{'9' * 11}8{'0' * 11}1": {"$price": "9" * 12, "$quantity": "9" * 12},
    }
    events = [{"event_time": 1735725600, "event_properties": own} for own in cases.values()]
    put_records("a.jsonl", as_json_lines(events), "amplitude")

    found = lines(warehouse, "browser", "properties")
    assert [json.loads(own)["revenue"] for (own,) in found] == list(cases)


def test_the_zone_applies_to_naive_times_only(warehouse, put_records, tmp_path):
    (tmp_path / "m.yml").write_text(
        "timezone: Europe/Berlin\nfields: {event_timestamp: [At, naive]}"
    )
    summer = datetime(2025, 7, 1, 12)
    put_records(
        "a.parquet",
        as_parquet([{"At": summer.replace(tzinfo=UTC), "naive": None}, {"naive": summer}]),
        tmp_path / "m.yml",
    )

    found = [
        datetime.fromisoformat(text) for (text,) in lines(warehouse, "browser", "event_timestamp")
    ]
    assert [instant.astimezone(UTC).hour for instant in found] == [12, 10]


@pytest.mark.parametrize(
    "time", ["2025-07-01 9:00", "1.7.2025 09:00:00", "2025/7/1 9:00", "20250701T090000.5"]
)
def test_the_zone_applies_to_each_naive_spelling(warehouse, put_records, tmp_path, time):
    (tmp_path / "m.yml").write_text("timezone: Europe/Berlin\nfields: {event_timestamp: at}")
    put_records("a.jsonl", as_json_lines([{"at": time}]), tmp_path / "m.yml")

    assert lines(warehouse, "browser", "event_timestamp") == [(f"{time}+0200",)]


@pytest.mark.parametrize("time", ["2025-07-01 09:00:00 -0330", "20250701T090000Z", "1751360400.5"])
def test_the_zone_leaves_an_instant_as_it_is(warehouse, put_records, tmp_path, time):
    (tmp_path / "m.yml").write_text("timezone: Europe/Berlin\nfields: {event_timestamp: at}")
    put_records("a.jsonl", as_json_lines([{"at": time}]), tmp_path / "m.yml")

    assert lines(warehouse, "browser", "event_timestamp") == [(time,)]


MISTAKES = {
    "Did you mean page_url": "fields: {event_timestamp: t, page_ulr: u}",
    "extends itself": "extends: m.yml",
    "neither a file nor a built-in": "extends: segmnt",
    "ends with an item": "fields: {event_timestamp: 'p[key=t]'}",
    "products.product_id is missing": "{extends: flat, products: {from: items}}",
    "nested hundreds deep": f"fields: {'[' * 5000}{']' * 5000}",
    "at most 20 steps": f"fields: {{event_timestamp: {'a.' * 5000}a}}",
    "fields.os must be a name": "{extends: flat, fields: {os: {a: b}}}",
    "Did you mean carry_down": "{extends: shopify, carry_dwon: amount}",
    "names no group": "{extends: flat, patterns: {a: b}}",
    "RE2 cannot": "{extends: flat, patterns: {a: '(?!b)(?P<c>.)'}}",
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_in_a_mapping_is_named(tmp_path, cause):
    (tmp_path / "m.yml").write_text(MISTAKES[cause])

    with pytest.raises(Refused, match=cause):
        read_mapping(str(tmp_path / "m.yml"))


def test_a_mapping_extends_another_and_reads_lists_and_a_field_twice(
    warehouse, put_records, tmp_path
):
    (tmp_path / "m.yml").write_text("""
extends: segment
fields:
  os: properties.tags[kind=o*s].versions[1]
  os_name: "=it's {properties.Size [cm]} {userId}"
  os_timezone: userId
event_types: {Paid: purchase}
""")
    tags = [7, {"kind": "oss!"}, {"kind": "o.s", "versions": ["1", "2"]}, {"kind": "os"}]
    call = {"timestamp": 1735725600, "userId": "ann", "properties": {"tags": tags, "Size [cm]": 3}}
    calls = [call | {"event": "Paid"}, call | {"type": "page", "properties": {"tags": "none"}}]
    put_records("a.jsonl", as_json_lines([{"batch": [*calls, 5]}]), tmp_path / "m.yml")

    assert sorted(lines(warehouse, "device", "os", "os_name", "os_timezone", "user_custom_id")) == [
        ("", "", "ann", "ann"),
        ("2", "it's 3 ann", "ann", "ann"),
    ]
    types = "select if(raw = '5', raw, JSONExtractString(raw, 'event_type')) from stg.browser_raw order by 1"
    assert warehouse.rows(types) == [("5",), ("pageview",), ("purchase",)]


def test_a_log_that_names_no_host_warns(put_records):
    line = b'::1 - - [01/Jan/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 1 "-" "-"'

    assert "sites.csv" in " ".join(put_records("a.log", line, "access_log").notes)
    assert put_records("b.log", b"shop.example " + line, "access_log").notes == set()
    assert "line_format" in put_records("c.log", line + b"\r" + line, "access_log").refusals[0]


def test_no_value_stops_a_load(warehouse, put_records, tmp_path):
    (tmp_path / "m.yml").write_text("{extends: segment, timezone: Asia/Tokyo, date_format: D/M/Y}")
    values = [
        "9" * 30,
        "-" + "9" * 18,
        "1e30",
        "9999-99-99 99:99",
        "9999-12-31 23:59",
        "\0",
        {},
        [[]],
    ]
    names = [
        "originalTimestamp",
        "sentAt",
        "receivedAt",
        "userId",
        "properties",
        "context",
        "batch",
        "event_text",
    ]
    calls = [dict.fromkeys(names, value) | {"type": "alias"} for value in values]

    assert put_records("a.jsonl", as_json_lines(calls), tmp_path / "m.yml").lines.total() == len(
        values
    )


def test_ga4_events_of_one_request_stay_apart_and_only_a_purchase_has_revenue(
    warehouse, put_records
):
    def row(name, index=None, **parameters):
        listed = [{"key": k, "value": {"int_value": v}} for k, v in parameters.items()]
        own = {"event_name": name, "event_params": listed, "batch_event_index": index}
        return own | {"event_timestamp": "1735725600000000", "user_pseudo_id": "1.2"}

    rows = [row("tap", a=1), row("tap", a=2), row("tap", 2, a=2), row("add_to_cart", value=5)]
    put_records(
        "a.json", as_json_lines([*rows, row("purchase", value=5, transaction_id=17)]), "ga4"
    )

    found = lines(warehouse, "browser", "event_id", "properties")
    assert len({event_id for event_id, _ in found}) == 5
    assert [json.loads(own).get("revenue") for _, own in found] == [*[None] * 4, "5"]
    assert json.loads(found[-1][1])["order_id"] == "17"


def test_flat_events_give_the_same_marts_once_their_mapping_is_corrected(warehouse, tmp_path):
    world, export = tmp_path / "world", tmp_path / "export"
    create_world(world, events=1500, days=3)
    export.mkdir()
    for day, (suffix, save) in zip(
        sorted(world.glob("day=*")),
        [("jsonl", as_json_lines), ("csv", as_csv), ("parquet", as_parquet)],
        strict=True,
    ):
        streams = [
            map(json.loads, (day / f"{s}_events.jsonl").read_text().splitlines()) for s in STREAMS
        ]
        records = [b | lo | d | g for b, lo, d, g in zip(*streams, strict=True)]
        for record in records:
            properties = record.pop("properties", {})
            record |= {
                name: properties.pop(name, None) for name in ("revenue", "order_id", "currency")
            }
            record["products"] = json.dumps(properties.pop("products", []))
            record["properties"] = json.dumps(properties)
        (export / f"events.{suffix}").write_bytes(save(records))
    with (export / "events.jsonl").open("a") as file:
        file.write("{broken\n")
    mapping = tmp_path / "shop.yml"
    mapping.write_text(
        "fields: {event_timestamp: event_timestamp, event_id: event_id, os: nothing}"
    )

    dry_run = warehouse.run("load", export, "--mapping", mapping, "--dry-run")
    told = dry_run.stdout
    assert "JSONExtract" not in dry_run.stderr
    assert (
        "1 rejected: invalid_json" in told
        and "0%  from nothing" in told
        and "100%  from event_id" in told
    )
    assert (warehouse.count("stg.record_raw"), warehouse.scratch_tables()) == (0, [])

    warehouse.run("load", export, "--mapping", mapping)
    (tmp_path / "browser_events.jsonl").write_text(
        '{"type": "page", "timestamp": 1, "userId": "a"}'
    )
    warehouse.run("load", tmp_path / "browser_events.jsonl")
    asset = '192.0.2.1 - - [01/Jan/2025:10:00:00 +0000] "GET /{} HTTP/1.1" 200 1 "-" "-"\n'
    (tmp_path / "assets.log").write_text("".join(asset.format(f"{n}.png") for n in range(100)))
    (tmp_path / "few.log").write_text(asset.format("a.png"))
    warehouse.run("load", tmp_path / "*.log", "--mapping", "access_log")
    red = warehouse.run(
        "dbt", "build", "--select", "+empty_loads", "--exclude", "test_type:generic", code=1
    )
    assert "FAIL 5 empty_loads" in red.stdout
    told = warehouse.run("status").stdout
    assert "no event: event_id is empty" in told and "load it with --mapping segment" in told
    assert "events.csv was read with the mapping shop, and flat would fit" in told
    warehouse.run("unload", tmp_path / "browser_events.jsonl", tmp_path / "*.log", "--yes")

    mapping.write_text(json.dumps({"fields": read_mapping("flat").fields}))
    assert "clickgate remap" in warehouse.run("load", export, "--mapping", mapping, code=2).stderr
    warehouse.run("remap", mapping)
    warehouse.run("build")
    assert_marts_are_right(warehouse, [world])
