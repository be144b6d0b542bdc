"""Takes erased people out of raw tables: STG's own, a load's, or a backup's.

All changes are listed first and then made, since a record's lines are known by one another.
"""

import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_query_value

from clickgate.common.settings import database
from clickgate.mapping.sql import ORIGIN_COLUMNS, stable_uuid
from clickgate.redaction.keys import MARKS, NAMES, Keys, ignored_ids
from clickgate.redaction.rules import Rules, field, unlinked
from clickgate.tables import (
    PLACE,
    SCRATCH,
    create_table,
    drop_tables,
    has_table,
    raw_tables,
    wait_for_replicas,
)

_CHANGES = """
    stream LowCardinality(String), fate LowCardinality(String), is_mapped Bool, click String, event String,
    landed_at DateTime64(6, 'UTC'), origin_partition Nullable(Int32), origin_position UInt64, line UInt64
"""
# A request with several calls gives several lines in one place.
_LINE = f"{PLACE}, cityHash64(raw)"


@dataclass
class Purge:
    client: Client
    keys: Keys
    # By stream. Some may be missing.
    tables: dict[str, str]
    # The table that lists the changes. With those of an earlier try in it, this one finishes them.
    changes: str

    def __post_init__(self) -> None:
        self.rules = Rules(self.keys)
        create_table(self.client, self.changes, _CHANGES)

    def run(self) -> None:
        self.find_calls()
        self.keep_orders(lambda: self.tables["table"])
        self.find_rest()
        self.apply()

    def find_calls(self) -> None:
        self._find_own("device")
        self._find_own("browser")
        self._find_beside("browser", "click", "device")

    def keep_orders(self, table: Callable[[], str]) -> None:
        if not self.count("stream = 'browser' and fate = 'out'"):
            return
        theirs = f"select * from {self.tables['browser']} where {self.has_fate('browser', 'out')}"
        orders = f"(select * from ({theirs}) where {self.rules.has_new_order()})"
        if not self.client.command(f"select count() from {orders}"):
            return
        locations = self.tables.get("location", self.tables["browser"])
        pages = (
            f"select {field('event_id')} as own_id, {field('page_url')} as url, {field('page_url_path')} as path "
            f"from {locations} where own_id in (select {field('event_id')} from {orders})"
        )
        self.client.command(
            f"""insert into {table()} (raw, {ORIGIN_COLUMNS})
            select * except (url, path) from (
                select
                    {self.rules.new_order("url", "path")} as line, url, path,
                    {ORIGIN_COLUMNS.replace("mapping", "''")}
                from (select *, {field("event_id")} as own_id from {orders}) as orders
                left any join ({pages}) as pages using (own_id)
            )
            where line not in (select raw from {table()} where position(raw, 'erased_event') > 0)"""
        )

    def find_rest(self) -> None:
        for stream in ("location", "geo", "table", "record"):
            self._find_own(stream)
        self._find_beside("location", "event", "browser")
        if self.count("is_mapped and fate != 'redacted'"):
            self._find_records()

    def apply(self) -> None:
        wait_for_replicas(self.client, self.changes)
        listed = self.client.query(
            f"select stream, groupUniqArray(fate) from {self.changes} group by 1"
        )
        redacted = (
            f"raw = {self.keys.redacted('raw')}, origin = {self.keys.redacted('origin::String')}"
        )
        # Each step changes the line by which the list knows it, so one line has one step.
        steps = {
            "out": "delete",
            "unlinked": f"update raw = {self.keys.redacted(unlinked('raw'))}",
            "redacted": f"update {redacted}",
        }

        def change(stream: str, fates: list[str]) -> None:
            commands = (f"{steps[f]} where {self.has_fate(stream, f)}" for f in steps if f in fates)
            self.client.command(f"alter table {self.tables[stream]} {', '.join(commands)}")

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda row: change(*row), listed.result_rows))

    def count(self, condition: str) -> int:
        return int(
            str(self.client.command(f"select count() from {self.changes} where {condition}"))
        )

    def has_fate(self, stream: str, *fates: str) -> str:
        listed = f"from {self.changes} where stream = '{stream}' and has({list(fates)}, fate)"
        return f"({_LINE}) in (select {PLACE}, line {listed})"

    def _find_own(self, stream: str) -> None:
        keys = self.keys
        is_theirs = self.rules.by_stream().get(stream, keys.has_line("raw"))
        own = f"if({field('kind')} = 'orders', 'unlinked', 'out')" if stream == "table" else "'out'"
        mentions = f"{keys.are_mentioned('raw')} or {keys.are_mentioned('origin::String')}"
        fate = f"multiIf({is_theirs}, {own}, {mentions}, 'redacted', '')"
        may_be = keys.may_be_in("raw", (*NAMES, "order") if stream == "table" else MARKS)
        self._add(stream, fate, f"{may_be} or {keys.may_be_in('origin')}")

    def _find_beside(self, stream: str, id_: str, *others: str, unless: str = "false") -> None:
        """The lines that a mapping made of the same call as a line of the `others` that goes."""
        gone = f"{self.changes} where has({list(others)}, stream) and fate = 'out' and is_mapped"
        is_beside = f"({PLACE}, {field(f'{id_}_id')}) in (select {PLACE}, {id_} from {gone})"
        self._add(
            stream,
            f"if({is_beside} and not {unless}, 'out', '')",
            f"({PLACE}) in (select {PLACE} from {gone})",
        )

    def _find_records(self) -> None:
        places = f"({PLACE}) in (select {PLACE} from {self.changes} where is_mapped and fate != 'redacted')"
        if "browser" in self.tables:
            is_needed = (
                f"({PLACE}, {field('click_id')}) in (select {PLACE}, {field('click_id')} "
                f"from {self.tables['browser']} where {places} and not {self.has_fate('browser', 'out')})"
            )
            for stream in ("device", "geo"):
                self._find_beside(stream, "click", "browser", "device", unless=f"({is_needed})")
        self._add("record", "'out'", places)

    def _add(self, stream: str, fate: str, candidates: str) -> None:
        if stream in self.tables:
            self.client.command(
                f"""insert into {self.changes}
                select
                    '{stream}', {fate} as fate, mapping != '', {field("click_id")}, {field("event_id")},
                    landed_at, origin_partition, origin_position, cityHash64(raw)
                from (select * from {self.tables[stream]} where {candidates})
                where fate != ''""",
                # Or the search itself would be tried on every line.
                settings={"query_plan_merge_filters": 0, "query_plan_filter_push_down": 0},
            )


def land_erasures(client: Client, log: str, keys: str, table: str) -> None:
    """The keys and the orders of some rows of stg.erasure_log. Safe to repeat."""
    client.command(f"insert into {keys} select arrayJoin(keys) from {log}")
    client.command(
        f"insert into {table} (raw, origin) select line, 'erasure' "
        f"from (select arrayJoin(orders) as line from {log}) "
        f"where line not in (select raw from {table} where origin = 'erasure')"
    )


def keep_out(
    client: Client, scratch: dict[str, str], table_for_orders: Callable[[], str]
) -> Counter[str]:
    """Of a load. It counts the lines that went by stream, and as `redacted` those that changed."""
    if not (keys := Keys.of_all_erasures(client)):
        return Counter()
    purge = Purge(client, keys, scratch, f"{database('meta')}.{SCRATCH}erased_{uuid.uuid4().hex}")
    if "device" in scratch:
        _mark_devices_and_clicks(client, purge.rules, scratch["device"])
    purge.find_calls()
    purge.keep_orders(table_for_orders)
    # Their other lines may come in this load or in another.
    client.command(
        f"insert into {keys.source} select distinct {keys.of('event', 'later')} from {purge.changes} "
        "where stream = 'browser' and fate = 'out' and match(event, '[^0-]')"
    )
    purge.find_rest()
    purge.apply()
    counts = client.query(
        f"""select if(is_out, stream, 'redacted'), uniqExact(place, if(is_out, line, 0)) from (
            select stream, ({PLACE}) as place, line, max(fate = 'out') as is_out
            from {purge.changes} group by all
        )
        where is_out or place not in (
            select {PLACE} from {purge.changes} where fate = 'out' and stream != 'record'
        )
        group by 1"""
    ).result_rows
    drop_tables(client, purge.changes)
    return Counter({row[0]: row[1] for row in counts})


def _mark_devices_and_clicks(client: Client, rules: Rules, lines: str) -> None:
    """What an erased customer signs in on is theirs, unless another customer has."""
    keys, device, click = rules.keys, rules.device(), field("click_id")
    client.command(f"insert into {keys.source} {rules.reused(lines)}")

    def mark(kind: str, id_: str, theirs: str, known: list[str]) -> None:
        new = f"select {id_} as id from {lines} where {theirs} and match(id, '[^0-]')"
        new += f" and not {keys.has('id', kind)}"
        if client.command(f"select count() from ({new})"):
            others = " union all ".join(
                f"select {keys.of('id', kind)} from ({query})" for query in known
            )
            client.command(
                f"insert into {keys.source} select distinct {keys.of('id', kind)} as key from ({new}) "
                f"where key not in ({others})"
            )

    def of_others(id_: str, table: str) -> str:
        return f"select {id_} as id from {table} where {rules.names_another()}"

    known = [of_others(device, table) for table in (lines, raw_tables()["device"])]
    # Of lines that have expired.
    if has_table(client, parsed := f"{database('ods')}.device_line"):
        known.append(
            f"select distinct user_domain_id as id from {parsed} where {keys.is_customer('user_custom_id')}"
        )
    # All strangers share a device that is made of an ignored id.
    ignored = format_query_value(["", *ignored_ids()])
    known.append(f"select arrayJoin(arrayMap(own -> {stable_uuid('own')}, {ignored})) as id")
    mark("device", device, keys.has(field("user_custom_id")), known)
    mark(
        "click",
        click,
        f"mapping = '' and {rules.is_their_device_line()}",
        [of_others(click, lines)],
    )
