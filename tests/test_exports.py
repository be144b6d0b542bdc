"""Each tool's export on a day of its own, in one warehouse. Then wrong files come, and are taken out."""

from decimal import Decimal

import pytest

from clickgate.load.discovery import find_files, sources_in
from clickgate.load.loader import load
from clickgate.load.places import Place
from clickgate.load.recognition import recognised, start_of
from clickgate.mapping.reading import read_mapping, table_mapping
from clickgate.mapping.rules import rule
from tests.support.access_logs import LOGS
from tests.support.exports import EXPORTS, ga4_rows, segment_call
from tests.support.lines import Batch
from tests.support.records import as_json_lines
from tests.support.shop_day import events_of
from tests.support.tripwire import Tripwire

DAYS = {name: f"2025-03-{day:02}" for day, name in enumerate(EXPORTS | LOGS, 1)}
VARS = "{mart_properties: [coupon], stg_retention_days: 30}"


def mapping_of(name):
    return read_mapping(name.partition("-")[0])


def posthog_server_events():
    """A server orders under the browser's anonymous id, before Ann signs in. Bob has no browser."""
    for minute, event, distinct_id, own in [
        (0, "$pageview", "cookie", {"$current_url": "https://shop.example/"}),
        (1, "Order Completed", "cookie", {"$lib": "posthog-node", "order_id": "ann's"}),
        (2, "$identify", "ann", {"$anon_distinct_id": "cookie"}),
        (3, "Order Completed", "bob", {"$lib": "posthog-node", "order_id": "bob's"}),
    ]:
        at = f"2025-02-10 10:0{minute}:00"
        yield {"timestamp": at, "event": event, "distinct_id": distinct_id, "properties": own}


def make_old(warehouse):
    """As if all so far had landed 40 days ago, so that the build which publishes it expires it."""
    for table in warehouse.tables("stg"):
        if table.endswith(("_raw", ".loaded_files")):
            for statement in (
                f"create table stg.aged as {table}",
                f"insert into stg.aged select * replace (landed_at - interval 40 day as landed_at) from {table}",
                f"exchange tables stg.aged and {table}",
                "drop table stg.aged",
            ):
                warehouse.client.command(statement)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("exports")


@pytest.fixture(scope="module")
def shop(module_warehouse, folder):
    for name, write in (EXPORTS | LOGS).items():
        (folder / name).mkdir()
        events = events_of(DAYS[name])
        write(folder / name, events)
        assert load(module_warehouse.client, [folder / name], mapping_of(name)).refusals == []
    (folder / "server.jsonl").write_bytes(as_json_lines(posthog_server_events()))
    load(module_warehouse.client, [folder / "server.jsonl"], read_mapping("posthog"))
    visit = Batch().visit("old", "2025-02-01 10:00:00").write(folder)
    load(module_warehouse.client, [visit])
    make_old(module_warehouse)
    module_warehouse.run("build", "--vars", VARS)
    return module_warehouse


def sessions(shop, name):
    return shop.rows(
        "select channel, pageviews, events, revenue, device_type, toHour(started_at) from dm.sessions "
        "where date = {day:Date} order by started_at",
        day=DAYS[name],
    )


@pytest.mark.any_server
@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_sessions_people_orders_and_products(shop, name):
    def rows(query):
        return shop.rows(query, day=DAYS[name])

    assert sessions(shop, name) == [
        ("Paid Search", 2, 3, 0, "Computer", 10),
        ("Organic Search", 1, 1, 0, "Computer", 10),
        ("Direct", 1, 2, Decimal("42.5"), "Computer", 11),
    ]
    assert rows(
        "select devices, sessions, orders from dm.people where toDate(first_seen_at) = {day:Date} order by 1"
    ) == [(1, 1, 0), (2, 2, 1)]
    assert rows(
        "select order_id from dm.events where event_date = {day:Date} and order_id != ''"
    ) == [(f"order-{DAYS[name]}",)]
    assert rows(
        "select product_id, views, quantity, revenue from dm.products_daily where date = {day:Date} order by 1"
    ) == [("cup", 1, 2, 20), ("pot", 0, 1, Decimal("22.5"))]
    coupons = rows(
        "select countIf(properties['coupon'] = 'WELCOME') from dm.events where event_date = {day:Date}"
    )
    assert coupons == [(int(not name.startswith("snowplow")),)]


@pytest.mark.any_server
@pytest.mark.parametrize("name", LOGS)
def test_a_log_counts_only_the_pages_that_were_served(shop, name):
    assert sessions(shop, name) == [
        ("Paid Search", 3, 3, 0, "Computer", 10),
        ("Organic Search", 1, 1, 0, "Computer", 10),
        ("Direct", 2, 2, 0, "Computer", 11),
    ]


@pytest.mark.any_server
def test_an_anonymous_id_that_a_server_sends_is_no_customer(shop):
    ann, bob = (shop.value(f"select {rule('person_of', repr(name))}") for name in ("ann", "bob"))

    assert shop.rows("select person_id from dm.sessions where date = '2025-02-10'") == [(ann,)]
    assert shop.rows(
        "select order_id, person_id from dm.orders where date = '2025-02-10' order by 1"
    ) == [("ann's", ann), ("bob's", bob)]


def test_nothing_is_rejected_and_a_table_of_identifies_gives_traits(shop):
    assert shop.count("ods.browser_event_errors") == 0
    assert shop.rows("select distinct traits from dds.customer where notEmpty(traits)") == [
        ({"plan": "gold"},)
    ]


@pytest.mark.parametrize("name", EXPORTS | LOGS)
def test_each_export_is_recognised(shop, folder, name):
    mapping = mapping_of(name)
    files, _ = find_files([Place(str(folder / name), exclude=["users.csv"])], mapping)
    for file in files:
        with file.on_disk() as path:
            (source,) = sources_in(file, path, mapping)
            assert recognised(source.origin, start_of(source)) == mapping, file.name


def test_after_unload_the_marts_are_as_if_the_files_had_never_come(shop, folder):
    assert (shop.count("stg.record_raw"), shop.count("stg.expired_days")) == (0, 1)
    before, wrong = shop.marts(), folder / "wrong"
    wrong.mkdir()
    # Other versions of events, clicks and an order whose own raw lines have expired, and new ones.
    calls = list(map(segment_call, events_of(DAYS["segment-bucket"]) + events_of("2025-04-01")))
    for call in calls:
        call |= {"userId": "someone else", "properties": call["properties"] | {"revenue": 999}}
    (wrong / "calls.jsonl").write_bytes(as_json_lines(calls))
    (wrong / "orders.csv").write_text(
        f"order_id,ordered_at,amount\norder-{DAYS['posthog']},2025-03-20,7\n"
    )
    Batch().event("old", "old", "2025-02-02 10:00:00", "/elsewhere").device("old", "another").write(
        wrong
    )
    load(shop.client, [wrong / "orders.csv"], table_mapping("orders"))
    load(shop.client, list(wrong.glob("batch*")))
    shop.run("load", wrong / "calls.jsonl", "--mapping", "segment")
    # An old batch goes too, of which STG has nothing left.
    shop.run("unload", folder / "mixpanel", "--yes")
    shop.run("build", "--vars", VARS)
    overridden, day = shop.marts(), DAYS["mixpanel"].encode()
    for mart in ("dm.events", "dm.sessions", "dm.orders", "dm.products_daily", "dm.people"):
        assert day in b"".join(before[mart]) and day not in b"".join(overridden[mart]), mart
    assert shop.count("dm.orders where revenue in (999, 7)") == 3
    assert shop.count("dm.events where page_url_path = '/elsewhere'") == 1

    assert "Nothing was unloaded" in shop.run("unload", wrong, code=2).stderr
    with Tripwire(shop.server) as wire:
        unloading = shop.fork("unload", wrong, "--yes", **wire.environment)
        wire.arm("alter table stg.browser_raw delete", unloading.kill)
        unloading.communicate()
        assert wire.tripped.is_set()
    # And one that is read with the wrong mapping.
    (folder / "ga4.jsonl").write_bytes(as_json_lines(ga4_rows(events_of("2025-04-02"))))
    shop.run("load", folder / "ga4.jsonl", "--mapping", "flat")
    red = shop.run("build", "--vars", VARS, code=1).stdout
    assert "RED lines_add_up_device" in red and shop.marts() == overridden
    assert "RED empty_loads: 1 failing row" in red and "no session: click_id, user_domain_id" in red
    assert "ga4.jsonl was read with the mapping flat, and ga4 would fit" in red

    told = shop.run("unload", wrong, folder / "ga4.*", "--yes").stdout
    assert "To remove: 8 lines" in told and str(wrong / "orders.csv") in told
    assert "stays out" in shop.run("load", wrong / "calls.jsonl", "--mapping", "segment").stderr
    shop.run("load", folder / "mixpanel", "--mapping", "mixpanel", "--again")
    shop.run("build", "--vars", VARS)
    assert shop.marts() == before
    listed = shop.run("loads", folder / "mixpanel").stdout.splitlines()
    assert [line.split()[2:5] for line in listed] == [
        ["unloaded", "record", "12"],
        ["loaded", "record", "12"],
    ]
