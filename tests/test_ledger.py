"""However a ledger is cut into files, shuffled and repeated, its books are the same."""

import random
from collections import Counter, defaultdict
from datetime import date, timedelta
from decimal import Decimal

from clickgate.load.loader import load
from clickgate.pipeline.reconcile import reconcile
from tests.support.records import as_csv

VARS = ("--vars", "{reporting_currency: EUR, max_rate_age_days: 99, small_table_rows: 0}")
RATES = {"EUR": 1, "USD": Decimal("0.8")}
YEARS, LOADS = (2021, 2022, 2023), 4


class Ledger:
    """`versions` are the rows that belong together, and `books` what they come to, by day and figure."""

    def __init__(self, seed, year):
        self._dice, self._first = random.Random(seed), date(year, 3, 1)
        self.versions, self.books = [], Counter()
        for number in range(120):
            self._order(f"{year}-{number}")
        for day in range(20):
            for campaign in range(3):
                self._spend(self._first + timedelta(day), f"{year}{campaign}")

    def _cents(self, count):
        return [Decimal(cents) / 100 for cents in self._dice.sample(range(1000, 9000), count)]

    def _order(self, order_id):
        dice = self._dice
        day, currency = self._first + timedelta(dice.randrange(20)), dice.choice(list(RATES))
        items = dict(zip("abc", self._cents(dice.randint(1, 3)), strict=False))
        head = {"ordered_at": day, "currency": currency, "account": dice.choice(["de", "fr"])}
        status, refunds, has_rows = "paid", [], dice.random() < 0.5
        for step in range(dice.randint(1, 4)):
            at, change = day + timedelta(step), dice.random() if step else 1
            if change < 0.1:
                status = "cancelled"
            elif change < 0.3:
                items = items | {"a": items["a"] + 100}
            elif change < 1:
                refunds.append((at, self._cents(1)[0] / 2))
            spelling = {"order_id": dice.choice(["", "#"]) + order_id, "updated_at": at}
            rows = [
                head | spelling | {"sku": sku, "amount": amount, "status": status}
                for sku, amount in items.items()
            ]
            if refunds and not has_rows:
                rows[0] |= {
                    "refunded_amount": sum(r for _, r in refunds),
                    "refunded_at": refunds[-1][0],
                }
            self.versions.append(("orders", rows))
        for at, amount in refunds * has_rows:
            row = head | {"order_id": order_id, "ordered_at": at, "amount": -amount}
            self.versions.append(("orders", [row]))
        if status != "cancelled":
            left = sum(items.values())
            self.books[day, "orders"] += 1
            self.books[day, "revenue"] += left * RATES[currency]
            for at, amount in refunds:
                self.books[at, "refunds"] += min(amount, left) * RATES[currency]
                left -= min(amount, left)

    def _spend(self, day, campaign_id):
        for step in range(self._dice.randint(1, 3)):
            head = {"date": day, "source": "google", "campaign_id": campaign_id, "currency": "USD"}
            head |= {"campaign": f"{campaign_id}, name {step}", "updated_at": day + timedelta(step)}
            amounts = dict(zip(("red", "blue"), self._cents(2), strict=True))
            self.versions.append(
                ("spend", [head | {"ad_group": g, "spend": a} for g, a in amounts.items()])
            )
        self.books[day, "spend"] += sum(amounts.values()) * RATES["USD"]


def cut(versions, dice):
    """By load and file. A version's rows land together, in any of that load's files, and some more than once."""
    files = defaultdict(list)
    for kind, rows in versions:
        for number in dice.sample(range(LOADS), dice.choice([1, 1, 2])):
            for row in rows:
                for part in dice.sample(range(3), dice.choice([1, 1, 2])):
                    files[number, f"{kind}{part}"].append(row)
    return {name: dice.sample(rows, len(rows)) for name, rows in files.items()}


def test_a_ledger_gives_the_same_books_however_it_is_cut(warehouse, tmp_path):
    ledgers = {year: Ledger(1, year) for year in YEARS}
    for year, ledger in ledgers.items():
        for (number, name), rows in cut(ledger.versions, random.Random(year)).items():
            (tmp_path / str(number)).mkdir(exist_ok=True)
            (tmp_path / str(number) / f"{name} of {year}.csv").write_bytes(as_csv(rows))
    rates = [{"date": f"{year}-03-01", "currency": "USD", "rate": RATES["USD"]} for year in YEARS]
    (tmp_path / "0/rates.csv").write_bytes(as_csv(rates))

    for number in range(LOADS):
        assert load(warehouse.client, [tmp_path / str(number)]).refusals == []
        if number % 2:
            warehouse.run("build", *VARS)

    found = warehouse.rows(
        "select date, figure, toDecimal128(value, 4) from dm.revenue_daily "
        "array join ['orders', 'revenue', 'refunds'] as figure, [orders, revenue, refunds] as value "
        "union all select date, 'spend', sum(spend) from dm.ad_spend group by date"
    )
    expected = sum((ledger.books for ledger in ledgers.values()), Counter())
    assert {(day, figure): value for day, figure, value in found if value} == expected
    for year, ledger in ledgers.items():
        for name, figure in reconcile(
            warehouse.client, date(year, 1, 1), date(year, 12, 31)
        ).items():
            total = sum(value for (_, own), value in ledger.books.items() if own == name)
            assert figure.counted == figure.published == total
            for steps in figure.steps.values():
                assert (
                    sum(amount * (-1 if reason == "counted" else 1) for reason, _, amount in steps)
                    == 0
                )
