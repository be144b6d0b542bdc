"""One shop, from which several people are erased in one run. The tests take it further, in order."""

import json
import re
import sqlite3
from contextlib import closing
from hashlib import md5
from types import SimpleNamespace
from urllib.parse import quote
from uuid import UUID

import pytest

from clickgate.load.loader import load
from clickgate.mapping.reading import read_mapping
from clickgate.mapping.rules import rule
from clickgate.mapping.store import remap
from tests.support.crowd import PEOPLE, address, call, crowd, tracked_as
from tests.support.lines import Batch, uid
from tests.support.records import as_json_lines
from tests.support.traces import traces

ANN, BOB, GUEST = "ann@example.com", "bob@example.com", "guest@example.com"
HERS = r"((?<![a-z.])|(?<=%3D))ann(@|%(25)*40)example\.com(?!\.au)|quillfeather"
NAMESAKES = ["joann@example.com", "mary.ann@example.com", "ann@example.com.au"]
MENTIONS = [
    "/unsub?email=ann@example.com&token=s3cret",
    "/unsub?email=ann%40example.com&token=s3cret",
    "/u/ANN@example.com/profile",
    "/x?utm_source=news&utm_content=ann%40example.com&q=ask+ann%40example.com",
    "/login?next=%2Funsub%3Ftoken%3Ds3cret%26to%3Dann%2540example.com#access_token=s3cret",
    "/form?user[token]=s3cret&token[]=s3cret&gclid=a?token=s3cret&to=ann&#x40;example.com",
    "/files/ann@example.com.json",
]
EVENTS = """
    select page_url_path, toString(person_id), toString(tuple(* except (revenue, is_repeat)))
    from dm.events where startsWith(page_url_path, '/crowd/')
"""
MONEY = [
    "select * from dm.revenue_daily",
    "select date, product_id, quantity, revenue from dm.products_daily",
    "select replaceRegexpOne(order_id, '^id-.*', ''), date, revenue, refunded, tax, shipping, products "
    "from dm.orders",
    "select date, model, sum(revenue) from dm.credits group by all having sum(revenue) != 0",
]


def at(time):
    return f"2025-03-{time}:00Z"


def bought(device, time, customer, order_id, total, **more):
    return call(
        device,
        at(time),
        "Order Completed",
        customer,
        "/checkout",
        order_id=order_id,
        total=total,
        **more,
    )


def anns_calls():
    traits = {"traits": {"email": ANN, "name": "Ann Quillfeather"}}
    return [
        call("tablet", at("03T10:00"), url="/t1000"),
        call("tablet", at("03T10:25"), "identify", ANN),
        call("tablet", at("03T10:50"), url="/t1050"),
        call("tablet", at("03T10:55"), customer=BOB, url="/t1055"),
        bought("bob's phone", "03T15:00", BOB, "B1", 70),
        call("her phone", at("04T09:00"), customer=ANN, url=f"/reset?email={ANN}&token=s3cret"),
        call("her phone", at("04T09:01"), "identify", ANN) | traits,
        bought("her phone", "04T09:05", ANN, "A1", 50, email=ANN),
        *(call(f"work{n}", at("04T12:00"), url=url) for n, url in enumerate(MENTIONS)),
        *(call(name, at("04T13:00"), customer=name, url="/namesake") for name in NAMESAKES),
        bought("gil's phone", "04T14:05", "gil@example.com", "G1", 33, gift_to=ANN),
        call("kiosk", at("05T08:00"), url="/guest-looks"),
        bought("kiosk", "05T09:00", None, "K1", 7),
    ]


def awkward_calls():
    """In February. Each page or order that starts with `her` is an erased person's."""

    def order(day, device, customer, order_id, total):
        own = {"timestamp": f"2025-02-{day}T10:00:00Z", "messageId": f"{day} {total}"}
        return bought(device, "01T10:00", customer, order_id, total) | own

    newsletter = {"traits": {"Email": ANN, "name": "Ann Quillfeather"}}
    return [
        call("Ölaf's phone", "2025-02-01T10:00:00Z", customer="Ölaf", url="/her-umlaut"),
        call("her work laptop", "2025-02-01T10:00:00Z", url="/her-newsletter"),
        call("her work laptop", "2025-02-01T10:01:00Z", "identify") | newsletter,
        order("02", "till", "clerk", "till-ann", 1),
        order("03", "till", "clerk", "till-cy", 2),
        order("04", "her phone", ANN, f"{ANN}-7", 11),
        order("05", "ida's tablet", "ida-1", f"{GUEST}-7", 500),
        order("08", "shop's tablet", ANN, "in-a-shared-session", 3),
        call("shop's tablet", "2025-02-08T10:01:00Z", customer="dora", url="/dora"),
        order("06", "ida's tablet", "ida-1", "not-yet-booked", 25),
        *(order("07", "her phone", ANN, "at-one-instant", total) for total in (14, 19, 16)),
    ]


# Event 2 is not device 2, and device 9 is not event 9.
NUMBERED = f"""event_id,event_timestamp,event_type,user_domain_id,user_custom_id,page_url_path,order_id,revenue
2,2025-02-10 10:00:00,pageview,9,{ANN},/her-number,,
3,2025-02-10 11:00:00,purchase,2,,/stranger,numbered-1,40
9,2025-02-10 13:00:00,purchase,20,dora,/dora,numbered-2,70"""


def addresses_in_every_field():
    """Of someone who is never erased."""
    own = "eve@example.com"
    products = [{"product_id": own, "price": 1}]
    order = bought("eve", "06T10:00", None, f"{own}/1", 1, products=products, account=own)
    page = call("eve", at("06T09:59"), url=f"/{own}?gclid={own}", product_id=own)
    page["context"] |= {
        "campaign": dict.fromkeys(("source", "medium", "name", "content"), own),
        "location": {"country": own, "region": own},
        "locale": own,
        "os": {"name": own},
        "device": {"type": own},
    }
    return [page, order, call("eve", at("06T10:01"), f"Wrote to {own} and 用户@例子.中国")]


def shared_device():
    """In the four streams. The visits whose names start with `ida` are hers."""
    ida, joe, batch = "ida-1", "ida1", Batch()
    visits = {
        "ida before she signs in": ("laptop", None, "01 09:00"),
        "ida signed in": ("laptop", ida, "01 12:00"),
        "joe within her session": ("laptop", joe, "01 12:10"),
        "joe before he signs in": ("laptop", "guest", "02 09:00"),
        "joe signed in": ("laptop", joe, "02 12:00"),
        "ida within his session": ("laptop", ida, "02 12:10"),
        "joe still in his session": ("laptop", None, "02 12:20"),
        "joe the last to sign in": ("laptop", joe, "03 09:00"),
        "joe afterwards": ("laptop", None, "04 09:00"),
        "joe on his phone": ("his phone", joe, "01 12:00"),
        "ida on her phone": ("ida's phone", ida.upper(), "01 15:00"),
        "ida there as a guest": ("ida's phone", "guest", "05 15:00"),
        "a guest": ("elsewhere", "guest", "01 12:00"),
        "joe by a correction": ("his phone", ida, "06 12:00"),
    }
    for name, (device, customer, time) in visits.items():
        batch.event(name, name, f"2025-01-{time}:00").geo(name, ip_address="203.0.113.7")
        batch.device(name, device, user_custom_id=customer)
    batch.device("joe by a correction", "his phone", user_custom_id=joe)
    batch.device("joe signed in", "laptop")
    moved = "joe on a click that was hers"
    batch.event(moved, "ida on her phone").browser(moved, "joe on his phone")
    batch.device("joe on his phone", "ida's phone")
    batch.device("joe on his phone", "his phone", user_custom_id=joe)
    batch.browser("ida's renewal", "ida signed in", "2025-01-03 08:50:00", is_server=True)
    batch.event("ida's rejected event", "ida on her phone", "no time")
    # More clicks than fit in a server's query parameter.
    for number in range(4000):
        batch.device(number, "ida's phone", user_custom_id=ida)
    return batch, [*visits, moved, "ida's renewal", "ida's rejected event"]


def one_request_for_two():
    """Anonymous page views, which only the identify calls give to anyone."""
    calls = []
    for day, customer in ((1, "ida-1"), (2, "ida1")):
        calls.append(call("family", f"2025-01-0{day}T10:00:00Z", url=f"/family-{day}"))
        calls.append(call("family", f"2025-01-0{day}T10:01:00Z", "identify", customer))
    return {"batch": calls}


def put(warehouse, file, content):
    file.write_bytes(content.encode() if isinstance(content, str) else as_json_lines(content))
    report = load(warehouse.client, [file])
    assert report.refusals == []
    return str(report)


@pytest.fixture(scope="module")
def shop(module_warehouse, tmp_path_factory):
    warehouse, folder = module_warehouse, tmp_path_factory.mktemp("erasure")
    calls, orders, customers, signed_in = crowd(seed=31)
    batch, visits = shared_device()
    load(warehouse.client, [batch.write(folder)])
    calls += [*anns_calls(), *awkward_calls(), *addresses_in_every_field(), one_request_for_two()]
    put(warehouse, folder / f"{ANN}.jsonl", calls)
    (folder / "numbered.csv").write_text(NUMBERED)
    load(warehouse.client, [folder / "numbered.csv"], mapping=read_mapping("flat"))
    orders += (
        f"\ntill-ann,2025-02-02 10:00,1,0,{ANN},\ntill-cy,2025-02-03 10:00,2,0,cy@example.com,"
    )
    orders += f"\nA1,2025-03-04 09:05,50,0,{ANN},Ann Quillfeather\nB1,2025-03-03 15:00,70,0,{BOB},"
    put(warehouse, folder / "orders.csv", f"{orders}\nK1,2025-03-05 09:00,7,0,{GUEST},")
    (folder / "customers.csv").write_text(f"{customers}\n{ANN},Quillfeather\n{BOB},{ANN}")
    warehouse.run("load", folder / "customers.csv", "--as", "customers")
    spend = "date,source,campaign,spend,account\n2025-03-06,google,for eve@example.com,5,eve@example.com"
    put(warehouse, folder / "spend.csv", spend)
    put(warehouse, folder / "more spend.csv", spend.replace("for eve", "for zed"))
    warehouse.run("build", DBT_LOG_LEVEL_FILE="debug")

    (warehouse.home / "superset").mkdir(exist_ok=True)
    with closing(sqlite3.connect(warehouse.home / "superset/superset.db")) as charts:
        charts.execute("create table slices as select 'my chart' as name")
    warehouse.run("backup", folder / "backup")
    warehouse.client.insert("stg.backups", [[str(folder / "moved")]])
    (warehouse.home / "dbt/logs/older.log").write_text(f"rejected: '{ANN}', '{NAMESAKES[0]}'\n")
    events, money = warehouse.rows(EVENTS), [sorted(warehouse.rows(query)) for query in MONEY]
    customer_ids = "select id, toString(person_id) from dds.known_as where kind = 'customer'"
    people, leaving = dict(warehouse.rows(customer_ids)), range(0, PEOPLE, 4)
    return SimpleNamespace(**locals())


@pytest.fixture(scope="module")
def erased(shop):
    ids = shop.folder / "requests.txt"
    ids.write_text(
        "\r\n".join([*map(address, shop.leaving), "", "nobody", GUEST, "ida-1", "ölaf"]),
        "utf-8-sig",
    )
    logged = {"DBT_LOG_LEVEL_FILE": "debug", "DBT_WRITE_JSON": "true"}
    return shop.warehouse.run("erase", "--user", ANN, "--file", ids, "--yes", code=2, **logged)


def pages(warehouse, month="202503"):
    query = f"select page_url_path from dm.events where toYYYYMM(event_date) = {month}"
    return {page for (page,) in warehouse.rows(query)}


def revenue(warehouse):
    return warehouse.value("select sum(revenue) from dm.revenue_daily where date >= '2025-03-01'")


def test_no_mart_has_an_address_or_a_token(shop):
    marts = shop.warehouse.snapshot("dm")

    leak = re.compile(rb"(@|%40|%2540)(crowd\.)?example|s3cret", re.IGNORECASE)
    assert [name for name, rows in marts.items() if any(map(leak.search, rows))] == []
    assert (
        shop.warehouse.count(
            "dm.events where page_url like '%/unsub?email=[redacted]&token=[redacted]'"
        )
        == 2
    )
    assert shop.warehouse.count("dds.event where position(page_url, 's3cret') > 0") == 5
    assert shop.warehouse.rows("select campaign, spend from dm.ad_spend") == [
        ("for [redacted]", 10)
    ]
    assert (
        shop.warehouse.count("dm.events where event_name = 'Wrote to [redacted] and [redacted]'")
        == 1
    )
    assert revenue(shop.warehouse) == 161


def test_a_person_id_cannot_be_computed_without_the_secret(shop):
    warehouse = shop.warehouse
    secret = "|".join(map(str, warehouse.value("select secret from stg.erasure_secret")))

    assert shop.people[ANN] != str(UUID(md5(f"customer:{ANN}".encode()).hexdigest()))
    assert warehouse.count(f"dm.sessions where person_id = '{shop.people[ANN]}'") == 6
    assert list(traces(warehouse, secret)) == ["`stg`.`erasure_secret`"]
    failing = f"select toUInt8({rule('keyed_hash', 'raw')}::String) from stg.record_raw"
    error = warehouse.run("sql", failing, code=2).stderr
    assert "sipHash128Keyed" in error and not re.search(secret, error)


def test_export_has_all_of_hers_and_nothing_of_others(shop):
    shop.warehouse.run("export", "--user", ANN.upper(), "-o", file := shop.folder / "ann.json")

    tables = json.loads(text := file.read_text())
    assert {row["page_url_path"] for row in tables["dm.events"]} == {
        "/t1000",
        "/reset",
        "/checkout",
        "/her-newsletter",
        "/her-number",
    }
    assert sorted(row["revenue"] for row in tables["dm.orders"]) == ["1", "11", "19", "3", "50"]
    assert len(tables["stg.record_raw"]) == 16 and "Ann Quillfeather" in text
    assert (
        not re.search("bob|gil|t105|unsub|stranger|dora|clerk", text)
        and file.stat().st_mode & 0o077 == 0
    )


def test_an_id_that_is_no_one_person_is_refused(shop):
    run = shop.warehouse.run

    assert "ignored_ids.csv" in run("erase", "--user", "Guest", "--yes", code=2).stderr
    assert "2 customers" in run("erase", "--user", "tablet", "--yes", code=2).stderr
    assert shop.warehouse.count("stg.erasing") == shop.warehouse.count("stg.erased_keys") == 0


def test_nothing_of_them_is_left(shop, erased):
    texts = [
        GUEST,
        "ida-1",
        uid("ida's phone"),
        shop.people[ANN],
        "/t1000",
        "/family-1",
        "/her-",
        "Ölaf",
    ]
    texts += [uid(visit) for visit in shop.visits if visit.startswith("ida")]
    for number in shop.leaving:
        own = address(number)
        texts += [own, quote(own), quote(quote(own)), shop.people[own]]
        texts += [tracked_as(number)] * (tracked_as(number) in shop.people)
    whole = r"((?<![a-z.])|(?<=%3D)|(?<=%253D))({})".format("|".join(map(re.escape, texts)))

    assert traces(shop.warehouse, f"{HERS}|{whole}") == {}
    assert "id nobody," in erased.stderr and "The others are erased" in erased.stderr
    assert f"{shop.folder / 'moved'} could not be told" in erased.stderr
    assert NAMESAKES[0] in (shop.warehouse.home / "dbt/logs/older.log").read_text()
    assert shop.warehouse.count("dq.erasures") == len(shop.leaving) + 4
    # In hex, or the query log would have her address again.
    plain = f"select arrayJoin([sipHash128(unhex('{ANN.encode().hex()}')), sipHash128('ida-1')])"
    assert shop.warehouse.count(f"stg.erased_keys where key in ({plain})") == 0


def test_the_others_events_and_all_money_are_as_before(shop, erased):
    warehouse, gone = shop.warehouse, {shop.people[address(number)] for number in shop.leaving}
    numbers = re.compile(
        "|".join(id_ for id_, person in shop.people.items() if person in gone and "@" not in id_)
    )

    def owner(page, person):
        who = shop.signed_in[page]
        return person if who is None else shop.people[tracked_as(who)]

    others = {
        page: numbers.sub("erased", row)
        for page, person, row in shop.events
        if owner(page, person) not in gone
    }
    now = {page: re.sub(r"erased-\w{12}", "erased", row) for page, _, row in warehouse.rows(EVENTS)}
    assert now == others
    assert len(shop.events) - len(others) > 100
    assert [sorted(warehouse.rows(query)) for query in MONEY] == shop.money


def test_those_on_a_shared_device_keep_theirs(shop, erased):
    warehouse = shop.warehouse
    events = warehouse.rows(
        "select toString(event_id) from dm.events where toMonth(event_date) = 1 and page_url is null"
    )

    assert {event for (event,) in events} == {uid(v) for v in shop.visits if v[:3] != "ida"}
    assert "/family-2" in pages(warehouse, "202501")
    assert pages(warehouse, "202502") == {"/checkout", "/stranger", "/dora"}
    clerk = "select distinct toString(person_id) from dm.sessions where date in ('2025-02-02', '2025-02-03')"
    assert warehouse.rows(clerk) == [(shop.people["clerk"],)]
    cy = warehouse.value("select toString(person_id) from dm.orders where order_id = 'till-cy'")
    assert cy == shop.people["cy@example.com"] != shop.people["clerk"]
    assert {"/t1050", "/t1055", "/u/[redacted]/profile", "/unsub", "/login"} <= pages(warehouse)
    assert not {"/t1000", "/reset", "/guest-looks"} & pages(warehouse)
    linked = (
        "select order_id from dm.orders where match(order_id, '^[A-Z]1$') and date > '2025-01-01'"
    )
    linked += " and person_id is not null"
    assert sorted(warehouse.rows(linked)) == [("B1",), ("G1",)]
    named = warehouse.rows("select id from dds.known_as where kind = 'customer'")
    assert set(NAMESAKES) <= {name for (name,) in named}


def test_the_increment_carried_it(shop, erased):
    log = (shop.warehouse.home / "dbt/logs/dbt.log").read_text()

    outcomes = re.findall(
        r"OK created .*`(?:event_enriched|events|browser_line)` .*(rebuilt|rows changed)", log
    )
    assert outcomes[-2:] == ["rows changed"] * 2 and outcomes.count("rebuilt") <= 3


def test_a_rollback_does_not_bring_her_back(shop, erased):
    shop.warehouse.run("rollback")

    assert traces(shop.warehouse, f"{HERS}|/t1000|{shop.people[ANN]}") == {}
    assert "/t1050" in pages(shop.warehouse) and revenue(shop.warehouse) == 161
    assert (
        shop.warehouse.value("select sum(revenue) from dm.orders where date >= '2025-03-01'") == 161
    )
    shop.warehouse.run("publish")


def test_later_lines_land_unless_they_are_hers(shop, erased):
    warehouse = shop.warehouse
    later = [
        call("her phone", at("10T10:00"), url="/carl-anonymous"),
        call("her phone", at("10T10:02"), customer="carl", url=f"/carl-in?from={ANN}"),
        bought("her phone", "10T10:05", "carl", "C1", 200),
        call("tablet", at("10T11:00"), url="/bob-later"),
        call("her new phone", at("12T10:00"), url="/ann-anonymous"),
        call(
            "her new phone", at("12T10:02"), "Checkout Started", ANN, "/a", order_id="A3", total=9
        ),
        bought("her new phone", "12T10:05", ANN, "A2", 300, name="Ann Quillfeather"),
    ]
    told = put(warehouse, shop.folder / "later.jsonl", later)
    put(warehouse, shop.folder / "again.jsonl", [*later[::-1], *anns_calls()[::-1]])
    streams = Batch().event("his", "his").device("his", "laptop", user_custom_id="ida1")
    streams.event("hers", "hers").device("hers", "laptop", user_custom_id="ida-1").geo("hers")
    load(warehouse.client, [streams.write(shop.folder)])
    booked = "order_id,ordered_at,amount,customer_id\nnot-yet-booked,2025-02-06 10:00,25,quillfeather@example.com"
    put(warehouse, shop.folder / "later.csv", booked)
    remap(warehouse.client, read_mapping("segment"), "segment")
    warehouse.run("build")

    assert "Landed 4 records" in told and "3 kept out, 1 landed redacted" in told
    assert {"/carl-anonymous", "/carl-in", "/bob-later"} <= pages(warehouse)
    assert "/family-2" in pages(warehouse, "202501")
    new = "select order_id, person_id is not null from dm.orders where date >= '2025-03-10' order by 1"
    assert warehouse.rows(new) == [("A2", 0), ("C1", 1)] and revenue(warehouse) == 661
    assert warehouse.count(f"dm.events where event_id = '{uid('his')}'") == 1
    theirs = re.compile(f"(?i){HERS}|/ann-anonymous|/t1000|{uid('hers')}".encode())
    tables = warehouse.snapshot("stg", "ods", "dds", "dm")
    assert [name for name, rows in tables.items() if any(map(theirs.search, rows))] == []


def test_a_restore_leaves_them_out_and_brings_superset_back(shop, erased):
    warehouse, superset = shop.warehouse.reset(), shop.warehouse.home / "superset/superset.db"
    superset.unlink()

    assert "left out: 14" in warehouse.run("restore", shop.folder / "backup").stderr

    theirs = re.compile(f"(?i){HERS}|{shop.people[ANN]}|ida-1|{GUEST}".encode())
    tables = warehouse.snapshot("stg", "dq", "dm", "dm_releases")
    assert [name for name, rows in tables.items() if any(map(theirs.search, rows))] == []
    assert "/t1050" in pages(warehouse) and "/t1000" not in pages(warehouse)
    assert "3 kept out" in put(warehouse, shop.folder / "a.jsonl", anns_calls()[5:8])
    with closing(sqlite3.connect(superset)) as charts:
        assert charts.execute("select name from slices").fetchall() == [("my chart",)]
    superset.unlink()
    warehouse.run("build")
    assert [sorted(warehouse.rows(query)) for query in MONEY] == shop.money
