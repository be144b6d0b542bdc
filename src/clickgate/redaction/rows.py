"""Takes erased people out of any other table, by its columns' types and names.

So it covers users' models and snapshots, kept releases, stored failures and developers' databases.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str, quote_identifier

from clickgate.mapping.rules import rule
from clickgate.redaction.keys import Keys
from clickgate.redaction.rules import unlinked

_ID_COLUMNS = (
    *("click_id", "event_id", "session_id", "person_id", "unique_field", "from_field"),
    *("value_field", "user_id", "user_domain_id", "user_custom_id", "customer_id", "previous_id"),
)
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

    @property
    def text(self) -> str:
        return f"ifNull(toString({self.sql}), '')"


@dataclass(frozen=True)
class Table:
    database: str
    name: str
    columns: tuple[Column, ...]
    has_masks: bool

    @property
    def sql(self) -> str:
        return f"{quote_identifier(self.database)}.{quote_identifier(self.name)}"

    @property
    def ids(self) -> list[Column]:
        return [c for c in self.columns if c.type in _UUIDS or c.name in _ID_COLUMNS]

    def has(self, *names: str) -> bool:
        return set(names) <= {column.name for column in self.columns}

    def with_only(self, *names: str) -> "Table":
        return replace(self, columns=tuple(c for c in self.columns if c.name in names))


def tables_where(client: Client, condition: str) -> list[Table]:
    rows = client.query(
        f"""
        select
            database,
            table,
            groupArray((
                name, type, is_in_sorting_key or is_in_partition_key or default_kind not in ('', 'DEFAULT')
            )),
            (database, table) in (select database, table from system.parts where active and has_lightweight_delete)
        from system.columns
        where (database, table) in (select database, name from system.tables where engine like '%MergeTree')
            and ({condition})
        group by database, table
        order by database, table
        """
    ).result_rows
    return [Table(row[0], row[1], tuple(Column(*c) for c in row[2]), bool(row[3])) for row in rows]


class Change:
    """What an erasure does to one table: rows go, orders lose their links, and text is redacted."""

    def __init__(self, table: Table, keys: Keys) -> None:
        self.table = table
        self.is_theirs = _any(
            keys.has_uuid(c.sql) if c.type in _UUIDS else _in_text(keys, c, keys.has(c.sql))
            for c in table.ids
        )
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

        texts = [column for column in table.columns if "String" in column.type]
        lines = [c for c in texts if c.name in _LINE_COLUMNS and not table.has("customer_id")]
        self.goes = _any(
            [f"({self.is_theirs}) and not ({self.is_order})"]
            + [_in_text(keys, c, keys.names_any(c.text)) for c in lines]
            + [_in_text(keys, c, keys.are_mentioned(c.text)) for c in texts if c.is_fixed]
        )
        self.loses_links = f"({self.is_theirs}) and {self.is_order}"
        free = [column for column in texts if not column.is_fixed]
        self.mentions = {c.name: _in_text(keys, c, keys.are_mentioned(c.text)) for c in free}
        self.redacted = {
            c.name: f"cast({keys.redacted(c.text)}, {format_str(c.type)})" for c in free
        }

    @property
    def applies(self) -> str:
        return _any([self.goes, self.loses_links, *self.mentions.values()])

    def remaining(self, rows: str) -> str:
        """A query for those rows as they are afterwards."""

        def replaced(values: dict[str, str]) -> str:
            listed = ", ".join(
                f"{value} as {quote_identifier(name)}" for name, value in values.items()
            )
            return f"* replace ({listed})" if values else "*"

        links = {name: f"if(loses_links, {value}, {name})" for name, value in self.unlinked.items()}
        texts = {
            name: f"if({self.mentions[name]}, {value}, {quote_identifier(name)})"
            for name, value in self.redacted.items()
        }
        kept = f"select *, {self.loses_links} as loses_links from {rows} where not ({self.goes})"
        return (
            f"select {replaced(texts)} from (select * except (loses_links) from "
            f"(select {replaced(links)} from ({kept}))) settings prefer_column_name_to_alias = 1"
        )


def sweep(client: Client, keys: Keys, tables: list[Table], rebuilt: set[str]) -> list[Table]:
    """Gives those whose rows it changed. Of the `rebuilt`, only what a build has deleted is left."""

    def sweep_one(table: Table) -> bool:
        is_rebuilt = f"{table.database}.{table.name}" in rebuilt
        change = Change(table, keys)
        has_changed = not is_rebuilt and _apply(client, change)
        if table.has_masks:
            _drop_masked(client, change)
        return has_changed

    # ClickHouse writes a part anew on one core.
    with ThreadPoolExecutor(3) as pool:
        return [
            t for t, changed in zip(tables, pool.map(sweep_one, tables), strict=True) if changed
        ]


def _apply(client: Client, change: Change) -> bool:
    steps = {change.goes: "delete"}
    if change.unlinked:
        assignments = ", ".join(f"{name} = {value}" for name, value in change.unlinked.items())
        steps[change.loses_links] = f"update {assignments}"
    for name, condition in change.mentions.items():
        steps[condition] = f"update {quote_identifier(name)} = {change.redacted[name]}"
    counts = ", ".join(f"countIf({condition})" for condition in steps)
    found = client.query(f"select {counts} from {change.table.sql}").result_rows[0]
    for (condition, step), count in zip(steps.items(), found, strict=True):
        if count:
            client.command(f"alter table {change.table.sql} {step} where {condition}")
    return any(found)


def _drop_masked(client: Client, change: Change) -> None:
    """A row that a build has deleted stays on disk until a merge."""
    table = change.table.sql
    for (partition,) in client.query(
        f"select distinct _partition_id from {table} prewhere not _row_exists where {change.applies} "
        "settings apply_deleted_mask = 0"
    ).result_rows:
        client.command(f"alter table {table} apply deleted mask in partition id '{partition}'")


def _in_text(keys: Keys, column: Column, test: str) -> str:
    return f"({keys.may_be_in(column.text)} and {test})"


def _any(conditions: Iterable[str]) -> str:
    return " or ".join(f"({condition})" for condition in conditions) or "false"
