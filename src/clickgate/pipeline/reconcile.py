"""From each file's own total to the marts. The steps are those of dds.reconciliation."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from clickhouse_connect.driver import Client

from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.tables import has_table

MARTS = {"revenue": "revenue_daily", "refunds": "revenue_daily", "spend": "ad_spend"}
_REASONS = [
    *("in the file", "total row", "rejected", "excluded", "no order", "replaced", "repeated"),
    *("taken from the order", "cancelled", "over the order", "converted", "counted"),
]
_HALF_A_CENT = Decimal("0.005")


@dataclass
class Figure:
    # By file, or by nothing for the events: each reason with its currency and amount.
    steps: dict[str, list[tuple[str, str, Decimal]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    counted: Decimal = Decimal(0)
    published: Decimal = Decimal(0)

    @property
    def agrees(self) -> bool:
        return abs(self.counted - self.published) < _HALF_A_CENT


def reconcile(client: Client, first: date | None, last: date | None) -> dict[str, Figure]:
    steps = f"{database('dds')}.reconciliation"
    if not has_table(client, steps):
        raise Refused("There are no books yet. Run `clickgate build`.")
    if first and last and first > last:
        raise Refused(f"--from {first} is after --to {last}.")
    within = " and ".join(
        ["true", *[f"date >= '{first}'"] * bool(first), *[f"date <= '{last}'"] * bool(last)]
    )
    figures = {name: Figure() for name in MARTS}
    for name, origin, reason, currency, amount in client.query(
        f"select figure, toValidUTF8(origin), reason, toValidUTF8(currency), sum(amount) as total from {steps} "
        f"where {within} group by figure, origin, reason, currency having total != 0 "
        f"order by origin = '', origin, indexOf({_REASONS}, reason), total > 0, currency"
    ).result_rows:
        figures[name].steps[origin].append((reason, currency, amount))
        figures[name].counted += amount * (reason == "counted")
    for name, mart in MARTS.items():
        if has_table(client, table := f"{database('dm')}.{mart}"):
            query = f"select sum({name}) from {table} where {within}"
            figures[name].published = client.query(query).result_rows[0][0]
    return figures
