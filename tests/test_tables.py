"""Tables as people save them, read by the real mapping and the real ODS model."""

import json
from datetime import date

import pytest
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from clickgate.common.errors import Refused
from clickgate.load.kinds import date_in
from clickgate.load.loader import load
from clickgate.mapping.reading import read_mapping, table_mapping
from tests.support.records import as_json_lines, as_parquet


@pytest.fixture(scope="module")
def parsed(module_warehouse):
    in_toronto = "{reporting_currency: CAD, reporting_timezone: America/Toronto}"
    options = ("--select", "table_line", "--indirect-selection", "empty", "--vars", in_toronto)
    module_warehouse.run("dbt", "compile", *options)
    return next(module_warehouse.home.glob("dbt/target/compiled/**/table_line.sql")).read_text()


@pytest.fixture
def put(module_warehouse, parsed, tmp_path):
    client = module_warehouse.client
    for table in ("table_raw", "record_raw", "loaded_files"):
        client.command(f"truncate table stg.{table}")

    def write_and_load(content, kind="orders", mapping="", name="a.csv", day=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        (tmp_path / "m.yml").write_text(mapping)
        chosen = table_mapping(kind, str(tmp_path / "m.yml") if mapping else None)
        return load(client, [tmp_path / name], chosen, day)

    def read(columns):
        query = (
            f"select ifNull(error_reason, toString(tuple({columns}))) from ({parsed}) "
            "order by landed_at, origin_position"
        )
        as_in_dbt = {"prefer_column_name_to_alias": 1, "join_use_nulls": 1}
        return [row[0] for row in client.query(query, settings=as_in_dbt).result_rows]

    write_and_load.read = read
    return write_and_load


def orders(*amounts, at="2025-03-04"):
    rows = "".join(f"{n};{at};{amount}\n" for n, amount in enumerate(amounts))
    return f"Order ID;orderedAt;AMOUNT\n{rows}"


AMOUNTS = [
    {"1.234,50": "1234.5,''", "1.234": "1234,''", "2,500": "2.5,''", "-0,5 €": "-0.5,'EUR'"},
    {"$1,234.50": "1234.5,'CAD'", "£1,234": "1234,'GBP'", "US$1.234": "1.234,'USD'"},
    {"(30.00)": "-30,''", "-€5": "-5,'EUR'", "CHF 1'234.50": "1234.5,'CHF'", "9 zł": "9,'PLN'"},
    {"1\u202f234,567": "1234.567,''", "1.234.567": "1234567,''", "1E3": "1000,''"},
    {
        "1.2.3": "amount_unreadable",
        "5%": "amount_unreadable",
        "--": "amount_missing",
        "5 kr": "currency_unreadable",
    },
]


@pytest.mark.any_server
@pytest.mark.parametrize("amounts", AMOUNTS)
def test_amounts(put, amounts):
    assert put(orders(*amounts)).refusals == []
    assert [row.strip("()") for row in put.read("amount, currency")] == list(amounts.values())


@pytest.mark.parametrize("others", [["7"], ["7,5", "7.5"]])
def test_a_number_with_two_readings_needs_the_mappings_word(put, others):
    (refusal,) = put(orders("1.234", *others)).refusals
    assert "line 2 has amount 1.234" in refusal and "decimal_mark" in refusal
    put(orders("1.234", *others), mapping="decimal_mark: ','")
    assert put.read("amount")[0] == "(1234)"


@pytest.mark.parametrize(("name", "save"), [("a.jsonl", as_json_lines), ("a.parquet", as_parquet)])
def test_a_typed_number_has_one_reading(put, name, save):
    row = {"order_id": 7, "ordered_at": "2025-03-04T10:00:00Z", "sum": {"net": 1.234}}
    put(save([row]), mapping="fields: {amount: sum.net}", name=name, day=date(2025, 7, 1))
    assert put.read("order_id, amount, version_at") == ["('7',1.234,'2025-07-01 04:00:00.000000')"]


TIMES = [
    ("2025-03-04", "", "2025-03-04 05:00"),
    ("20250304", "", "2025-03-04 05:00"),
    ("4.3.2025 9:30", "", "2025-03-04 09:30"),
    ("Tue, March 4, 2025 12:30 AM", "", "2025-03-04 00:30"),
    ("4-Mar-2025", "", "2025-03-04 05:00"),
    ("2025-03-04 10:00:00 -0500", "", "2025-03-04 15:00"),
    ("03/04/2025 1:05 pm", "date_format: MM/DD/YYYY", "2025-03-04 13:05"),
    (
        "3/4/25 10:00",
        "{date_format: '%d/%m/%y %H:%M', timezone: Europe/Berlin}",
        "2025-04-03 08:00",
    ),
    ("13/04/2025", "date_format: MM/DD/YYYY", "ordered_at_unreadable"),
    ("2025-02-30", "", "ordered_at_unreadable"),
    ("45720", "", "ordered_at_unreadable"),
    ("2125-03-04", "", "ordered_at_in_future"),
]


@pytest.mark.parametrize(("text", "mapping", "expected"), TIMES)
def test_times(put, text, mapping, expected):
    assert put(orders(5, at=text), mapping=mapping).refusals == []
    assert expected in put.read("ordered_at")[0]


REFUSED = {
    "line 2 has ordered_at 03/04/2025": orders(5, at="03/04/2025"),
    "date_format": orders(5, at="25-03-2025 10:00"),
    "no column amount": "order_id,ordered_at,total\n1,2025-03-04,5\n",
    "no header with order_id, ordered_at, amount": orders(5).encode("utf-16-be"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_needs_a_mapping_or_another_format_is_refused(put, cause):
    assert cause in put(REFUSED[cause]).refusals[0]
    assert put.read("amount") == []


SPEND = """Report
1 to 4 March
date,source,campaign,spend
2025-03-03,g,Total,5
2025-03-04,g,a,7
2025-03-04,g,b,2
"""


@pytest.mark.parametrize(
    "totals",
    [
        "Total,,,14",
        "--,,Total: Account,99",
        ",,,14",
        "2025-03-04,g,,14",
        "2025-03-04,g,Total,9",
        "Total,14",
    ],
)
def test_a_row_of_totals_is_not_counted_and_a_campaign_called_total_is(put, totals):
    assert put(f"{SPEND}{totals}\n", "ad_spend").refusals == []
    assert put.read("amount") == ["(5)", "(7)", "(2)", "totals_row"]


def test_a_customers_other_columns_are_traits(put):
    report = put("No,Tier,City,\n7,gold,,\n", "customers", "fields: {customer_id: No, plan: Tier}")
    assert put.read("customer_id, traits") == ["('7',{'plan':'gold','city':''})"]
    assert "hold from now on" in report.notes.pop()


def test_a_customer_called_sum_is_no_row_of_totals(put):
    put("name,customer_id\nSum,7\n1,Total\n", "customers")
    assert put.read("customer_id") == ["('7')", "totals_row"]


def test_a_corrected_mapping_is_applied_to_the_loaded_rows(put, module_warehouse, tmp_path):
    put(orders(5, at="03/04/2025"), mapping="date_format: DD/MM/YYYY", name="2025-05-01.csv")
    (tmp_path / "m.yml").write_text("date_format: MM/DD/YYYY")
    options = ("--as", "orders", "--mapping", tmp_path / "m.yml")
    refused = module_warehouse.run("load", tmp_path / "2025-05-01.csv", *options, code=2)
    assert "m.yml --as orders" in refused.stderr

    module_warehouse.run("remap", tmp_path / "m.yml", "--as", "orders")
    assert put.read("toDate(ordered_at), toDate(version_at)") == ["('2025-03-04','2025-05-01')"]


def test_the_same_rows_land_again_only_if_that_says_something_new(put):
    def lands(plan, name, day=None):
        return put(f"customer_id,plan\n7,{plan}\n", "customers", name=name, day=day).files_loaded

    assert [lands("a", f"2025-03-0{day}.csv") for day in (1, 1, 7)] == [1, 0, 1]
    assert [lands("a", "copy.csv"), lands("a", "copy.csv", date(2025, 3, 9))] == [0, 1]
    assert [lands(plan, "latest.csv") for plan in "bbcb"] == [1, 0, 1, 1]


@pytest.mark.parametrize(
    ("path", "day"),
    [
        ("/2024-01-01/orders_20250301_20250307.csv", date(2025, 3, 7)),
        ("/year=2025/month=3/day=7/part-0", date(2025, 3, 7)),
        ("/2025/03/07/a.csv", date(2025, 3, 7)),
        ("/job-20991231/120250307.csv", None),
    ],
)
def test_the_date_in_a_path(path, day):
    assert date_in(path) == day


RANGE = "toIPv6(start_ip), toIPv6(end_ip), country"


@pytest.mark.parametrize(
    "text",
    [
        "cidr,country_code\n192.0.2.0/24,NA",
        "192.0.2.0,192.0.2.255,NA",
        '"3221225984","3221226239","NA"',
    ],
)
def test_address_ranges(put, text):
    assert put(text, "geoip").refusals == []
    assert put.read(RANGE) == ["('::ffff:192.0.2.0','::ffff:192.0.2.255','NA')"]


def test_a_maxmind_database(put, tmp_path):
    writer = MMDBWriter(ip_version=6, ipv4_compatible=True)
    for network, name in {
        "192.0.2.0/25": "a",
        "192.0.2.128/25": "b",
        "2001:db8::/127": "c",
    }.items():
        writer.insert_network(IPSet([network]), {"country": {"iso_code": "BE"}, "city": name})
    writer.to_db_file(str(tmp_path / "made"))
    whole = (tmp_path / "made").read_bytes()

    assert "not a whole MaxMind" in put(whole[:-150], "geoip", name="cut.mmdb").refusals[0]
    put(whole, "geoip", name="a.mmdb")
    assert put.read(RANGE) == [
        "('::ffff:192.0.2.0','::ffff:192.0.2.255','BE')",
        "('2001:db8::','2001:db8::1','BE')",
    ]


def test_an_events_date_is_read_once_a_mapping_gives_its_format(module_warehouse, tmp_path):
    notes = []
    for number, extra in enumerate(["", "date_format: DD/MM/YYYY"]):
        (tmp_path / "m.yml").write_text(f"fields: {{event_timestamp: at}}\n{extra}")
        (tmp_path / "a.csv").write_text(f"at,n\n03/04/2025 10:00,{number}\n")
        mapping = read_mapping(str(tmp_path / "m.yml"))
        notes.append(load(module_warehouse.client, [tmp_path / "a.csv"], mapping).notes)

    assert "date_format" in notes[0].pop() and not notes[1]
    newest = module_warehouse.value("select argMax(raw, landed_at) from stg.browser_raw")
    assert json.loads(newest)["event_timestamp"] == "2025-04-03 10:00"


def test_a_report_with_a_part_of_the_spend_is_refused(put):
    report = "Day,Campaign,Search term,Cost\n2025-03-04,A,mug,5\n"
    (refusal,) = put(report, "ad_spend", "extends: google_ads").refusals
    assert "only a part of the spend" in refusal


def test_a_refund_that_may_include_what_was_not_captured_is_rejected(put):
    put("order_id,ordered_at,amount,captured_amount,refunded_amount\n1,2025-03-04,100,60,50\n")
    assert put.read("amount") == ["refund_may_include_what_was_not_captured"]


def test_broken_json_is_not_said_to_lack_a_column(put):
    (refusal,) = put('[{"order_id": 1, "amount": 5,}]', name="a.json").refusals
    assert "no record in it is a valid JSON object" in refusal


def test_an_order_with_no_amount_is_no_item_of_its_refund(put):
    put("order_id,ordered_at,amount\n1,2025-03-04,\n1,2025-03-05,-30\n")
    assert put.read("amount") == ["amount_missing", "(-30)"]


def test_a_mistake_in_a_tables_mapping_is_named(put):
    with pytest.raises(Refused, match="Did you mean amount"):
        put(orders(5), mapping="fields: {ammount: Sum}")
    with pytest.raises(Refused, match="Write it as"):
        put(orders(5), mapping="date_format: '%d/%d/%Y'")
    assert "no column Cur" in put(orders(5), mapping="fields: {currency: Cur}").refusals[0]


LANGUAGE = {
    "a value carried down": (
        "orders",
        "carry_down: [order_id, ordered_at, customer_id]",
        "order_id,ordered_at,customer_id,sku,amount\n1,2025-03-04,ann,a,5\n,,,b,6\n2,2025-03-04,,a,7\n,,,,18",
        "order_id, customer_id, amount",
        ["('1','ann',5)", "('1','ann',6)", "('2','',7)", "totals_row"],
    ),
    "a column for each currency, and division": (
        "exchange_rates",
        "{each_column: 'per *', fields: {currency: $column, rate: '=1 / {$value}'}}",
        "date;per USD;per JPY;per GBP\n2025-03-04;1,250;N/A;0,8\n2025-03-05;0;;",
        "currency, rate",
        ["('GBP',1.25)", "('USD',0.8)", "rate_unreadable"],
    ),
    "a currency in a header": (
        "orders",
        "fields: {amount: Sum (USD)}",
        "order_id,ordered_at,Sum (USD)\n1,2025-03-04,5",
        "amount, currency",
        ["(5,'USD')"],
    ),
    "the smallest unit": (
        "orders",
        "smallest_unit: true",
        "order_id,ordered_at,amount,currency\n1,2025-03-04,1999,usd\n2,2025-03-04,1999,jpy",
        "amount",
        ["(19.99)", "(1999)"],
    ),
    "paths into lists that a cell holds": (
        "orders",
        "fields: {amount: 'sums[of=gross].value', currency: 'more.paid[1].in'}",
        "order_id\tordered_at\tsums\tmore\n1\t2025-03-04\t"
        '[{"of": "net", "value": 4}, {"of": "gross", "value": 5}]\t{"paid": [{}, {"in": "JPY"}]}',
        "amount, currency",
        ["(5,'JPY')"],
    ),
    "a product of two columns, and statuses": (
        "orders",
        "{fields: {amount: '={qty} * {each}'}, statuses: {storn*: cancelled}}",
        'order_id,ordered_at,qty,each,status\n1,2025-03-04,3,"$1,000.50",Storniert',
        "amount, currency, status",
        ["(3001.5,'CAD','cancelled')"],
    ),
}


@pytest.mark.any_server
@pytest.mark.parametrize("name", LANGUAGE)
def test_the_next_vendors_mapping_needs_no_python(put, name):
    kind, mapping, text, columns, right = LANGUAGE[name]

    assert put(text, kind, mapping).refusals == []
    assert sorted(put.read(columns)) == right
