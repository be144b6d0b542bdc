"""People, orders and credit in plain Python. It shares no code with the warehouse.

A call has `id`, `device`, `at`, `customer`, `role` (own, backend or identify), `type`, `properties`,
`is_view`, `is_goal`, `touch` and `is_tagged`.
"""

import csv
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from types import SimpleNamespace

import pytest

from tests.support.oracle_traffic import Touch, touches_of

GAP, WINDOW = timedelta(minutes=30), timedelta(days=30)
UNATTRIBUTED = Touch("Unattributed", "(none)", "", "(not set)")
MODELS = ("first_touch", "last_touch", "last_non_direct", "linear", "position_based")


def _time(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def _rows(folder, kind):
    for file in sorted(folder.glob(f"{kind}/*.csv")) if folder else ():
        for row in csv.DictReader(file.read_text().splitlines()):
            yield SimpleNamespace(**row, file=file.name)


def _key(order_id):
    return str(order_id).lower().removeprefix("#").removesuffix(".0")


def _person(own, at):
    """`own` are the calls of one device."""
    signed = [call for call in own if call.signs_in]
    signed = [call for call in signed if call.role != "backend" or call.session] or signed
    later = [call for call in signed if call.at >= at] or signed[-1:]
    return later[0].signs_in if later else own[0].device


def _ties(pairs):
    """From a customer's id in the books to the tracker's."""
    partners = defaultdict(set)
    for one, other in pairs:
        partners[one].add(other)
        partners[other].add(one)
    ties = {}
    for tracked, booked in sorted(pairs):
        if len(partners[tracked]) == len(partners[booked]) == 1 and tracked not in ties:
            ties[booked] = tracked
    return ties


def _sessions(calls, booked_as):
    """And the ties. Gives each call its `session` and `person` too."""
    by_device, sessions, pairs = defaultdict(list), [], set()
    for call in sorted(calls, key=lambda call: (call.at, call.role != "own")):
        by_device[call.device].append(call)
    for device, own in by_device.items():
        first = len(sessions)
        for call in own:
            is_open = len(sessions) > first and call.at - sessions[-1].end <= GAP
            if call.role == "own":
                if not is_open:
                    new = {"id": call.id, "device": device, "start": call.at, "customer": None}
                    sessions.append(SimpleNamespace(**new, calls=[]))
                sessions[-1].end = call.at
            call.session = sessions[-1] if is_open or call.role == "own" else None
            if call.session:
                call.session.customer = call.session.customer or call.customer
        for call in own:
            tracked, booked = (
                call.customer or (call.session and call.session.customer),
                booked_as.get(call.id),
            )
            call.signs_in = call.customer or (None if tracked else booked)
            if tracked and booked:
                pairs.add((tracked, booked))
        for session in sessions[first:]:
            session.person = _person(own, session.start)
        for call in own:
            call.person = (
                call.session.person if call.session else call.customer or _person(own, call.at)
            )
    for call in sorted(calls, key=lambda call: call.at):
        if call.role == "backend" and not call.session:
            theirs = [
                s for s in sessions if s.person == call.person and s.start <= call.at <= s.end + GAP
            ]
            call.session = max(theirs, key=lambda s: s.end, default=None)
        if call.session and call.role != "identify":
            call.session.calls.append(call)
    ties = _ties(pairs)
    for one in (*calls, *sessions):
        one.person = ties.get(one.person, one.person)
    for session in sessions:
        views = [call for call in session.calls if call.is_view]
        landing = (views or session.calls)[0]
        session.touches = [(session.start, landing.touch), *touches_of(landing, views)[1:]]
    return sessions, ties


class Shop:
    def __init__(self, calls, books=None, currency=None, erased=()):
        """`erased` has the time and the properties of erased calls, whose orders stay as nobody's."""
        self._erased = erased
        self._currency, self._books = currency, books
        self._rates = sorted(_rows(books, "exchange_rates"), key=lambda row: (row.date, row.file))
        self.calls = sorted(calls, key=lambda call: call.at)
        self._versions, self._placed = defaultdict(list), {}
        for row in sorted(_rows(books, "orders"), key=lambda row: row.updated_at):
            self._versions[_key(row.order_id)].append(row)
        self._alternates = {
            getattr(own[-1], "alternate_id", ""): key for key, own in self._versions.items()
        }
        for call in self.calls:
            key = self._key_of(call.properties)
            call.converts = call.is_goal and (not key or self._placed.setdefault(key, call) is call)
            call.revenue = 0
        booked_as = {
            call.id: self._versions[key][-1].customer_id
            for key, call in self._placed.items()
            if key in self._versions
        }
        self.sessions, self.ties = _sessions(calls, booked_as)
        self._of_person = defaultdict(list)
        for session in self.sessions:
            self._of_person[session.person].append(session)
        self.orders = self._orders()

    def _converted(self, amount, currency, at):
        rate = 1
        if self._currency and currency != self._currency:
            known = [r for r in self._rates if r.currency == currency and r.date <= str(at.date())]
            rate = Decimal(known[-1].rate)
        return (Decimal(str(amount)) * rate).quantize(Decimal("0.0001"), ROUND_HALF_UP)

    def _key_of(self, properties):
        key = _key(properties.get("order_id", ""))
        return key and self._alternates.get(key, key)

    def _refunds(self, versions, calls, most):
        """Each with its amount, currency and time."""
        refunds, so_far = [], 0
        for row in versions:
            if (rise := Decimal(row.refunded_amount or 0) - so_far) > 0:
                refunds.append((rise, row.currency, _time(row.refunded_at)))
                so_far += rise
        sent = {(own.properties["revenue"], own.at.date()): own for own in reversed(calls)}
        for own in sent.values():
            if not versions or _time(versions[-1].updated_at) < own.at:
                amount = abs(Decimal(str(own.properties["revenue"])))
                refunds.append((amount, own.properties.get("currency", most[1]), own.at))
        left = Decimal(str(most[0]))
        for amount, currency, at in sorted(refunds, key=lambda refund: refund[2]):
            if left:
                yield at.date(), self._converted(min(amount, left), currency, at)
            left -= min(amount, left)

    def _orders(self):
        placed, changes = dict(self._placed), defaultdict(list)
        for call in self.calls:
            changes[call.type, self._key_of(call.properties)].append(call)
        for at, properties in self._erased:
            if "order_id" in properties:
                nobodys = {"session": None, "person": None, "customer": None}
                call = SimpleNamespace(at=at, properties=properties, **nobodys)
                placed.setdefault(self._key_of(properties), call)
        orders = []
        for key in placed.keys() | self._versions.keys():
            call, versions = placed.get(key), self._versions.get(key, [])
            row = versions[-1] if versions else None
            if (row and row.status == "cancelled") or changes["Order Cancelled", key]:
                continue
            at = _time(row.ordered_at) if row else call.at
            price = (
                (row.amount, row.currency)
                if row
                else tuple(map(call.properties.get, ("revenue", "currency")))
            )
            named = (row and row.customer_id) or (call and call.customer)
            order = SimpleNamespace(
                id=row.order_id if row else call.properties["order_id"],
                at=at,
                call=call,
                session=call and call.session,
                named=named,
                person=self.ties.get(named, named) or (call and call.person),
                revenue=self._converted(*price, at),
                refunds=list(self._refunds(versions, changes["Order Refunded", key], price)),
            )
            if call:
                call.revenue = order.revenue
            orders.append(order)
        return orders

    def _path(self, person, session, at):
        is_theirs = session and session.person == person
        since = (session.start if is_theirs else at) - WINDOW
        own = [s for s in self._of_person.get(person, []) if s.start >= since]
        return [(when, touch) for s in own for when, touch in s.touches if when <= at]

    def conversions(self):
        credit = Counter()
        for session in self.sessions:
            if goals := [call for call in session.calls if call.converts]:
                at = ([call for call in goals if call.revenue > 0] or goals)[0].at
                for model, touch, share in _shares(self._path(session.person, session, at)):
                    credit[session.start.date(), model, touch.channel, touch.campaign] += share
        return credit

    def credited(self, amounts_of):
        """Shares out each day and amount that `amounts_of` gives for an order."""
        credit = Counter()
        for order in self.orders:
            at = order.call.at if order.call else order.at
            path, call = self._path(order.person, order.session, at), order.call
            if call and call.person != order.person:
                if order.session:
                    path += [(when, touch) for when, touch in order.session.touches if when <= at]
                elif not call.customer:
                    path += self._path(call.person, None, at)
            for model, touch, share in _shares(path or [(at, UNATTRIBUTED)]):
                for day, amount in amounts_of(order):
                    key = (day, model, touch.channel, touch.source, touch.campaign)
                    credit[key] += share * Fraction(amount)
        return credit

    def _traits(self, order):
        known = [r for r in _rows(self._books, "customers") if r.file[:10] <= str(order.at.date())]
        plans = {row.customer_id: row.plan for row in known}
        return plans.get(order.named) or plans.get(order.person, "")

    def expected_marts(self):
        """Query to rows."""
        days, products, spend = defaultdict(lambda: [0, 0, 0]), defaultdict(lambda: [0, 0, 0]), {}
        for order in self.orders:
            days[order.at.date()][0] += 1
            days[order.at.date()][1] += order.revenue
            for day, amount in order.refunds:
                days[day][2] += amount
            for item in order.call.properties.get("products", []) if order.call else ():
                quantity, currency = item.get("quantity", 1), order.call.properties["currency"]
                own = products[order.at.date(), item["product_id"]]
                own[1] += quantity
                own[2] += self._converted(
                    Decimal(str(item["price"])) * quantity, currency, order.at
                )
        for call in self.calls:
            if "product_id" in call.properties:
                products[call.at.date(), call.properties["product_id"]][0] += 1
        for row in _rows(self._books, "ad_spend"):
            spend[row.date, row.campaign] = self._converted(
                row.spend, row.currency, _time(row.date)
            )
        bought = defaultdict(list)
        for order in self.orders:
            bought[order.person].append(order.revenue)
        return {
            "select toString(event_id), toString(session_id) from dm.events where not is_bot": [
                (c.id, c.session and c.session.id) for c in self.calls if c.role != "identify"
            ],
            "select toString(session_id), is_converted, revenue from dm.sessions": [
                (s.id, any(c.converts for c in s.calls), sum(c.revenue for c in s.calls))
                for s in self.sessions
            ],
            "select first_seen_at, devices, sessions, orders, revenue from dm.people": [
                (
                    min(s.start for s in own).replace(tzinfo=None),
                    *(len({s.device for s in own}), len(own)),
                    *(len(bought[person]), sum(bought[person])),
                )
                for person, own in self._of_person.items()
            ],
            "select order_id, toString(session_id), revenue, refunded, is_tracked from dm.orders": [
                (
                    o.id,
                    o.session and o.session.id,
                    o.revenue,
                    sum(r for _, r in o.refunds),
                    bool(o.call),
                )
                for o in self.orders
            ],
            "select date, orders, revenue, refunds, net_revenue from dm.revenue_daily": [
                (day, *own, own[1] - own[2]) for day, own in days.items()
            ],
            "select * from dm.products_daily": [(*key, *own) for key, own in products.items()],
            "select toString(date), campaign, sum(spend) as s from dm.campaign_performance "
            "where model = 'first_touch' group by all having s > 0": [
                (*key, amount) for key, amount in spend.items() if amount
            ],
        }

    def assert_is_in(self, warehouse):
        for query, rows in self.expected_marts().items():
            assert Counter(warehouse.rows(query)) == Counter(rows), query
        for column, rows, amounts_of in (
            (
                "revenue",
                "campaign_performance where orders > 0",
                lambda o: [(o.at.date(), o.revenue)],
            ),
            ("refunded", "refund_credits", lambda o: o.refunds),
        ):
            credited = warehouse.rows(
                f"select date, model, channel, source, campaign, toFloat64(sum({column})) "
                f"from dm.{rows} group by all"
            )
            expected = {key: float(part) for key, part in self.credited(amounts_of).items()}
            assert {row[:5]: row[5] for row in credited} == pytest.approx(expected, abs=0.005)

    def assert_conversions_are_in(self, warehouse):
        credited = warehouse.rows(
            "select date, model, channel, campaign, conversions from dm.attribution where conversions > 0"
        )
        expected = {key: float(share) for key, share in self.conversions().items()}
        assert {row[:4]: row[4] for row in credited} == pytest.approx(expected)

    def assert_plans_are_in(self, warehouse):
        plans = {order.id: self._traits(order) for order in self.orders}
        assert any(plans.values())
        assert dict(warehouse.rows("select order_id, traits['plan'] from dm.orders")) == plans


def _shares(timed_path):
    path = [touch for _, touch in sorted(timed_path)]
    n = len(path)
    indirect = [touch for touch in path if touch.channel != "Direct"] or path
    end = Fraction(2, 5)
    position = [Fraction(1, n)] * n if n < 3 else [end, *[Fraction(1, 5 * (n - 2))] * (n - 2), end]
    by_model = (
        *([(path[0], 1)], [(path[-1], 1)], [(indirect[-1], 1)]),
        [(touch, Fraction(1, n)) for touch in path],
        zip(path, position, strict=True),
    )
    return [(model, *share) for model, own in zip(MODELS, by_model, strict=True) for share in own]
