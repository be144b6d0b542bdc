"""Who an id stands for, and which clicks and events are theirs. It reads ODS, so parse STG first.

A session's person is the first customer who signed in during it, else the next one on that device,
else the previous one, else the device.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str

from clickgate import project
from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.mapping import store
from clickgate.mapping.rules import rule
from clickgate.mapping.sql import mapped_records, stable_uuid
from clickgate.project.seeds import read_seed
from clickgate.tables import erased_keys as keys
from clickgate.tables import has_table

PARSED_MODELS = ("+device_by_click", "+browser_event", "geo_line", "+order_event")


@dataclass
class Person:
    customer: str = ""
    # The customer's person_id.
    id: str = ""
    # Those that no other customer has used.
    devices: set[str] = field(default_factory=set)
    shared_devices: int = 0
    clicks: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)


class _Call(NamedTuple):
    at: datetime
    # Empty for a sign-in that is no event.
    event: str
    click: str
    customer: str
    is_server: bool


def refuse_ignored(user: str) -> None:
    if user.lower() in _ignored_ids():
        raise Refused(
            f"{user} is in seeds/ignored_ids.csv: trackers send it for anyone, so it is no one person."
        )


def find_person(client: Client, user: str) -> Person:
    lines, values = _device_lines(), {"id": user, "ignored": _ignored_ids()}

    def rows(query: str) -> list[Any]:
        return [tuple(row) for row in client.query(query, values).result_rows]

    is_theirs = f"device = toUUIDOrNull({stable_uuid('{id:String}')})"
    named = f"select customer from {lines}"
    if has_table(client, tables := f"{database('ods')}.table_line"):
        named += f" union all select lower(customer_id) from {tables}"
    customers = rows(
        f"select distinct customer from ({named}) where customer = lower({{id:String}})"
    ) or rows(
        f"select distinct customer from {lines} where {is_theirs} and customer != '' order by 1"
    )
    if len(customers) > 1:
        listed = ", ".join(customer for (customer,) in customers[:5])
        raise Refused(
            f"{len(customers):,} customers have signed in on that device, among them {listed}. "
            "Name the one to erase by their user_custom_id. Nothing was changed."
        )
    person = Person(customers[0][0] if customers else "")
    if person.customer:
        values["id"], is_theirs = person.customer, "customer = {id:String}"
        person.id = rows(f"select toString({rule('person_of', '{id:String}')})")[0][0]

    on_devices = f"{lines} where device in (select device from {lines} where {is_theirs})"
    clicks = f"(select click_id from {on_devices})"
    by_device: dict[str, dict[str, str]] = defaultdict(dict)
    # A later line without a customer, as after signing out, does not make a click anonymous.
    for click, device, customer in rows(
        "select toString(click_id), toString(any(device)), "
        f"argMaxIf(customer, place, customer != '') from {on_devices} group by click_id"
    ):
        by_device[device][click] = customer
    calls: dict[str, list[_Call]] = defaultdict(list)
    for row in rows(_calls(client, clicks)):
        calls[row[2]].append(_Call(*row))
    # A mapping makes one click of all that looks alike, so another person's visit may repeat it.
    click_id = f"toUUIDOrNull({keys.field('click_id')})"
    mapped = rows(
        f"select distinct toString({click_id}) from {database('stg')}.device_raw "
        f"where mapping != '' and {click_id} in {clicks}"
    )

    for device, customer_of in by_device.items():
        on_device = sorted(
            call._replace(customer=call.customer or customer)
            for click, customer in customer_of.items()
            for call in calls[click]
        )
        if {*customer_of.values(), *(call.customer for call in on_device)} <= {"", person.customer}:
            person.devices.add(device)
            person.clicks |= set(customer_of)
            person.events |= {call.event for call in on_device}
            continue
        person.shared_devices += 1
        theirs = set(_calls_of(person.customer, on_device))
        person.events |= {call.event for call in theirs}
        signed_in = {
            click for click, customer in customer_of.items() if customer == person.customer
        }
        anonymous = {call.click for call in theirs if not customer_of[call.click]}
        others = {call.click for call in on_device if call not in theirs}
        person.clicks |= (signed_in | (anonymous - {click for (click,) in mapped})) - others
    person.events -= {"", keys.NIL}
    return person


def _calls_of(customer: str, calls: list[_Call]) -> Iterator[_Call]:
    """Those of their sessions on one device, and any others that they made signed in."""
    yield from (call for call in calls if call.customer == customer)
    # What a server sends for a customer says nothing of who is at the device.
    calls = [call for call in calls if not (call.is_server and call.customer)]
    gap = timedelta(minutes=project.variable("session_gap_minutes"))
    sessions = [calls[:1]]
    for before, call in pairwise(calls):
        if call.at - before.at > gap:
            sessions.append([])
        sessions[-1].append(call)
    # From the end: until a next customer is met, the last one stands.
    owner = next((call.customer for call in reversed(calls) if call.customer), "")
    for session in reversed(sessions):
        owner = next((call.customer for call in session if call.customer), owner)
        if owner == customer:
            yield from session


def _ignored_ids() -> list[str]:
    rows = read_seed(project.root() / "dbt_project/seeds/ignored_ids.csv", ["id"])
    return [cell.strip().lower() for row in rows for cell in row]


def _customer(user_custom_id: str) -> str:
    text = f"lower(ifNull({user_custom_id}, ''))"
    return f"if(has({{ignored:Array(String)}}, {text}), '', {text})"


def _device_lines() -> str:
    """Each with its own customer, and the device that its click has now."""
    ods = database("ods")
    ignored = f"arrayMap(text -> {stable_uuid('text')}, {{ignored:Array(String)}})"
    return f"""(
        select
            click_id,
            if(
                best.user_domain_id is null or has({ignored}, toString(best.user_domain_id)),
                click_id,
                assumeNotNull(best.user_domain_id)
            ) as device,
            {_customer("line.user_custom_id")} as customer,
            (line.landed_at, ifNull(line.origin_partition, 0), line.origin_position) as place
        from {ods}.device_line as line
        inner join (select click_id, user_domain_id from {ods}.device_by_click) as best using (click_id)
        where line.error_reason is null and click_id != '{keys.NIL}'
    )"""


def _calls(client: Client, clicks: str) -> str:
    """The clicks' events, and their identify calls, of which only the record has the time."""
    events = f"{database('ods')}.browser_event"
    queries = [
        f"""select
            toDateTime64(event_ts, 6, 'UTC'), toString(event_id), toString(assumeNotNull(click_id)),
            customer, is_server
        from {events}
        -- A flat record's lines share their place, and so an event knows its own customer.
        left any join (
            select place, click_id as own_click, customer from {_device_lines()} where click_id in {clicks}
        ) as own
            on (landed_at, ifNull(origin_partition, 0), origin_position) = own.place and click_id = own_click
        where click_id in {clicks}"""
    ]
    for mapping in store.of_events(client):
        records = f"(select * from {database('stg')}.record_raw where mapping = {format_str(mapping.name)})"
        queries.append(
            "select assumeNotNull(parseDateTime64BestEffortOrNull(event_timestamp, 6, 'UTC') as at), "
            f"'', toString(toUUIDOrZero(click_id)), {_customer('user_custom_id')}, false "
            f"from ({mapped_records(mapping, records)}) "
            f"where not is_event and at is not null and toUUIDOrZero(click_id) in {clicks}"
        )
    return " union all ".join(queries)
