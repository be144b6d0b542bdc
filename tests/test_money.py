import json
import random
import re
import shlex
from decimal import Decimal

import pytest

from clickgate.load.loader import load
from clickgate.mapping.reading import read_mapping, table_mapping
from tests.support.oracle_money import Shop
from tests.support.random_shop import RandomShop
from tests.support.warehouse import LAYERS, ROOT
from tests.test_incremental import assert_equal_to_a_full_rebuild

# Files come in any order, so a rate may be long in coming.
BY_KEY = (
    "{reporting_currency: EUR, max_rate_age_days: 99, mart_traits: [plan], "
    "slice_rows: 700, small_table_rows: 0}"
)


@pytest.mark.parametrize("seed", [1])
def test_a_shop_in_any_order_gives_the_full_result_and_the_oracles(warehouse, tmp_path, seed):
    dice, shop = random.Random(seed), RandomShop(seed, tmp_path / "books")
    calls = dice.sample(shop.calls, len(shop.calls))
    files = sorted(shop.folder.glob("*/*.csv"))
    dice.shuffle(files)
    files.sort(key=lambda file: file.name != "first.csv")

    for number in range(3):
        # The last build has tables alone, so that no event's change covers for theirs.
        some = shop.write_calls(tmp_path / f"calls{number}.jsonl", calls[number::2] * (number < 2))
        load(warehouse.client, [some], read_mapping("segment"))
        for file in files[number::3]:
            assert not load(warehouse.client, [file], table_mapping(file.parent.name)).refusals
        built = warehouse.run("build", "--verbose", "--vars", BY_KEY)
        assert ("rebuilt" in built.stderr) == (number == 0)

    oracle = Shop(shop.calls, shop.folder, "EUR")
    assert oracle.ties and any(len(order.refunds) > 1 for order in oracle.orders)
    oracle.assert_is_in(warehouse)
    oracle.assert_conversions_are_in(warehouse)
    oracle.assert_plans_are_in(warehouse)
    assert_equal_to_a_full_rebuild(warehouse, BY_KEY)


def call(device, at, kind="page", customer=None, url="/", **more):
    own = (
        {"type": kind}
        if kind in ("page", "identify", "alias")
        else {"type": "track", "event": kind}
    )
    page = {"context": {"page": {"url": f"https://shop.example{url}"}, "ip": more.pop("ip", None)}}
    ids = {"anonymousId": device, "userId": customer, "timestamp": f"2025-03-{at}:00Z"}
    return own | ids | (page if url else {"channel": "server"}) | more


def order(order_id, total, currency="EUR", **more):
    return {"properties": {"order_id": order_id, "total": total, "currency": currency} | more}


AD = "/?utm_source=google&utm_medium=cpc&utm_campaign=spring"
MUGS = [{"product_id": "mug", "price": 50, "quantity": 2}]
CALLS = [
    call("anns phone", "01T10:00", url=AD, ip="192.0.2.7"),
    call(None, "01T10:05", "alias", "Ann", previousId="anns phone"),
    call("laptop", "02T10:00", ip="2001:db8::1"),
    call(
        "laptop", "02T10:01", "identify", "ann", traits={"Plan": "basic", "email": "ann@x.example"}
    ),
    call("laptop", "02T10:02", "Order Completed", "ann", **order("A", 100, products=MUGS)),
    call("laptop", "03T10:00", "Order Completed", "ann", **order("A", 100, products=MUGS)),
    call("laptop", "03T12:00", "Order Completed", "ann", properties={"total": 7}),
    call(None, "04T10:00", "Order Refunded", "ann", None, **order("A", 30)),
    call(None, "05T10:00", "Order Refunded", "ann", None, properties={"order_id": "A"}),
    call("laptop", "06T10:00", customer="bob", ip="198.51.100.1"),
    call("laptop", "06T10:01", "Order Completed", "bob", **order("B", 200, "USD")),
    call(None, "06T11:00", "Signed Up", "guest", ip="203.0.113.1"),
    call(None, "06T11:00", customer="Guest", ip="203.0.113.2"),
]
ORDERS = """order_id,customer_id,ordered_at,amount,currency,name
B,bob,2025-03-06 10:01:00,210,USD,Bob
C,ann,2025-03-03 15:00:00,40,EUR,Ann Secret
D,cy,2025-03-03,"$1.000,00",,Cy
"""
MONEY = "select sum(orders), sum(revenue), sum(refunds) from dm.revenue_daily"


def test_checks_explain_and_erasure_on_a_shop_that_is_known_by_hand(
    warehouse, project_copy, tmp_path, monkeypatch
):
    def put(name, text, *options):
        (tmp_path / name).write_text(text)
        return warehouse.run("load", tmp_path / name, *options)

    monkeypatch.setitem(warehouse.environment, "CLICKGATE_PROJECT", str(project_copy))
    (project_copy / "seeds/goals.csv").write_text(
        "goal,match_on,pattern,is_conversion\nsale,event_type,purchase,\nnews,event_type,Signed Up,false\n"
    )
    put("calls.jsonl", "\n".join(map(json.dumps, CALLS)), "--mapping", "segment")
    put("geo.csv", "network,country\n192.0.2.0/24,BE\n2001:db8::/32,PT\n", "--as", "geoip")
    assert "Amounts in EUR, USD cannot be added up" in warehouse.run("build", code=1).stdout
    put("first rate.csv", "date,currency,rate\n2025-01-01,USD,1\n")
    warehouse.run("build", "--vars", "{reporting_currency: EUR, max_rate_age_days: 99}")
    assert warehouse.rows(MONEY) == [(3, 307, 100)]
    assert warehouse.rows(
        "select goal, is_conversion, count() from dm.goal_conversions group by all order by 1"
    ) == [
        ("news", False, 1),
        ("sale", True, 3),
    ]
    assert warehouse.rows(
        "select count(), sum(is_converted), uniq(person_id) from dm.sessions"
    ) == [(7, 3, 4)]
    placed = "select geo_country from dm.sessions where geo_country is not null order by started_at"
    assert warehouse.rows(placed) == [("BE",), ("PT",)]

    config = project_copy / "dbt_project/dbt_project.yml"
    edits = {
        'currency: ""': "currency: eur",
        "traits: []": "traits: [plan]",
        "person: 20": "person: 1",
    }
    for before, after in edits.items():
        config.write_text(config.read_text().replace(before, after))
    put("orders.csv", ORDERS.replace(",40,", ",lots,"), "--as", "orders")
    put(
        "customers.csv",
        "customer_id,plan\nann,gold\nbob,\n",
        "--as",
        "customers",
        "--date",
        "2025-03-03",
    )
    spend = "date,source,campaign,spend\n2025-03-01,Google,Spring,20\n2025-03-01,bing,winter,5\n"
    put("spend.csv", spend, "--as", "ad_spend")
    red = warehouse.run("build", code=1).stdout
    assert "RED rejected_rows: 1 failing row" in red and "amount_unreadable" in red
    put("orders.csv", ORDERS, "--as", "orders")
    put(
        "odd.csv",
        "order_id,customer_id,ordered_at,amount,status\n" + "E,bob,2025-03-03,0,offen\n",
        "--as",
        "orders",
    )
    red = warehouse.run("build", code=1).stdout
    assert "RED unconverted_revenue: 2 failing rows" in red and "currency=USD" in red
    assert 'have the status "offen"' in red
    warehouse.run("dq", "accept", "unknown_statuses", "--reason", "invoiced")
    assert warehouse.rows(MONEY) == [(3, 307, 100)]

    put("rates.csv", "date,currency,rate\n2025-03-01,USD,0.5\n", "--as", "exchange_rates")
    warned = warehouse.run("build").stderr
    totals = [(6, 100 + 7 + 105 + 40 + 500, 100)]
    assert warehouse.rows(MONEY) == totals
    for warning in (
        "Tracking missed 3 of the 4 orders",
        "Order B is tracked at 200 USD, and is 210 USD",
        "of 2025-03-03 is tracked, but not in the order system",
        "The customer of order D",
        "No session has bing / winter",
        "One customer id is on 2 devices",
    ):
        assert warning in warned
    assert "Order A of" not in warned
    plans = "select order_id, traits['plan'] from dm.orders where order_id in ('A', 'B', 'C') order by 1"
    assert warehouse.rows(plans) == [("A", "basic"), ("B", ""), ("C", "gold")]
    spring = "select revenue, spend from dm.campaign_performance where campaign = 'spring'"
    spring += " and model = 'first_touch'"
    assert [sum(column) for column in zip(*warehouse.rows(spring), strict=True)] == [147, 20]

    told = warehouse.run("explain", "--order", "A").stdout
    assert re.search(
        r"A +first_touch .* Paid Search +google +spring +100% +100.* category=search", told
    )
    assert told.count(" 50% ") == 4 and "customer ann" in told.lower()
    told = warehouse.run("explain", "--user", "laptop").stdout
    assert "customer ann" in told.lower() and "customer bob" in told
    assert "no session of its person" in warehouse.run("explain", "--user", "CY").stdout
    assert "no order Z'" in warehouse.run("explain", "--order", "Z'", code=2).stderr

    hers = warehouse.value("select toString(person_id) from dm.orders where order_id = 'A'")
    mugs = warehouse.rows("select * from dm.products_daily")
    warehouse.run("erase", "--user", "ann", "--yes")
    put("again.csv", ORDERS + "F,Ann,2025-03-07,1,EUR,Ann Secret\n", "--as", "orders")
    put("more.csv", "customer_id,plan\nann,secret\n", "--as", "customers")
    traces = re.compile(rf"(?i)\bann\b|secret|{hers}".encode())
    assert not [
        table
        for table, rows in warehouse.snapshot(*LAYERS).items()
        if not re.search("maintained_list|redacted_parameters", table)
        and any(map(traces.search, rows))
    ]
    assert (
        warehouse.rows(MONEY) == totals
        and warehouse.rows("select * from dm.products_daily") == mugs
    )
    linked = "select order_id, session_id is not null from dm.orders where person_id is not null order by 1"
    assert warehouse.rows(linked) == [("B", 1), ("D", 0), ("E", 0)]

    warehouse.client.command("insert into dm_draft.attribution select * from dm_draft.attribution")
    assert (
        "attribution_adds_up"
        in warehouse.run("dbt", "test", "-s", "attribution_adds_up", code=1).stdout
    )
    warehouse.run("build", "--full-refresh")
    assert warehouse.rows(MONEY) == [(7, totals[0][1] + 1, 100)]


def test_the_manual_takes_a_shop_from_its_exports_to_return_on_spend(
    warehouse, tmp_path, monkeypatch
):
    """A block that follows a file's name is that file, and one after a command is what it prints."""
    page = (ROOT / "docs/return-on-spend.md").read_text()
    monkeypatch.chdir(tmp_path)
    printed, compared = "", 0
    for name, language, body in re.findall(r"(?s)(?:`([\w./-]+)`:\n\n)?```(\w+)\n(.*?)```", page):
        if name.endswith("dbt_project.yml"):
            text = (tmp_path / "shop" / name).read_text()
            for key, value in re.findall(r"  (\w+): (.*)", body):
                text = re.sub(rf"{key}: .*", f"{key}: {value}", text)
            (tmp_path / "shop" / name).write_text(text)
        elif name:
            (tmp_path / "shop" / name).parent.mkdir(exist_ok=True)
            (tmp_path / "shop" / name).write_text(body)
        elif language == "sh":
            for command, *words in map(shlex.split, re.split(r"\n(?=\w)", body.strip())):
                if command == "cd":
                    monkeypatch.chdir(words[0])
                else:
                    printed = warehouse.run(*words).stdout
        else:
            assert set(body.splitlines()) <= set(printed.splitlines()), printed
            compared += 1

    assert compared >= 2
    assert warehouse.rows(MONEY) == [(3, Decimal("1464.5"), 30)]
