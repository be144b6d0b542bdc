"""Orders, refunds and spend: right, or stopped. One warehouse, which the tests take further in order."""

import pytest

from tests.support import vendors
from tests.support.cases import TOTALS, Case, bought, call, from_ad, load_cases
from tests.support.records import as_json_lines

VARS = ("--vars", "{reporting_currency: EUR}")
ORDERS = "order_id,ordered_at,amount"
SPEND = "date,source,campaign,spend"
IDS = ",Account name,Customer ID,Ad group,Ad group ID"
RATES = {"rates.csv": vendors.ECB}
REFUNDS = """select toDayOfMonth(date), refunds from dm.revenue_daily
    where refunds != 0 and in_month(date) order by 1"""
SPENT = "select sum(spend) from dm.ad_spend where in_month(date)"
CREDITED = (
    "select campaign, sum(revenue), sum(spend) from dm.campaign_performance "
    "where model = 'first_touch' and in_month(date) group by source, campaign order by 1"
)
PEOPLE = "select sessions, orders from dm.people where in_month(first_seen_at) order by all"
PEN_AND_BAG = [
    {"product_id": "pen", "price": 10, "quantity": 2},
    {"product_id": "bag", "price": 180},
]


def orders(columns, *rows, name="orders.csv", **options):
    return {name: "\n".join([ORDERS + columns, *rows])} | options


def spend(columns, *rows, name="spend.csv", **options):
    return {name: "\n".join([SPEND + columns, *rows])} | options


def google(columns, *rows, name="report.csv"):
    return {name: "\n".join([f"Day,Campaign,Currency code,Cost{columns}", *rows])}


def calls(*records, **options):
    return {"calls.jsonl": list(records)} | options


def refund(at, order_id, **properties):
    return call("a", at, "Order Refunded", url=None, order_id=order_id, **properties)


def item(product, price):
    return {"products": [{"product_id": product, "price": price}]}


RIGHT = {
    "shopify": Case(
        [
            {"orders.csv": vendors.SHOPIFY} | RATES,
            calls(
                bought("a", "03T10:05", "1001", 1250),
                bought("b", "04T10:05", "5550000000002.0", 24),
            ),
        ],
        "#1001 true 1264.5 0 9.5 5 ['Pen','mug']; #1002 true 24 0 0 0 ['cap']; #1004 false 40 20 0 0 ['mug']",
        "select order_id, is_tracked, revenue, refunded, tax, shipping, products.product_id "
        "from dm.orders where in_month(date) order by 1",
    ),
    "woocommerce": Case([{"orders.csv": vendors.WOOCOMMERCE}], "2 101 60"),
    "stripe": Case([{"payments.csv": vendors.STRIPE} | RATES], "2 1069.99 50"),
    "stripe's API, in cents": Case(
        [{"charges.json": vendors.stripe_list(1586340000)} | RATES], "2 69.99 5"
    ),
    "an unpaid order is paid, and its old export comes last": Case(
        [
            {"new.csv": vendors.WOOCOMMERCE.replace("80", "90").replace("pending", "completed")},
            {"old.csv": vendors.WOOCOMMERCE.replace("80", "90")},
        ],
        "3 136 60",
    ),
    "stripe, captured in part under either API": Case(
        [{"charges.jsonl": [vendors.captured_in_part(*own) for own in (("a", 500), ("b", 4000))]}],
        "2 120 5",
        TOTALS.replace("in_month(date)", "date = '2010-01-01'"),
    ),
    "stripe's API dates a refund": Case(
        [{"charges.jsonl": [vendors.refunded_on_the_tenth()]}],
        "2011-01-10 5",
        "select date, refunds from dm.revenue_daily where toYear(date) = 2011 and refunds != 0",
    ),
    "woocommerce's subscriptions and drafts are no orders": Case(
        [{"wc_orders.csv": vendors.WC_ORDERS}], "1 30 0"
    ),
    "an order is edited, and met by its global id": Case(
        [
            orders(",alternate_id,customer_id", "@@,@@-03 10:00,30,77@@,an@x.example"),
            orders(",alternate_id,customer_id", "@@,@@-03 10:00,45,77@@,ann@x.example")
            | calls(bought("a", "03T10:00", "gid://shopify/Order/77@@", 30)),
        ],
        "1 45 0",
    ),
    "an export with no date does not speak for the time after its last order": Case(
        [
            orders(",refunded_amount", "a@@,@@-03,70,0", "b@@,@@-03,70,0", "c@@,@@-08,9,0")
            | calls(refund("05T10:00", "a@@", total=4), refund("20T10:00", "b@@", total=15))
        ],
        "20 15",
        REFUNDS,
    ),
    "events give their days to the books' refunds": Case(
        [
            orders(",refunded_amount", "a@@,@@-03,70,25", "b@@,@@-03,70,70")
            | calls(
                *(refund(f"{day}T10:00", "a@@", total=day) for day in (10, 15)),
                refund("20T10:00", "b@@"),
            )
        ],
        "10 10; 15 15; 20 70",
        REFUNDS,
    ),
    "two products of one price are given back on one day": Case(
        [
            calls(
                bought("a", "03T10:00", "@@", 90),
                *(refund("04T10:00", "@@", total=20, **item(own, 20)) for own in "xy"),
                refund("04T10:01", "@@", total=20),
            )
        ],
        "1 90 40",
    ),
    "a refund takes its prices and currency from its order": Case(
        [
            RATES
            | calls(
                bought("a", "03T10:00", "p@@", 200, currency="USD", products=PEN_AND_BAG),
                refund("04T10:00", "#P@@", products=[{"product_id": "pen", "quantity": 1}]),
                refund("05T10:00", "p@@", revenue=50),
            )
        ],
        "4 8; 5 40",
        REFUNDS,
    ),
    "a refund never exceeds its order": Case(
        [
            calls(
                bought("a", "03T10:00", "@@", 25),
                refund("04T10:00", "@@", total=20),
                refund("05T10:00", "@@", total=9),
            )
        ],
        "4 20; 5 5",
        REFUNDS,
    ),
    "nor in another currency": Case(
        [
            RATES
            | calls(
                bought("a", "03T10:00", "@@", 25),
                refund("04T10:00", "@@", total=40, currency="USD"),
            )
        ],
        "1 25 25",
    ),
    "negative revenue is a refund": Case(
        [
            calls(
                bought("a", "03T10:00", "@@", 50),
                bought("a", "05T10:00", None, -19.989999999999998),
            )
        ],
        "1 50 19.99",
    ),
    "each rise is a refund, in any order": Case(
        [
            orders(",refunded_amount,refunded_at", "@@,@@-03,100,50,@@-12"),
            orders(",refunded_amount,refunded_at", "@@,@@-03,100,30,@@-05"),
            orders(",refunded_amount", "@@,@@-03,100,"),
        ],
        "5 30; 12 20",
        REFUNDS,
    ),
    "a later version corrects a refund": Case(
        [orders(",refunded_amount,updated_at", "@@,@@-03,100,30,@@-05", "@@,@@-03,100,3,@@-06")],
        "5 3",
        REFUNDS,
    ),
    "a refund with no day gets that of its export, or of its event": Case(
        [
            orders(",refunded_amount", "a@@,@@-03,100,", day="04"),
            orders(",refunded_amount", "a@@,@@-03,100,30", "b@@,@@-03,50,5", day="09"),
            calls(refund("07T10:00", "b@@", total=5), refund("20T10:00", "b@@", total=7)),
        ],
        "7 5; 9 30; 20 7",
        REFUNDS,
    ),
    "a row below zero is a refund, once": Case(
        [
            orders("", "@@,@@-03,120", "@@,@@-07,-45"),
            orders(",refunded_amount", "@@,@@-07,-45,", "@@,@@-03,120,55", "@@,@@-08,-10,"),
        ],
        "7 45; 8 10",
        REFUNDS,
    ),
    "a cancellation stays": Case(
        [
            orders(",status,refunded_amount", "a@@,@@-03,80,cancelled,80", "b@@,@@-03,7,paid,1"),
            orders(",status", "a@@,@@-03,80,paid", "c@@,@@-03,20,paid"),
            calls(call("a", "04T10:00", "Order Cancelled", order_id="b@@")),
        ],
        "1 20 0",
    ),
    "unless a later version undoes it": Case(
        [orders(",status,updated_at", "@@,@@-03,80,paid,@@-05", "@@,@@-03,80,cancelled,@@-04")],
        "1 80 0",
    ),
    "items add up, less a discount and a cancelled one": Case(
        [
            orders(
                ",sku,status",
                *("a@@,@@-03,18,mug,paid", "a@@,@@-03,4,pen,paid", "a@@,@@-03,-2,SAVE,paid"),
                *("a@@,@@-03,9,bag,cancelled", "b@@,@@-03,5,cap,paid", "b@@,@@-03,5,hat,paid"),
            )
        ],
        "2 30 0",
    ),
    "items that each have the order's amount": Case(
        [orders(",sku", "a@@,@@-03,22,mug", "a@@,@@-03,22,pen", "b@@,@@-03,5,cap")], "2 27 0"
    ),
    "items in the parts of an export": Case(
        [
            orders(",sku", "@@,@@-03,18,mug", name="0.csv")
            | orders(",sku", "@@,@@-03,4,pen", name="1.csv")
        ],
        "1 22 0",
    ),
    "an event for each product": Case(
        [
            calls(
                *(
                    bought("a", f"03T10:0{n}", "a@@", 10, **item(name, 10))
                    for n, name in enumerate("xyx")
                ),
                *(bought("b", "03T11:00", "b@@", n, product_id=n) for n in (1, 2)),
                *(bought("c", "03T12:00", "c@@", 100, **item(n, n)) for n in (40, 60)),
            )
        ],
        "3 123 0",
    ),
    "a placeholder is no id": Case(
        [calls(*(bought(n, "03T10:00", "undefined", n) for n in (10, 20)))], "2 30 0"
    ),
    "two shops, one of them loaded before it had a name": Case(
        [
            orders("", "@@,@@-03 10:00:00,80"),
            orders("", "@@,@@-03 10:00:00,80", account="de"),
            orders("", "@@,@@-06 10:00:00,55", account="fr"),
            calls(call("a", "06T09:55", url=from_ad("fr")), bought("a", "06T10:00", "@@", 55)),
        ],
        "de (not set) 80; fr fr 55",
        "select account, campaign, revenue from dm.credits "
        "where in_month(date) and model = 'linear' and order_id != '' order by 1",
    ),
    "two shops' events": Case(
        [
            calls(bought(n, "03T10:00", "@@", 80 + n), account=name)
            for n, name in enumerate(("de", "fr"))
        ],
        "2 161 0",
    ),
    "an order names its guest": Case(
        [
            calls(call("a", "01T10:00", url=from_ad("guest")), bought("a", "03T10:00", "a@@", 40)),
            orders(
                ",customer_id", "a@@,@@-03 10:00:00,40,g@example.com", "b@@,@@-12,25,g@example.com"
            ),
        ],
        "guest 65 0",
        CREDITED,
    ),
    "a customer has two ids": Case(
        [
            calls(
                call("a", "03T09:59", "identify", "7"),
                bought("a", "03T10:00", "a@@", 40),
                bought("b", "05T10:00", "b@@", 9, "7"),
            ),
            orders(
                ",customer_id",
                *(
                    f"{n}@@,@@-0{day} 10:00:00,{day},t@example.com"
                    for n, day in zip("abc", "358", strict=True)
                ),
            ),
        ],
        "2 3",
        PEOPLE,
    ),
    "a clerk is none of the customers, and the till's session is a touch": Case(
        [
            calls(
                call("till", "02T09:00", customer="clerk", url=from_ad("earlier")),
                call("till", "03T09:59", customer="clerk", url=from_ad("till")),
                *(bought("till", f"03T10:0{n}", f"{n}@@", 10 + n, "clerk") for n in (1, 2)),
            ),
            orders(
                ",customer_id",
                *(f"{n}@@,@@-03 10:0{n}:00,{10 + n},k{n}@example.com" for n in (1, 2)),
            ),
        ],
        "till 23 0",
        CREDITED,
    ),
    "google ads": Case(
        [{"report.csv": vendors.GOOGLE_ADS} | RATES],
        "google 1200 1000 50000",
        "select any(source), sum(spend), sum(clicks), sum(impressions) from dm.ad_spend where in_month(date)",
    ),
    "meta, whose links say fb and ig": Case(
        [
            {"report.csv": vendors.META_ADS} | RATES,
            calls(
                *(call(n, "03T10:00", url=from_ad("retarget", n)) for n in ("fb", "ig")),
                *(bought(n, "03T10:05", f"{n}@@", 100) for n in ("fb", "ig")),
            ),
        ],
        "retarget 200 80.4",
        CREDITED,
    ),
    "a renamed campaign, by either name or its id": Case(
        [
            spend(
                ",campaign_id",
                "@@-03,google,Easter Sale,200,222",
                "@@-04,google,Easter Sale,100,222",
            ),
            spend(",campaign_id", "@@-03,google,Easter,200,222"),
            calls(
                *(call(n, "03T10:00", url=from_ad(n)) for n in ("easter", "222", "Easter+Sale")),
                *(bought(n, "03T10:05", f"{n}@@", 100) for n in ("easter", "222", "Easter+Sale")),
            ),
        ],
        "Easter Sale 300 300",
        CREDITED,
    ),
    "a former name is free again": Case(
        [calls(call("a", "25T10:00", url=from_ad("easter")), bought("a", "25T10:05", "@@", 5))],
        "easter 5 0",
        CREDITED,
    ),
    "two ad accounts": Case(
        [
            spend("", "@@-03,google,Brand,70", account="de"),
            spend(",account", "@@-03,google,Brand,30,fr"),
        ],
        "100",
        SPENT,
    ),
    "parts add up, a copy counts once, and a later load replaces them": Case(
        [
            spend(",ad_group", "@@-03,google,A,70,red", "@@-04,google,A,900,red", name="0.csv")
            | spend(
                ",ad_group",
                *["@@-03,google,A,30,blue"] * 2,
                "@@-04,google,A,900,blue",
                name="1.csv",
            ),
            spend("", "@@-04,google,A,5"),
        ],
        "105",
        SPENT,
    ),
    "of overlapping downloads, the one that reaches further": Case(
        [
            spend(
                ",status,ctr",
                "@@-03,google,A,10,on,2%",
                "@@-04,google,A,20,on,3%",
                name="a (1).csv",
            )
            | spend(
                ",status,ctr", "@@-02,google,A,1,off,1%", "@@-03,google,A,4,off,1%", name="a.csv"
            )
        ],
        "31",
        SPENT,
    ),
    "a report by campaign and one by ad group": Case(
        [
            spend("", "@@-03,google,A,10", name="a.csv")
            | spend(",ad_group", "@@-03,google,A,4,x", "@@-03,google,A,6,y")
        ],
        "10",
        SPENT,
    ),
    "rows with versions and currencies of their own": Case(
        [
            RATES
            | spend(
                ",ad_group,currency,updated_at",
                *(
                    "@@-03,google,A,70,red,EUR,@@-04 03:00:01",
                    "@@-03,google,A,1600,blue,JPY,@@-04 03:00:02",
                ),
                "@@-03,google,A,60,red,EUR,@@-03 12:00:00",
            )
        ],
        "80",
        SPENT,
    ),
    "an ad group and an account are known by their ids": Case(
        [
            google(IDS, "@@-03,A,EUR,15,Shop,111-222-3333,Old,9", name="a.csv")
            | google(IDS, *(f"@@-0{day},A,EUR,40,Shop AG,111-222-3333,New,9" for day in (3, 4))),
            google(IDS, "@@-03,A,EUR,7,Shop AG,444-555-6666,New,9"),
        ],
        "87",
        SPENT,
    ),
    "a campaign whose name starts like a total": Case(
        [spend("", "@@-03,google,Total: Protein,30", "@@-03,google,Bars,30")], "60", SPENT
    ),
}


def twice(shift_h, extra):
    """Three orders under other ids in the tracker than in the books."""
    return [
        calls(*(bought(n, f"0{n}T10:00", f"cart{n}@@", 20 * n) for n in (3, 4, 5))),
        orders(
            "",
            *(f"inv{n}@@,@@-0{n} {10 + shift_h}:00:00,{20 * n + extra}" for n in (3, 4, 5)),
            "z@@,@@-28,1",
        ),
    ]


def red(gate, *loads_and_message):
    *loads, message = loads_and_message
    own = f"position(row_key || message, '@@') and position(message, '{message}')"
    return Case(loads, "1", f"select count() > 0 from dq.{gate} where {own}")


STOPPED = {
    "two shops' rows": red(
        "conflicting_orders", orders("", "@@,@@-03,80"), orders("", "@@,@@-06,55"), "with --account"
    ),
    "two shops' guests": red(
        "conflicting_orders",
        orders(",alternate_id", "@@,@@-03,29,1@@"),
        orders(",alternate_id", "@@,@@-09,29,2@@"),
        "with --account",
    ),
    "two shops' events": red(
        "conflicting_orders",
        calls(*(bought(n, "03T10:00", "@@", n) for n in (8, 5))),
        "different buyers",
    ),
    "a refund that fits two shops": red(
        "conflicting_orders",
        orders(",account", "@@,@@-03,80,de", "@@,@@-06,55,fr"),
        calls(refund("09T10:00", "@@", total=5)),
        "fits several orders",
    ),
    "other ids": red("conflicting_orders", *twice(0, 0), "looks like inv4"),
    "other ids, clocks and amounts": red("conflicting_orders", *twice(2, 3), "Set order_id"),
    "a shop and its payments": red(
        "conflicting_orders",
        {"a.csv": vendors.STRIPE.replace("ch_", "@@").replace("jpy", "eur")}
        | orders("", "s@@,@@-03 10:00:02,1019.99"),
        "two systems",
    ),
    "rows that differ": red(
        "conflicting_orders", orders("", "@@,@@-03,8", "@@,@@-03,5"), "different amounts"
    ),
    "an item twice": red(
        "conflicting_orders",
        orders(",sku", *["@@,@@-03,8,a"] * 2, "@@,@@-03,5,b"),
        "same item twice",
    ),
    "items in two loads": red(
        "conflicting_orders",
        orders(",sku", "@@,@@-03,8,a"),
        orders(",sku", "@@,@@-03,5,b"),
        "other items",
    ),
    "an export with no date, and then one with": red(
        "conflicting_orders",
        orders("", "@@,@@-03,8"),
        orders("", "@@,@@-03,9", day="20"),
        "with its --date",
    ),
    "a refund of an unknown product": red(
        "conflicting_orders",
        calls(bought("a", "03T10:00", "@@", 20), refund("04T10:00", "@@", products=[{"sku": "x"}])),
        "price is not known",
    ),
    "an unknown status": red(
        "unknown_statuses", orders(",status", "@@,@@-03,8,storniert"), "storniert"
    ),
    "millionths": red("implausible_amounts", orders("", "@@,@@-03,4990000"), "comes to 4990000"),
    "an inverted rate": red(
        "implausible_amounts",
        orders(",currency", "@@,@@-03,9000,JPY")
        | {"rates.csv": "date,currency,rate\n@@-03,JPY,160"},
        "from JPY at the rate 160",
    ),
    "an old rate": Case(
        [
            orders(",currency", "@@,@@-28,9,TRY")
            | {"rates.csv": "date,currency,rate\n2021-01-01,TRY,0.1"}
        ],
        "TRY",
        "select currency from dq.unconverted_revenue where in_month(date)",
    ),
    "downloads that differ": red(
        "conflicting_spend",
        spend("", "@@-03,g,A,4", name="a.csv") | spend("", "@@-03,g,A,5"),
        "differ on",
    ),
    "a rename with no id": red(
        "conflicting_spend", spend("", "@@-03,g,Old,4.37"), spend("", "@@-03,g,New,4.37"), "renamed"
    ),
    "a renamed ad group with no id": red(
        "conflicting_spend",
        google(",Ad group", "@@-03,A,EUR,15,Old", name="a.csv")
        | google(",Ad group", "@@-03,A,EUR,40,New", "@@-04,A,EUR,9,New"),
        "reaches further lacks",
    ),
    "a campaign that is renamed in the middle of a day": red(
        "conflicting_spend",
        google("", "@@-03,Old,EUR,15"),
        google("", "@@-03,New,EUR,40", "@@-04,New,EUR,9"),
        "reaches further lacks",
    ),
    "a renamed account": red(
        "conflicting_spend",
        google(",Account,Campaign ID", "@@-03,A,EUR,15,Shop,5@@"),
        google(",Account,Campaign ID", "@@-03,A,EUR,40,Shop AG,5@@"),
        "Shop and Shop AG",
    ),
    "two accounts' currencies": red(
        "conflicting_spend",
        google("", "@@-03,A,GBP,15"),
        google("", "@@-03,A,EUR,40"),
        "two currencies",
    ),
    "keywords that have a part of the spend": red(
        "conflicting_spend",
        google("", "@@-03,A,EUR,100"),
        google(",Keyword", "@@-03,A,EUR,60,mug"),
        "less spend in its parts",
    ),
    "spend with an account and without": red(
        "conflicting_spend",
        spend("", "@@-03,g,A,4"),
        spend(",account", "@@-03,g,A,5,de"),
        "and without",
    ),
}


@pytest.fixture(scope="module")
def shop(module_warehouse, tmp_path_factory):
    load_cases(module_warehouse, tmp_path_factory.mktemp("right"), RIGHT.values(), 2020)
    module_warehouse.run("build", *VARS)
    return module_warehouse


@pytest.mark.any_server
@pytest.mark.parametrize("name", RIGHT)
def test_the_figure_is_right(shop, name):
    assert RIGHT[name].answer(shop) == RIGHT[name].right


def test_reconcile_leads_from_each_file_to_the_marts(shop):
    month = RIGHT["shopify"].month
    told = shop.run("reconcile", "--from", f"{month}-01", "--to", f"{month}-28").stdout
    lines = [
        " ".join(line.split()).replace(line.split()[1], line.split()[1].rpartition("/")[2])
        for line in told.splitlines()
    ]

    assert lines[1:] == [
        *(
            "revenue orders.csv in the file EUR 1,403.50",
            "revenue orders.csv in the file USD 30.00",
        ),
        "revenue orders.csv cancelled EUR -99.00",
        *("revenue orders.csv converted USD -30.00", "revenue orders.csv converted EUR 24.00"),
        "revenue orders.csv counted EUR 1,328.50",
        *("revenue (events) in the file EUR 1,274.00", "revenue (events) replaced EUR -1,274.00"),
        *("revenue (all) counted 1,328.50", "revenue dm.revenue_daily published 1,328.50"),
        *("refunds orders.csv in the file EUR 119.00", "refunds orders.csv cancelled EUR -99.00"),
        "refunds orders.csv counted EUR 20.00",
        *("refunds (all) counted 20.00", "refunds dm.revenue_daily published 20.00"),
        *("spend (all) counted 0.00", "spend dm.ad_spend published 0.00"),
    ]
    whole = shop.run("reconcile").stdout
    assert all(
        reason in whole for reason in ("total row", "over the order", "repeated", "taken from")
    )


def test_explain_follows_ids_and_ties(shop):
    assert "#1002" in shop.run("explain", "--order", "5550000000002").stdout
    assert (
        "and t@example.com, which an order ties"
        in shop.run("explain", "--user", "T@example.com").stdout
    )


def test_a_campaigns_return_that_moves_is_a_restatement(shop, tmp_path):
    month = RIGHT["an order names its guest"].month
    late = [
        call("a", "01T08:00", url=from_ad("earlier")),
        call("a", "01T08:01", "Quoted", revenue=7),
    ]
    (tmp_path / "a.jsonl").write_text(as_json_lines(late).decode().replace("@@", month))
    shop.run("load", tmp_path)

    built = shop.run("build", "--no-publish", *VARS).stderr
    assert 'No order counts the revenue of 1 events "Quoted", 7' in built
    assert (
        f"{month}-12: order_revenue by first_touch for earlier in Paid Search goes from 0 to 25"
        in shop.run("sql", "select message from dq.large_restatements").stdout
    )
    assert "order_revenue by first_touch for guest" in shop.run("diff").stdout


def test_books_that_do_not_balance_are_red(shop):
    shop.client.command("delete from dds.order_row where order_id = '#1004'")
    shop.client.command("insert into dm_draft.ad_spend select * from dm_draft.ad_spend limit 1")

    shop.run("dbt", "test", "--select", "books_balance", *VARS, code=1)

    unexplained = shop.rows("select distinct figure from dq.books_balance")
    assert sorted(unexplained) == [("revenue",), ("spend",)]


@pytest.fixture(scope="module")
def stopped(shop, tmp_path_factory):
    before = shop.marts()
    load_cases(shop, tmp_path_factory.mktemp("stopped"), STOPPED.values(), 2024)
    told = shop.run("build", *VARS, code=1).stdout
    assert shop.marts() == before
    return told


@pytest.mark.parametrize("name", STOPPED)
def test_the_build_stops_and_says_what_settles_it(shop, stopped, name):
    assert STOPPED[name].answer(shop) == STOPPED[name].right


def test_reconcile_says_that_a_red_build_is_not_published(shop, stopped):
    assert "If they are right as they are: clickgate dq accept conflicting_orders" in stopped
    assert "is not published" in shop.run("reconcile", code=1).stderr
