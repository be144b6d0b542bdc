"""Each way to spell a line, in one load and one build. How files are saved is in test_load.py."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.lines import Batch, uid

pytestmark = pytest.mark.any_server

INSTANT = "2022-11-28 20:51:05.000000"
NOW = datetime.now(UTC)

TIMES = {
    "2022-11-28 20:51:05": INSTANT,
    "2022-11-28T20:51:05Z": INSTANT,
    " 2022-11-28T20:51:05 ": INSTANT,
    "2022-11-28T23:51:05+03:00": INSTANT,
    "2022-11-28 17:21:05 -0330": INSTANT,
    "20221128T205105Z": INSTANT,
    "20221128T225105.5+0200": "2022-11-28 20:51:05.500000",
    "2022-11-28 20:51:05.627882999": "2022-11-28 20:51:05.627882",
    "28.11.2022 20:51:05": INSTANT,
    "03.04.2022 20:51:05": "2022-04-03 20:51:05.000000",
    "3.4.2022 9:05": "2022-04-03 09:05:00.000000",
    "3.4.2022 9:05+0200": "2022-04-03 07:05:00.000000",
    "2022/11/28 20:51:05": INSTANT,
    "2022/4/3 9:05:01+0200": "2022-04-03 07:05:01.000000",
    "2022-04-03 9:05": "2022-04-03 09:05:00.000000",
    "2022-04-03T9:05:01Z": "2022-04-03 09:05:01.000000",
    1669668665: INSTANT,
    "1669668665": INSTANT,
    1669668665.25: "2022-11-28 20:51:05.250000",
    1669668665123: "2022-11-28 20:51:05.123000",
    1669668665123456: "2022-11-28 20:51:05.123456",
    "2000-01-01 00:00:00": "2000-01-01 00:00:00.000000",
    f"{NOW + timedelta(hours=23):%F %T}": f"{NOW + timedelta(hours=23):%F %T}.000000",
}
BAD_TIMES = {
    **dict.fromkeys(
        ["03/04/2022", "03/04/2022 10:00:00", "20:51:05", "May"], "timestamp_unreadable"
    ),
    **dict.fromkeys(["0000-00-00", "0000-00-00 00:00:00", "2022-11-28"], "timestamp_unreadable"),
    **dict.fromkeys(
        ["2022-02-30 10:00:00", "2022-02-10 25:00:00", "1e99", "9" * 16], "timestamp_unreadable"
    ),
    **dict.fromkeys(
        ["1999-12-31 23:59:59", 10, "2000-01-01T00:30:00+01:00"], "timestamp_before_2000"
    ),
    **dict.fromkeys(
        [f"{NOW + timedelta(hours=26):%F %T}", "2999-01-01 00:00:00"], "timestamp_in_future"
    ),
    **dict.fromkeys([None, ""], "timestamp_missing"),
}
BAD_LINES = {
    '{"click_id": "': "invalid_json",
    "not json at all": "invalid_json",
    "42": "not_a_json_object",
    json.dumps([uid("in an array")]): "not_a_json_object",
    '{"geo_country": "DE"}': "key_missing",
    '{"click_id": null}': "key_missing",
    '{"click_id": "42"}': "key_not_uuid",
    json.dumps({"click_id": "zzzzzzzz-zzzz-zzzz-zzzz-zzzzzzzzzzzz"}): "key_not_uuid",
    json.dumps({"click_id": uid("long"), "pad": "x" * 2**20}): "line_too_long",
}
REVENUES = {
    **dict.fromkeys([1234.5, "1234.50", " 1234,5 ", "1.2345e3", "+1234.5"], "1234.5"),
    **dict.fromkeys(["1,234.5", "1.234,5", "1 234,5", "1\u202f234,5", "1'234.5"], "1234.5"),
    **dict.fromkeys(["1,234,567", "1.234.567", "1 234 567"], "1234567"),
    **{"-1.234,5": "-1234.5", "0,125": "0.125", "1.234": "1.234", 0: "0"},
    **dict.fromkeys(["1,234", "-1,234", "1.234.5", "1,2,3", "12,34.5", "1 2", "1,234 567"]),
    **dict.fromkeys(["-", ".", "e5", "$5", "5 EUR", "(5)", "1e30"]),
}
GEO, DEVICE, BROWSER = "geo_by_click", "device_by_click", "browser_event"
# Table, field, what is sent, what is stored, and whether that is an error.
FIELDS = [
    (GEO, "geo_latitude", "50.8", 50.8, False),
    (GEO, "geo_latitude", -50.8, -50.8, False),
    (GEO, "geo_latitude", " 50,8 ", 50.8, False),
    (GEO, "geo_latitude", 999, None, True),
    (GEO, "geo_latitude", "nan", None, True),
    (GEO, "geo_latitude", "-", None, True),
    (GEO, "geo_longitude", 179, 179, False),
    (GEO, "geo_longitude", "inf", None, True),
    (GEO, "geo_latitude", "", None, False),
    (GEO, "geo_latitude", None, None, False),
    (GEO, "geo_country", " FR\t", "FR", False),
    (GEO, "geo_country", "", None, False),
    (GEO, "geo_country", None, None, False),
    (GEO, "geo_region_name", "O'Fallon \\ 東京", "O'Fallon \\ 東京", False),
    (DEVICE, "device_is_mobile", True, True, False),
    (DEVICE, "device_is_mobile", "False", False, False),
    (DEVICE, "device_is_mobile", 1, True, False),
    (DEVICE, "device_is_mobile", 7, None, True),
    (DEVICE, "user_custom_id", 12345, "12345", False),
    (DEVICE, "user_custom_id", True, "true", False),
    (DEVICE, "user_domain_id", "nobody", None, True),
    (BROWSER, "click_id", "not-a-uuid", None, True),
    (BROWSER, "click_id", "", None, False),
    (BROWSER, "properties", {"plan": "a"}, '{"plan":"a"}', False),
    (BROWSER, "properties", 3, None, True),
    (BROWSER, "is_server", "TRUE", True, False),
    (BROWSER, "is_server", "maybe", False, True),
]


@pytest.fixture(scope="module")
def built(module_warehouse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("input")
    batch = Batch().geo("absent fields", unknown_field=[1])
    for time in TIMES | BAD_TIMES:
        batch.browser(repr(time), None, time)
    for sent in REVENUES:
        properties = {"revenue": sent}
        batch.browser(f"revenue {sent}", None, event_type="purchase", properties=properties)
    for line in BAD_LINES:
        batch.add("geo", line).geo(f"after {line}")
    for index, (table, field, sent, *_) in enumerate(FIELDS):
        stream = table.split("_")[0]
        getattr(batch, stream)(index, *[None] * (stream == "browser"), **{field: sent})
    batch.add("geo", "\ufeff " + json.dumps({"click_id": f" {uid('spelled').upper()} "}))
    batch.geo("twice", geo_country="first").geo("twice", geo_country="second")
    batch.geo("corrected", geo_country="old").geo("spoiled", geo_country="good")
    first = batch.write(folder)
    with (first / "geo_events.jsonl").open("ab") as file:
        file.write(b'{"click_id": "%s", "geo_region_name": "M\xfcnchen"}\n' % uid("latin").encode())
    later = Batch().geo("corrected", geo_country="new")
    later.geo("spoiled", geo_country="bad", geo_latitude=999)
    module_warehouse.run("load", first, later.write(folder))
    gates = "{gates: [orphan_events, rejected_lines, missing_location, missing_device]}"
    red = module_warehouse.run("build", "--vars", gates, code=1).stdout
    assert red.count("RED ") == 1
    module_warehouse.run("dq", "accept", "implausible_amounts", "--reason", "millions, spelled out")
    module_warehouse.build = module_warehouse.run("build", "--vars", gates)
    return module_warehouse


def stored(built, table, columns, name):
    key = "event_id" if table == BROWSER else "click_id"
    return built.rows(f"select {columns} from ods.{table} where {key} = '{uid(name)}'")


@pytest.mark.parametrize("time", TIMES, ids=range(len(TIMES)))
def test_a_time_gives_its_instant(built, time):
    assert stored(built, BROWSER, "toString(event_ts)", repr(time)) == [(TIMES[time],)]


@pytest.mark.parametrize("time", BAD_TIMES, ids=range(len(BAD_TIMES)))
def test_a_bad_time_is_rejected_with_its_reason(built, time):
    reasons = (
        f"select error_reason from ods.browser_event_errors where raw like '%{uid(repr(time))}%'"
    )

    assert built.rows(reasons) == [(BAD_TIMES[time],)]
    assert stored(built, BROWSER, "1", repr(time)) == []


@pytest.mark.parametrize("line", BAD_LINES, ids=lambda line: line[:30])
def test_a_bad_line_is_rejected_with_its_reason_and_the_next_loads(built, line):
    assert (
        dict(built.rows("select raw, error_reason from ods.geo_by_click_errors"))[line]
        == BAD_LINES[line]
    )
    assert stored(built, GEO, "geo_country", f"after {line}") == [("DE",)]


def test_a_line_that_is_not_utf8_says_so(built):
    reasons = (
        f"select error_reason from ods.geo_by_click_errors where position(raw, '{uid('latin')}')"
    )
    assert built.rows(reasons) == [("invalid_utf8",)]


@pytest.mark.parametrize(
    "index", range(len(FIELDS)), ids=lambda i: f"{FIELDS[i][1]}={FIELDS[i][2]!r}"
)
def test_a_field_gives_its_value_or_null_and_a_code(built, index):
    table, field, _, value, is_error = FIELDS[index]

    assert stored(built, table, f"{field}, parse_errors", index) == [
        (value, [f"invalid_{field}"] * is_error)
    ]


@pytest.mark.parametrize("sent", REVENUES, ids=repr)
def test_revenue_gives_its_amount_or_null_and_a_code(built, sent):
    name, amount = f"revenue {sent}", REVENUES[sent]

    # One below zero is a refund, and so no revenue of its event.
    read = "amount) from dds.order_event" if amount == "-1234.5" else "revenue) from dm.events"
    assert built.rows(f"select toString({read} where event_id = '{uid(name)}'") == [(amount,)]
    assert stored(built, BROWSER, "parse_errors", name) == [
        ([] if amount else ["invalid_revenue"],)
    ]


def test_absent_fields_are_null_and_unknown_ones_stay_in_stg(built):
    assert stored(built, GEO, "geo_latitude, ip_address, parse_errors", "absent fields") == [
        (None, None, [])
    ]
    assert built.count("stg.geo_raw where raw like '%unknown_field%'") == 1


def test_case_spaces_and_a_bom_do_not_change_a_key(built):
    assert stored(built, GEO, "parse_errors", "spelled") == [([],)]


@pytest.mark.parametrize(
    ("key", "winner"), [("twice", "second"), ("corrected", "new"), ("spoiled", "good")]
)
def test_a_repeated_key_gives_one_row(built, key, winner):
    assert stored(built, GEO, "geo_country, line_count", key) == [(winner, 2)]


def test_rejects_warn_and_are_counted(built):
    assert "Warning: rejected_lines" in built.build.stderr
    summary = "select check_value from dm.dq_summary where table_name = 'geo_by_click_errors'"
    assert built.value(summary) == len(BAD_LINES) + 1


def test_an_event_without_a_click_is_no_orphan_and_has_no_session(built):
    assert built.count("dm.events") > 0
    assert built.count("dm.sessions") == 0
