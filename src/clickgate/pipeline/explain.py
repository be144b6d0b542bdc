"""Why an order or a person has the figures that the published marts show."""

from collections.abc import Iterator, Sequence
from typing import Any

from clickhouse_connect.driver import Client

from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.mapping.rules import rule
from clickgate.mapping.sql import stable_uuid
from clickgate.tables import has_table

MOST_ROWS = 200
_ID = "{id:String}"
_TIME = "toString(toDateTime({}, 'UTC'))"


def explain_order(client: Client, order_id: str) -> Iterator[str]:
    story = _Story(client)
    key = rule("id_key", _ID)
    # Under any spelling, and by the id that the tracker or the books have beside it.
    records = (
        f"{story.dds}.order_record where id_key = {key} "
        f"or id_key in (select id_key from {story.dds}.order_row where alternate_key = {key})"
    )
    is_it = f"order_id != '' and (order_id = {_ID} or order_id in (select order_id from {records}))"
    people = story.rows(
        f"select arrayFilter(id -> id is not null, [person_id, guest_id]) "
        f"from {story.dm}.orders where {is_it} order by ordered_at",
        order_id,
    )
    if not people:
        raise Refused(
            f"Order {order_id} is cancelled or not paid, and counts as none."
            if story.rows(f"select 1 from (select * from {records}) where is_cancelled", order_id)
            else f"The published marts have no order {order_id}."
        )
    yield from story.orders(is_it, order_id)
    for person in dict.fromkeys(person for (own,) in people for person in own):
        yield from story.person(str(person))
    yield from story.credits(is_it, order_id)


def explain_user(client: Client, user: str) -> Iterator[str]:
    """By a customer id, else a person_id, else a device, which may be that of several people."""
    story = _Story(client)
    known = f"(select person_id from {story.dm}.sessions union all select person_id from {story.dm}.orders)"
    as_uuid = f"toUUIDOrNull({stable_uuid(_ID)})"
    for source in (
        f"{known} where person_id = {rule('person_of', _ID)}",
        f"{known} where person_id in (select same_as from {story.dds}.customer_tie as tie "
        f"where tie.person_id = {rule('person_of', _ID)})",
        f"{known} where person_id = {as_uuid}",
        f"{story.dm}.sessions where user_id = {as_uuid}",
    ):
        if people := story.rows(
            f"select distinct toString(person_id) from {source} order by 1", user
        ):
            break
    else:
        raise Refused(
            f"The published marts have no customer or device {user}. Bots, excluded visitors and "
            "the ids in ignored_ids.csv are in none."
        )
    theirs = f"toString(person_id) = {_ID} or toString(guest_id) = {_ID}"
    for (person,) in people:
        yield from story.person(person)
        yield from story.orders(theirs, person)
        yield from story.credits(
            f"(account, order_id) in (select account, order_id from {story.dm}.orders where {theirs}) "
            "or conversion_session_id in "
            f"(select session_id from {story.dm}.sessions where person_id = {{id:UUID}} and revenue = 0)",
            person,
        )


class _Story:
    def __init__(self, client: Client) -> None:
        self._client, self.dm, self.dds = client, database("dm"), database("dds")
        if not all(
            has_table(client, t) for t in (f"{self.dm}.campaigns", f"{self.dds}.customer_tie")
        ):
            raise Refused("No marts with people and orders are published. Run `clickgate build`.")

    def rows(self, query: str, value: str) -> Sequence[Sequence[Any]]:
        return self._client.query(query, {"id": value}).result_rows

    def orders(self, condition: str, value: str) -> Iterator[str]:
        yield from self._table(
            "Orders",
            f"""select
                order_id as order, account, {_TIME.format("ordered_at")} as `at (UTC)`, revenue, refunded,
                trimBoth(concat(amount, ' ', currency)) as stated,
                multiIf(not is_booked, 'tracker', is_tracked, 'both', 'order system') as `known by`,
                session_id as session
            from {self.dm}.orders where {condition} order by ordered_at desc, order_id""",
            value,
        )

    def person(self, person_id: str) -> Iterator[str]:
        sessions = f"{self.dm}.sessions where person_id = {{id:UUID}}"
        named = self.rows(
            f"""select min(user_custom_id) as id from (
                select user_custom_id::Nullable(String) as user_custom_id from {self.dds}.click
                union all select customer_id from {self.dds}.customer
                union all select customer_id from {database("ods")}.table_line
            )
            where {rule("person_of", "user_custom_id")} in (
                select {{id:UUID}}
                union all select person_id from {self.dds}.customer_tie where same_as = {{id:UUID}}
            )
            group by lower(user_custom_id) order by id""",
            person_id,
        )
        names = " and ".join(name for (name,) in named)
        yield f"Person {person_id}: " + (
            f"customer {names}" + ", which an order ties together" * (len(named) > 1)
            if named
            else "a device with no sign-in"
        )
        yield ""
        yield from self._table(
            "Devices",
            f"""select
                user_id as device, any(device_type) as type, any(os_name) as system,
                any(browser_name) as browser, count() as sessions
            from {sessions} group by user_id order by min(started_at) desc""",
            person_id,
        )
        yield from self._table(
            "Sessions",
            f"""select
                {_TIME.format("started_at")} as `started (UTC)`, session_id as session,
                left(toString(user_id), 8) as device, concat(source, ' / ', medium) as `source / medium`,
                campaign, channel, channel_rule as `rule in channel_rules.csv`,
                arrayStringConcat(later_touches.campaign, ', ') as `further campaigns`,
                if(is_converted, 'yes', '') as converted
            from {sessions} order by started_at desc""",
            person_id,
        )

    def credits(self, condition: str, value: str) -> Iterator[str]:
        yield from self._table(
            "Touches, and the credit under each model",
            f"""select
                if(order_id = '', concat('session ', conversion_session_id), trimBoth(order_id || ' ' || account))
                    as for,
                model,
                touch_number as touch, {_TIME.format("touched_at")} as `at (UTC)`, channel, source, campaign,
                concat(round(share * 100, 1), '%') as share, revenue,
                if(channel_rule = '', 'no session of its person precedes it', channel_rule) as rule
            from {self.dm}.credits where {condition} order by date desc, for desc, model desc, touch desc""",
            value,
        )

    def _table(self, title: str, newest_first: str, value: str) -> Iterator[str]:
        """Plain columns, since a rule or an id that is wrapped cannot be searched for."""
        result = self._client.query(f"{newest_first} limit {MOST_ROWS + 1}", {"id": value})
        rows = [[_cell(cell) for cell in row] for row in result.result_rows[:MOST_ROWS]]
        is_cut = len(result.result_rows) > MOST_ROWS
        yield title + (f" (the newest {MOST_ROWS} rows)" if is_cut else "" if rows else ": none")
        table = [list(result.column_names), *reversed(rows)] if rows else []
        widths = [min(max(map(len, column)), 60) for column in zip(*table, strict=True)]
        for row in table:
            yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
        yield ""


def _cell(value: object) -> str:
    return "" if value is None else str(value).replace("\n", "\\x0a")
