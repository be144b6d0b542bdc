"""A small shop in which all that is rare is common, as Segment calls and the files of its books."""

import csv
import json
import random
from datetime import UTC, datetime, timedelta
from hashlib import md5
from types import SimpleNamespace
from uuid import UUID

from tests.support.lines import uid
from tests.support.oracle_traffic import Touch

START = datetime(2025, 1, 1, tzinfo=UTC)
DAYS = 45
DIRECT = Touch("Direct", "(direct)", "(none)", "(not set)")
CAMPAIGNS = [
    Touch("Paid Search", "google", "cpc", "spring"),
    Touch("Paid Social", "facebook", "cpc", "retarget"),
    Touch("Email", "newsletter", "email", "march"),
]


class RandomShop:
    def __init__(self, seed, folder):
        self._dice, self.folder = random.Random(seed), folder
        self.calls, self._tables = [], {}
        for number in range(400):
            self._visit(number)
        for day in range(-1, DAYS + 10):
            self._back_office(START + timedelta(days=day))
        for name, rows in self._tables.items():
            (folder / name).parent.mkdir(exist_ok=True, parents=True)
            with (folder / name).open("w", newline="") as file:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)

    def _call(self, device, at, customer, role, kind, touch=DIRECT, **properties):
        at += timedelta(microseconds=len(self.calls))
        own = {"is_view": kind == "page", "is_goal": kind == "Order Completed"}
        own |= {"is_tagged": touch != DIRECT, "type": kind, "message_id": uid(len(self.calls))}
        own["id"] = str(UUID(md5(f"{own['message_id']} {device}".encode()).hexdigest()))
        self.calls.append(
            SimpleNamespace(
                device=device,
                at=at,
                customer=customer,
                role=role,
                touch=touch,
                properties=properties,
                **own,
            )
        )

    def _visit(self, number):
        dice = self._dice
        place = dice.randrange(60)
        # Two devices each, a third of them shared with the next customer.
        customer = f"c-{place // 2 + (place % 3 == 0 and dice.random() < 0.4)}"
        device, has_account = f"device {place}", place < 48
        # Few hours, so that sessions on two devices overlap.
        at = START + timedelta(
            days=dice.randrange(DAYS // 3) * 3, minutes=dice.randrange(1380, 1500)
        )
        signed_in = customer if has_account and dice.random() < 0.15 else None
        for _ in range(dice.randint(1, 3)):
            touch = dice.choice([DIRECT] * 4 + CAMPAIGNS)
            self._call(device, at, signed_in, "own", "page", touch, product_id=dice.choice("ab"))
            at += timedelta(minutes=dice.randint(1, 20))
        if has_account and dice.random() < 0.1:
            self._call(device, at, customer, "identify", "identify")
        if dice.random() < 0.35:
            # The books know some customers by another id, and some guests too.
            booked_as = (
                f"{customer}@shop.example"
                if place % 4 < 2 or place > 53
                else customer * has_account
            )
            self._order(
                f"O{number}", device, at, customer if has_account else None, signed_in, booked_as
            )

    def _order(self, order_id, device, at, customer, signed_in, booked_as):
        dice = self._dice
        amount, currency = dice.randrange(100, 20000) / 100, dice.choice(["EUR", "USD"])
        is_booked, alternate_id = dice.random() < 0.8, f"555{order_id[1:]}"
        spellings = [order_id.lower(), f"#{order_id}", f"{alternate_id}.0"] * is_booked
        order = {
            "order_id": dice.choice([order_id, *spellings]),
            "revenue": amount,
            "currency": currency,
        }
        items = [{"product_id": dice.choice("ab"), "price": 3.33, "quantity": dice.randint(1, 3)}]
        senders = [
            *[(device, at, signed_in, "own")] * 3,
            (
                device,
                at + timedelta(minutes=dice.choice([1, 60])),
                dice.choice([customer, None]),
                "backend",
            ),
            (customer or device, at + timedelta(minutes=dice.choice([1, 60])), customer, "backend"),
        ]
        sent = dice.sample(senders, dice.choice([0, 1, 1, 1, 2]))
        for (sender, when, *who), days in zip(sent, (0, dice.randint(0, 1)), strict=False):
            self._call(
                sender, when + timedelta(days), *who, "Order Completed", **order, products=items
            )
        later = at + timedelta(days=dice.randint(1, 5))
        if sent and dice.random() < 0.2:
            for _ in range(dice.randint(1, 2)):
                refund = {"order_id": order["order_id"], "revenue": round(amount * 0.6, 2)}
                later += timedelta(days=dice.randint(0, 1))
                self._call(
                    customer or device, later, customer, "backend", "Order Refunded", **refund
                )
        elif sent and dice.random() < 0.1:
            cancelled = {"order_id": order["order_id"]}
            self._call(
                customer or device, later, customer, "backend", "Order Cancelled", **cancelled
            )
        if is_booked:
            row = {"order_id": order_id, "alternate_id": alternate_id, "customer_id": booked_as}
            row |= {"ordered_at": f"{at:%F %T}"}
            row |= {"status": "paid", "amount": amount, "currency": currency}
            row |= {"refunded_amount": "", "refunded_at": "", "updated_at": f"{at:%F %T}"}
            self._row(f"orders/{at:%Y-%m}.csv", row)
            change = dice.choice(
                [
                    *({}, {}, {"status": "cancelled"}, {"amount": round(amount + 1.11, 2)}),
                    {"refunded_amount": 0.5, "refunded_at": f"{later:%F %T}"},
                ]
            )
            if change:
                updated = {"updated_at": f"{later + timedelta(hours=1):%F %T}"}
                self._row(f"orders/changes {later.day % 3}.csv", row | change | updated)
            if "refunded_at" in change and dice.random() < 0.5:
                again = f"{later + timedelta(days=2):%F %T}"
                second = {"refunded_amount": 0.8, "refunded_at": again, "updated_at": again}
                self._row("orders/changes 3.csv", row | second)

    def _back_office(self, day):
        dice = self._dice
        if day < START or dice.random() < 0.4:
            rate = {"date": f"{day:%F}", "currency": "USD", "rate": f"{dice.uniform(0.8, 1):.6f}"}
            self._row(
                "exchange_rates/first.csv" if day < START else f"exchange_rates/{day.day % 3}.csv",
                rate,
            )
        if day.day % 10 == 0:
            for number in dice.sample(range(25), 15):
                plan = {"customer_id": f"c-{number}", "plan": dice.choice(["basic", "gold"])}
                self._row(f"customers/{day:%F}.csv", plan)
        # Each export repeats the days before it, with new figures.
        for export in (day + timedelta(-day.weekday() + 7 * weeks) for weeks in (1, 3)):
            _, source, _, campaign = CAMPAIGNS[day.day % 2]
            spend = {"date": f"{day:%F}", "source": source, "campaign": campaign}
            spend |= {"spend": dice.randrange(5000) / 100, "currency": dice.choice(["EUR", "USD"])}
            self._row(f"ad_spend/{export:%F}.csv", spend)

    def _row(self, name, row):
        self._tables.setdefault(name, []).append(row)

    def write_calls(self, file, calls):
        file.write_text("".join(f"{json.dumps(_as_segment(call))}\n" for call in calls))
        return file


def _as_segment(call):
    _, source, medium, campaign = call.touch
    query = f"?utm_source={source}&utm_medium={medium}&utm_campaign={campaign}" * call.is_tagged
    is_track = call.type not in ("page", "identify")
    return {
        "type": "track" if is_track else call.type,
        "event": call.type if is_track else None,
        "messageId": call.message_id,
        "anonymousId": None if call.device == call.customer else call.device,
        "userId": call.customer or "guest",
        "timestamp": call.at.isoformat(),
        "properties": call.properties,
        "channel": "server" if call.role == "backend" else "web",
        "context": {"page": {"url": f"https://shop.example/{query}"}} if call.role == "own" else {},
    }
