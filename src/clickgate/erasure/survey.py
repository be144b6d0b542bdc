"""Asks the models who the ids stand for, and what is theirs: dds.known_as and dds.event_owner.

The answer is a table with a row for each `subject`, `kind` and `id`.
"""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from clickhouse_connect.driver import Client

from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.mapping.rules import rule
from clickgate.mapping.sql import stable_uuid
from clickgate.redaction.keys import UUIDS, Keys, is_distinctive
from clickgate.redaction.rules import order_line
from clickgate.tables import create_table, drop_tables, has_table, raw_tables

MODELS = ["+known_as", "+event_owner", "+order_event", "+order_record"]
_NIL = "00000000-0000-0000-0000-000000000000"


class Ambiguous(Refused):
    """An id stands for several people."""


def hashed(client: Client, ids: str, table: str) -> Keys:
    """Fills the table with the keys for a survey's rows."""
    keys = Keys(table, ids=ids)
    names = f"(select arrayJoin([id, lowerUTF8(id)]) as name from {ids} where kind in ('customer', 'address'))"
    # The empty one says that there are any.
    mentioned = (
        f"(select arrayJoin([id, '']) as word from {ids} "
        f"where kind in ('customer', 'name') and {is_distinctive('id')})"
    )
    queries = [
        f"select {keys.of('name')} from {names}",
        *(
            f"select {keys.of('id', own)} from {ids} where kind = '{own}'"
            for own in (*UUIDS, "order", "ip")
        ),
        f"select {keys.of('word', 'mention')} from {mentioned}",
    ]
    drop_tables(client, table)
    create_table(client, table, "key FixedString(16)")
    client.command(f"insert into {table} {' union all '.join(queries)}")
    return keys


@dataclass
class Survey:
    client: Client
    table: str
    notes: list[str] = field(default_factory=list)
    # The ids that stand for nobody here.
    unknown: list[str] = field(default_factory=list)

    def take(self, subjects: Sequence[str]) -> "Survey":
        """Build the MODELS first."""
        self.drop()
        create_table(self.client, self.table, "subject String, kind String, id String")
        self._put((subject, "asked", subject) for subject in subjects)
        self._find_people()
        self._find_events()
        self._judge_strangers()
        self._find_orders()
        self._find_traces()
        return self

    def drop(self) -> None:
        drop_tables(self.client, *(self.table + part for part in ("", "_keys", "_lines")))

    @property
    def rows(self) -> str:
        """A subquery for the answer."""
        unknown = f"select subject from {self._of('unknown')}"
        return f"(select * from {self.table} where subject not in ({unknown}))"

    def counts(self) -> dict[str, Counter[str]]:
        """By subject and kind."""
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for subject, kind, count in self._rows(
            f"select subject, kind, uniqExact(id) from {self.table} group by all"
        ):
            found[subject][kind] = count
        return found

    def _find_people(self) -> None:
        known = f"{database('dds')}.known_as"
        devices = dict(
            self._rows(f"select id, toString(toUUIDOrZero({stable_uuid('id')})) from {self.table}")
        )
        self._put(
            (subject, "sought", id_)
            for subject, device in devices.items()
            for id_ in (subject.lower(), device)
        )
        matches: dict[tuple[str, str], set[str]] = defaultdict(set)
        for kind, id_, person in self._rows(
            f"select distinct kind, id, toString(person_id) from {known} "
            f"where lowerUTF8(id) in (select id from {self._of('sought')})"
        ):
            matches[kind, id_.lower()].add(person)
            # The models tell Ö from ö.
            matches[f"exact {kind}", id_].add(person)
        people: dict[str, str] = {}
        for subject, device in devices.items():
            by = [("exact customer", subject.encode().lower().decode())]
            by += [("customer", subject.lower()), ("address", subject.lower()), ("device", device)]
            found = next((matches[key] for key in by if matches[key]), {device})
            if len(found) > 1:
                raise Ambiguous(
                    f"{subject} stands for {len(found):,} customers. Name the one to erase by their own id, "
                    "which `clickgate explain` or dds.known_as gives. Nothing was changed."
                )
            people.setdefault(min(found), subject)
            if others := matches["address", subject.lower()] - found:
                self._note_namesakes(subject, others)
        self._put((subject, "person", person) for person, subject in people.items())

        theirs = self._rows(
            f"select distinct toString(person_id), toString(untied_id), kind, id from {known} "
            f"where person_id in {self._uuids('person')}"
        )
        rows = {(people[p], "person", untied) for p, untied, *_ in theirs}
        rows |= {
            (people[p], "used" if kind == "device" else kind, id_) for p, _, kind, id_ in theirs
        }
        self._put((subject, "sought", id_) for subject, kind, id_ in rows if "@" in id_)
        self._put(rows - self._shared_addresses(rows))
        self._put(
            (subject, "used", id_) for id_, subject in people.items() if id_ == devices[subject]
        )
        # A tracker's single id, which no visit has confirmed as a customer's.
        self._add(
            f"select subject, 'person', toString({rule('person_of', 'subject')}) from {self._of('used')} "
            f"where id in (select id from {self._of('person')})"
        )
        self._add(
            f"""select distinct subject, arrayJoin(['person', 'used']), toString(person_id)
            from (select lowerUTF8(id) as address, person_id from {known} where kind = 'visitor') as visitors
            inner join (
                select subject, lowerUTF8(id) as address from {self.table}
                where kind in ('asked', 'customer', 'address')
            ) as own using (address)"""
        )

    def _shared_addresses(self, rows: set[tuple[str, str, str]]) -> set[tuple[str, str, str]]:
        """Those that another customer has too, who would be erased with them."""
        own = {id_ for _, kind, id_ in rows if kind == "customer"}
        addresses = {row for row in rows if row[1] == "address" and row[2] not in own}
        if not addresses:
            return set()
        others: dict[str, set[str]] = defaultdict(set)
        for id_, person in self._rows(
            f"select distinct id, toString(person_id) from {database('dds')}.known_as "
            f"where id in (select id from {self._of('sought')}) and kind in ('customer', 'address') "
            f"and person_id not in {self._uuids('person')}"
        ):
            others[id_].add(person)
        shared = {row for row in addresses if others[row[2]]}
        for subject, _, id_ in sorted(shared):
            self._note_namesakes(subject, others[id_])
        return shared

    def _note_namesakes(self, subject: str, people: set[str]) -> None:
        names = self.client.query(
            f"select distinct id from {database('dds')}.known_as "
            "where kind = 'customer' and person_id in {people:Array(UUID)} order by id",
            {"people": sorted(people)[:5]},
        ).result_columns[0]
        self.notes.append(
            f"The customer {' and '.join(names)} has the e-mail address of {subject}, and no order ties "
            "them together. If that is the same person, erase that id too."
        )

    def _find_events(self) -> None:
        """The `owner` is a subject, or empty for anyone else."""

        def by_id(kind: str) -> str:
            return f"(select toUUID(id) as id, min(subject) as subject from {self._of(kind)} group by id)"

        self._add(
            f"""
            with
            owned as (
                select
                    event_id, click_id, user_id, used.subject as visitor,
                    if(person_id is null, null, ifNull(people.subject, '')) as owner
                from (select * from {database("dds")}.event_owner where user_id in {self._uuids("used")}) as own
                left join {by_id("person")} as people on own.person_id = people.id
                left join {by_id("used")} as used on own.user_id = used.id
            ),
            by_device as (select *, ifNull(min(owner) over (partition by user_id), visitor) as sole from owned),
            judged as (select *, coalesce(owner, nullIf(sole, '')) as whose from by_device)
            select distinct assumeNotNull(entry.1), entry.2, assumeNotNull(toString(entry.3))
            from (select *, min(whose) over (partition by click_id) as of_click from judged)
            array join [
                (whose, 'event', event_id), (of_click, 'click', click_id), (sole, 'device', user_id)
            ] as entry
            where entry.1 != '' and entry.3 != '{_NIL}'
            """
        )
        # The models know nothing of an event that has only rejected lines.
        lines = f"{database('ods')}.browser_line"
        rejected = f"{lines} where click_id in {self._uuids('click')} and error_reason is not null"
        self._add(
            f"""select '', 'event', toString(event_id) from {lines}
            where event_id in (select event_id from {rejected}) and event_id != '{_NIL}'
            group by event_id having min(error_reason is not null)"""
        )
        # A session has its first event's id, but a user's model may give it the click's.
        self._add(
            f"select '', 'session', id from {self._of('click')} "
            f"where toUUID(id) not in (select event_id from {lines} where event_id in {self._uuids('click')})"
        )

    def _judge_strangers(self) -> None:
        """The ids that are no customer's."""
        for subject, counts in self.counts().items():
            if counts["customer"] or not counts["person"]:
                continue
            self._put([(subject, "address" if "@" in subject else "name", subject.lower())])
            if counts["device"]:
                continue
            if "@" in subject and self._is_mentioned(subject):
                self.notes.append(
                    f"No customer or device has the id {subject}. Only its mentions are redacted."
                )
            else:
                self.unknown.append(subject)
        self._put((subject, "unknown", "") for subject in self.unknown)
        keys = Keys()
        was_erased = f"{keys.has('subject')} or {keys.has(stable_uuid('subject'), 'device')}"
        for (subject,) in self._rows(
            f"select subject from {self._of('unknown')} where {was_erased}"
        ):
            self.unknown.remove(subject)
            self.notes.append(f"{subject} was erased before, and nothing is left.")

    def _is_mentioned(self, address: str) -> bool:
        # By a name of its own, so that the address is in no statement.
        trial = uuid.uuid4().hex
        self._put([(address, trial, address.lower())])
        own = f"(select * replace ('address' as kind) from {self._of(trial)})"
        keys = hashed(self.client, own, f"{self.table}_keys")
        found = f"{keys.may_be_in('raw')} and {keys.are_mentioned('raw')}"
        return any(
            self._rows(f"select 1 from {table} where {found} limit 1")
            for table in raw_tables().values()
        )

    def _find_orders(self) -> None:
        dds, is_theirs = database("dds"), f"event_id in {self._uuids('event')}"
        if not has_table(self.client, f"{dds}.order_event"):
            return
        line = order_line(
            "event_id",
            "toString(event_ts)",
            "ifNull(properties, '')",
            event_type="transform(role::String, ['order', 'cancellation'], ['', 'cancel_order'])",
        )
        self._add(
            f"""select '', 'line', {line}
            from (select * from {dds}.event_enriched where {is_theirs}) as events
            inner join (
                select assumeNotNull(event_id) as event_id, role from {dds}.order_event
                where role not in ('excluded', 'uncounted')
            ) as orders using (event_id)"""
        )
        self._add(
            f"""select distinct '', 'order', arrayJoin([account, if(is_booked, account, '')]) || '/' || id_key
            from {dds}.order_record
            where booked_as in {self._uuids("person")} or booked_as is null and {is_theirs}"""
        )

    def _find_traces(self) -> None:
        geo, events = f"{database('ods')}.geo_line", f"{database('dm')}.events"
        is_theirs = f"click_id in {self._uuids('click')}"
        if self._has_column(geo, "ip_address"):
            self._add(
                f"""select '', 'ip', assumeNotNull(ip_address) from {geo}
                where ip_address in (select ip_address from {geo} where {is_theirs})
                group by ip_address having min({is_theirs})"""
            )
        if self._has_column(events, "page_url_path"):
            self._add(
                f"select distinct '', 'page', assumeNotNull(page_url_path) from {events} "
                f"where event_id in {self._uuids('event')} and page_url_path is not null"
            )
        # Releases up to format 1.4 have this person_id.
        unkeyed = rule("hashed_uuid", "'customer:' || id")
        self._add(f"select subject, 'person', {unkeyed} from {self._of('customer')}")

    def _has_column(self, table: str, name: str) -> bool:
        if not has_table(self.client, table):
            return False
        return any(column[0] == name for column in self._rows(f"describe {table}"))

    def _of(self, kind: str) -> str:
        return f"(select * from {self.table} where kind = '{kind}')"

    def _uuids(self, kind: str) -> str:
        return f"(select toUUID(id) from {self._of(kind)})"

    def _rows(self, query: str) -> list[Any]:
        return list(self.client.query(query).result_rows)

    def _put(self, rows: Iterable[tuple[str, str, str]]) -> None:
        """As data, which no query log keeps."""
        if listed := list(rows):
            self.client.insert(self.table, listed)

    def _add(self, query: str) -> None:
        self.client.command(f"insert into {self.table} {query}", settings={"join_use_nulls": 1})
