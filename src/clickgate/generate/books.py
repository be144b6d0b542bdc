"""The sample shop's other systems: its orders, its customers, its ad accounts and its bank's rates."""

import csv
import random
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from clickgate.generate import shop

_ORDER_COLUMNS = (
    *("order_id", "customer_id", "ordered_at", "updated_at", "status"),
    *("amount", "currency", "refunded_amount", "refunded_at"),
)
_CENT = Decimal("0.01")
_PHONE_FEE = Decimal("1.37")


class Sale(NamedTuple):
    order_id: str
    # Empty for a guest.
    customer_id: str
    at: datetime
    amount: Decimal
    currency: str


def write_books(
    folder: Path, dice: random.Random, day: date, sales: Sequence[Sale], events: int
) -> None:
    """One day's files, in a folder per kind. Changes to its orders come in a file of two days later."""

    def write(
        kind: str, name: str, header: Sequence[str], rows: Sequence[Sequence[object]]
    ) -> None:
        (folder / kind).mkdir(exist_ok=True)
        with (folder / kind / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])

    # Some customers order again by telephone, where no tracker sees it, and may pay in dollars.
    by_phone = [
        sale._replace(
            order_id=f"{sale.order_id}-T",
            at=datetime.combine(day, time(12)),
            amount=sale.amount + _PHONE_FEE,
            currency=dice.choice([sale.currency, "USD"]),
        )
        for sale in sales
        if dice.random() < 0.06
    ]
    sales = [*sales, *by_phone]
    later = day + timedelta(days=2)
    changed_at = datetime.combine(later, time(9))
    placed: list[Sequence[object]] = []
    changed: list[Sequence[object]] = []
    for sale in sales:
        head, luck = (sale.order_id, sale.customer_id, sale.at), dice.random()
        placed.append((*head, sale.at, "paid", sale.amount, sale.currency, "", ""))
        if luck < 0.02:
            changed.append((*head, changed_at, "cancelled", sale.amount, sale.currency, "", ""))
        elif luck < 0.025:
            changed.append((*head, changed_at, "paid", sale.amount + 5, sale.currency, "", ""))
        elif luck < 0.1:
            refunded = (sale.amount / dice.choice([1, 2, 3])).quantize(_CENT)
            changed.append(
                (*head, changed_at, "paid", sale.amount, sale.currency, refunded, changed_at)
            )
    write("orders", str(day), _ORDER_COLUMNS, placed)
    write("orders", f"{later}-changes", _ORDER_COLUMNS, changed)

    customers = sorted({sale.customer_id for sale in sales} - {""})
    plans = [(name, dice.choice(["basic", "basic", "silver", "gold"])) for name in customers]
    write("customers", str(day), ("customer_id", "plan"), plans)

    spend = [
        (day, source, campaign, f"{events * cost * dice.uniform(0.8, 1.2):.2f}", currency)
        for source, campaign, cost, currency in shop.AD_CAMPAIGNS
    ]
    write("ad_spend", str(day), ("date", "source", "campaign", "spend", "currency"), spend)
    rate = (day, "USD", f"{dice.uniform(0.9, 0.97):.4f}")
    write("exchange_rates", str(day), ("date", "currency", "rate"), [rate])
