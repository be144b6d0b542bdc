"""Takes erased people out of any other table, by its columns' types and names.

So it covers users' models and snapshots, kept releases, stored failures and developers' databases.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_query_value, format_str, quote_identifier

from clickgate.mapping.rules import rule
from clickgate.redaction.keys import MARKS, NAMES, UUIDS, Keys
from clickgate.redaction.rules import unlinked

_ID_COLUMNS = (
    *("click_id", "event_id", "session_id", "person_id", "unique_field", "from_field"),
    *("value_field", "user_id", "user_domain_id", "user_custom_id", "customer_id", "previous_id"),
)
# By the end of its name, the kinds of key that a column can hold. Any other may hold them all.
_KINDS = {
    ("event_id",): ("event",),
    ("session_id",): ("event", "session"),
    ("click_id",): ("click",),
    ("user_id", "user_domain_id"): ("device",),
    ("person_id", "guest_id"): ("person", "device"),
    ("user_custom_id", "customer_id", "previous_id"): (),
}
_SMALL = 100_000
_UUIDS = ("UUID", "Nullable(UUID)")
_LINE_COLUMNS = ("raw", "rejected_raw", "row_key")


class Column(NamedTuple):
    name: str
    type: str
    # ClickHouse cannot update it.
    is_fixed: bool

    @property
    def sql(self) -> str:
        return quote_identifier(self.name)

    def may_have(self, keys: Keys, kinds: Sequence[str] = NAMES) -> str:
        """On the column as it is stored, if it can: a dictionary is then searched once."""
        plain = re.sub(r"LowCardinality\(|Nullable\(|\)", "", self.type)
        if plain == "Array(String":
            return f"arrayExists(item -> ifNull({keys.may_be_in('item', kinds)}, 0), {self.sql})"
        if plain == "String":
            return f"ifNull({keys.may_be_in(self.sql, kinds)}, 0)"
        return keys.may_be_in(self.text, kinds)

    def is_theirs(self, keys: Keys) -> str:
        kinds = next((own for ends, own in _KINDS.items() if self.name.endswith(ends)), UUIDS)
        if self.type in _UUIDS and kinds:
            return keys.has_uuid(self.sql, kinds)
        return f"{self.may_have(keys, MARKS)} and {keys.has(self.sql, '', *kinds)}"

    @property
    def text(self) -> str:
        return f"ifNull(toString({self.sql}), '')"


@dataclass(frozen=True)
class Table:
    database: str
    name: str
    columns: tuple[Column, ...]
    rows: int
    # Of its parts that have rows which a build has deleted.
    masked_rows: int

    @property
    def sql(self) -> str:
        return f"{quote_identifier(self.database)}.{quote_identifier(self.name)}"

    @property
    def ids(self) -> list[Column]:
        return [c for c in self.columns if c.type in _UUIDS or c.name in _ID_COLUMNS]

    def has(self, *names: str) -> bool:
        return set(names) <= {column.name for column in self.columns}


def tables_where(client: Client, condition: str) -> list[Table]:
    rows = client.query(
        f"""
        select
            database,
            table,
            groupArray((
                name, type, is_in_sorting_key or is_in_partition_key or default_kind not in ('', 'DEFAULT')
            )),
            any(rows),
            any(masked_rows)
        from system.columns
        left join (
            select
                database, table, sum(parts.rows) as rows,
                sumIf(parts.rows, has_lightweight_delete) as masked_rows
            from system.parts as parts where active group by database, table
        ) as sizes using (database, table)
        where (database, table) in (select database, name from system.tables where engine like '%MergeTree')
            and ({condition})
        group by database, table
        order by database, table
        """
    ).result_rows
    return [Table(row[0], row[1], tuple(Column(*c) for c in row[2]), *row[3:]) for row in rows]


class Change:
    """What an erasure does to one table: rows go, orders lose their links, and text is redacted.

    With `among`, only those columns are looked at.
    """

    def __init__(self, table: Table, keys: Keys, among: Sequence[Column] | None = None) -> None:
        self.table = table
        among = table.columns if among is None else among
        self.is_theirs = _any(c.is_theirs(keys) for c in table.ids if c in among)
        self.is_order, self.unlinked = "false", {}
        if table.has("kind", "customer_id", "is_erased"):
            order = f"account || '/' || {rule('id_key', 'order_id')}"
            if table.has("account"):
                self.is_theirs += (
                    f" or customer_id = '' and not is_erased and {keys.has(order, 'order')}"
                )
            self.is_order, self.unlinked = (
                "kind = 'orders'",
                {"customer_id": "''", "is_erased": "true"},
            )
            if table.has("rejected_raw"):
                self.unlinked["rejected_raw"] = unlinked("rejected_raw")
        elif table.has("order_id") and all(
            "Nullable" in c.type and not c.is_fixed for c in table.ids
        ):
            self.is_order = "toString(order_id) != ''"
            self.unlinked = {column.name: "null" for column in table.ids}
            if any(column.name == "traits" and "Map" in column.type for column in table.columns):
                self.unlinked["traits"] = "map()"

        texts = [column for column in among if "String" in column.type]
        mentions = {c: f"{c.may_have(keys)} and {keys.are_mentioned(c.text)}" for c in texts}
        lines = [c for c in texts if c.name in _LINE_COLUMNS and not table.has("customer_id")]
        self.goes = _any(
            [f"({self.is_theirs}) and not ({self.is_order})"]
            + [f"{c.may_have(keys, MARKS)} and {keys.names_any(c.text)}" for c in lines]
            + [mentions[column] for column in texts if column.is_fixed]
        )
        self.loses_links = f"({self.is_theirs}) and {self.is_order}"
        # By column, the rows that mention them, and its value there.
        self.redacted = {
            c: (mentions[c], f"cast({keys.redacted(c.text)}, {format_str(c.type)})")
            for c in texts
            if not c.is_fixed
        }

    @property
    def steps(self) -> dict[str, str]:
        """Each mutation, by its condition."""
        steps = {self.goes: "delete"}
        if self.unlinked:
            assignments = ", ".join(f"{name} = {value}" for name, value in self.unlinked.items())
            steps[self.loses_links] = f"update {assignments}"
        return steps | {
            rows: f"update {c.sql} = {value}" for c, (rows, value) in self.redacted.items()
        }

    @property
    def applies(self) -> str:
        return _any(self.steps)

    def remaining(self, rows: str) -> str:
        """A query for those rows as they are afterwards."""

        def replaced(values: dict[str, str]) -> str:
            listed = ", ".join(f"{value} as {name}" for name, value in values.items())
            return f"* replace ({listed})" if values else "*"

        links = {name: f"if(loses_links, {value}, {name})" for name, value in self.unlinked.items()}
        texts = {c.sql: f"if({own}, {value}, {c.sql})" for c, (own, value) in self.redacted.items()}
        kept = f"select *, {self.loses_links} as loses_links from {rows} where not ({self.goes})"
        return (
            f"select {replaced(texts)} from (select * except (loses_links) from "
            f"(select {replaced(links)} from ({kept}))) settings prefer_column_name_to_alias = 1"
        )


def sweep(
    client: Client, keys: Keys, tables: list[Table], rebuilt: Collection[str] = ()
) -> list[Table]:
    """Gives those whose rows it changed. Of the `rebuilt`, only what a build has deleted is left."""

    def sweep_one(table: Table) -> bool:
        is_rebuilt = f"{table.database}.{table.name}" in rebuilt
        # A total has no id to look for, and a small table is sooner written than searched.
        if table.masked_rows and (not table.ids or table.masked_rows < _SMALL):
            client.command(f"alter table {table.sql} apply deleted mask")
            table = replace(table, masked_rows=0)
        if is_rebuilt and not table.masked_rows:
            return False
        return _sweep(client, keys, table, "not _row_exists" if is_rebuilt else "true")

    # ClickHouse writes a part anew on one core.
    with ThreadPoolExecutor(3) as pool:
        return [
            t for t, changed in zip(tables, pool.map(sweep_one, tables), strict=True) if changed
        ]


def _sweep(client: Client, keys: Keys, table: Table, rows: str) -> bool:
    """A row that a build has deleted stays on disk until a merge, so those are searched too."""

    def by_part(tests: Collection[str], condition: str) -> Sequence[Sequence[Any]]:
        found = ", ".join(f"max(toBool({test}))" for test in tests)
        return client.query(
            f"select _partition_id, _part, _row_exists, [{found}] as found from {table.sql} "
            f"where {condition} and ({_any(tests)}) group by 1, 2, 3 settings apply_deleted_mask = 0"
        ).result_rows

    # First a quick look for the columns and the partitions that may have anything.
    by_ids_alone = not keys.are_in_text and table.ids and table.rows > _SMALL
    columns = (
        table.ids
        if by_ids_alone
        else [c for c in table.columns if "String" in c.type or c in table.ids]
    )
    quick = [
        c.is_theirs(keys)
        if c.type in _UUIDS
        else c.may_have(keys, MARKS if c in table.ids or c.name in _LINE_COLUMNS else NAMES)
        for c in columns
    ]
    if not (columns and (parts := by_part(quick, rows))):
        return False
    among = [c for n, c in enumerate(columns) if any(part[3][n] for part in parts)]
    steps = Change(table, keys, among).steps
    parts = by_part(
        steps,
        f"{rows} and _partition_id in {format_query_value(tuple({p[0] for p in parts} | {''}))}",
    )

    shown = [part for part in parts if part[2]]
    for number, (condition, step) in enumerate(steps.items()):
        if partitions := {part[0] for part in shown if part[3][number]}:
            within = f"in partition id '{min(partitions)}'" * (len(partitions) == 1)
            client.command(f"alter table {table.sql} {step} {within} where {condition}")
    # A delete has written those anew.
    renewed = {part[1] for part in shown if part[3][0]}
    for partition in {part[0] for part in parts if not part[2] and part[1] not in renewed}:
        client.command(f"alter table {table.sql} apply deleted mask in partition id '{partition}'")
    return bool(shown)


def _any(conditions: Iterable[str]) -> str:
    return " or ".join(f"({condition})" for condition in conditions) or "false"
