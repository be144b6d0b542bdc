"""The order system of a fault run. Changes are common here, since a day has only a few orders."""

import csv
import json
import random
import shutil
from datetime import timedelta

KINDS = ("orders", "ad_spend", "exchange_rates")


class Books:
    def __init__(self, folder, seed, first_day):
        self.folder, self._dice = folder, random.Random(seed)
        self._unchanged = []
        eve = first_day - timedelta(1)
        self._write("exchange_rates", eve, [{"date": eve, "currency": "USD", "rate": 0.9}])

    def as_feeds(self):
        """For sources.yml, so that one command loads every kind."""
        kinds = [kind for kind in KINDS if (self.folder / kind).exists()]
        feeds = [{"name": kind, "path": str(self.folder / kind), "kind": kind} for kind in kinds]
        return json.dumps({"feeds": feeds})

    def add_day(self, world, day, customer_of):
        """From the generated books. `customer_of` has the customer of each tracked order."""
        for kind in ("ad_spend", "exchange_rates"):
            (self.folder / kind).mkdir(exist_ok=True)
            shutil.copy(world / kind / f"{day}.csv", self.folder / kind)
        placed = [
            row | {"customer_id": customer_of[row["order_id"].removesuffix("-T")]}
            for row in csv.DictReader((world / f"orders/{day}.csv").read_text().splitlines())
            if self._dice.random() < 0.85
        ]
        self._write("orders", day, placed)
        self._write("orders", f"{day}-changes", [self._changed(row, day) for row in self._due()])
        self._unchanged += placed

    def _due(self):
        """Some orders of earlier days, which a build may have published."""
        due = [row for row in self._unchanged if self._dice.random() < 0.15]
        self._unchanged = [row for row in self._unchanged if row not in due]
        return due

    def _changed(self, row, day):
        at, amount = f"{day + timedelta(1)} 09:00:00", float(row["amount"])
        refund = {"refunded_amount": f"{amount / 2:.2f}", "refunded_at": at}
        changes = [refund, refund, {"status": "cancelled"}, {"amount": f"{amount + 5:.2f}"}]
        return row | self._dice.choice(changes) | {"updated_at": at}

    def _write(self, kind, name, rows):
        if rows:
            (self.folder / kind).mkdir(parents=True, exist_ok=True)
            with (self.folder / kind / f"{name}.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)
