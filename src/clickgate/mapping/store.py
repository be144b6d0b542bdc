"""The mappings that STG's records were loaded with, and applying a corrected one to them."""

import json
import uuid
from dataclasses import replace
from hashlib import sha256

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str

from clickgate.common.errors import Refused
from clickgate.common.settings import STREAMS, TABLES, database, on_cluster
from clickgate.common.terminal import say
from clickgate.mapping.definition import Mapping
from clickgate.mapping.sql import ORIGIN_COLUMNS, all_lines, stream_lines
from clickgate.mapping.table_sql import table_lines
from clickgate.tables import PLACE, SCRATCH, has_table, wait_for_replicas

# Digests of the built-in mappings as earlier releases stored them. An upgrade must not stop a load.
_EARLIER_BUILT_INS = (
    *("f8cf173068f62e79", "aec29c05b9159f0f", "bc60474ab8a9056e"),
    *("1537b88bd4f9d7d9", "adb894bb473d971c", "70dae9c7b784d3b6"),
    *("d62c9e965b823581", "1bffec087efcf804", "7deb719e0f73ef84"),
    *("f11f86bf9d3f6c10", "5b78195e479ecb97", "f162f7f53ca80f1a"),
    *("311ec2109037a9e9", "e1da55e282bb3806", "64f85d98a337cfb1"),
)


def _definitions(client: Client) -> dict[str, str]:
    newest = (
        f"select name, argMax(definition, applied_at) from {database('stg')}.mappings group by name"
    )
    return dict(client.query(newest).result_rows)  # type: ignore[arg-type]


def stored(client: Client, name: str) -> Mapping | None:
    definition = _definitions(client).get(name)
    return Mapping(**json.loads(definition)) if definition else None


def of_events(client: Client) -> list[Mapping]:
    found = [Mapping(**json.loads(definition)) for definition in _definitions(client).values()]
    return [mapping for mapping in found if not mapping.kind]


def _outdated(client: Client) -> list[str]:
    return sorted(
        name
        for name, definition in _definitions(client).items()
        if sha256(definition.encode()).hexdigest()[:16] in _EARLIER_BUILT_INS
    )


def warn_if_outdated(client: Client) -> None:
    for name in _outdated(client):
        say(
            f"Warning: some records were loaded with an earlier version of the mapping {name}, which "
            f"read less of them. `clickgate remap {name}` reads them again.",
            "yellow",
        )


def refuse_if_changed(client: Client, mapping: Mapping, given_as: str) -> None:
    is_upgrade = given_as in _outdated(client)
    if stored(client, mapping.name) not in (None, mapping) and not is_upgrade:
        given_as += f" --as {mapping.kind}" * bool(mapping.kind)
        raise Refused(
            f"The mapping {mapping.name} has changed since it was last used. Apply it to what is "
            f"loaded with `clickgate remap {given_as}`, or give its file another name."
        )


def with_loaded_ids(client: Client, mapping: Mapping) -> Mapping:
    """Until an earlier built-in's records are remapped, an event that comes again must get the id that it has."""
    if mapping.name in _outdated(client) and (earlier := stored(client, mapping.name)):
        return replace(mapping, ids_per_device=earlier.ids_per_device)
    return mapping


def remember(client: Client, mapping: Mapping) -> None:
    """An earlier built-in stays on record until its records are remapped."""
    if mapping.name not in _outdated(client):
        _record(client, mapping)


def _record(client: Client, mapping: Mapping) -> None:
    row = [mapping.name, mapping.as_json()]
    client.insert(f"{database('stg')}.mappings", [row], column_names=["name", "definition"])


def streams_of(mapping: Mapping) -> tuple[str, ...]:
    return (TABLES,) if mapping.kind else STREAMS


def write_lines(client: Client, mapping: Mapping, records: str, tables: dict[str, str]) -> None:
    """Hold the load lock."""

    def insert(table: str, columns: str, rows: str, **settings: str) -> None:
        client.command(
            f"insert into {table} ({columns}, {ORIGIN_COLUMNS}) {rows}",
            settings={"max_insert_threads": 2, "min_insert_block_size_bytes": 2**26} | settings,
        )

    if mapping.kind:
        insert(tables[TABLES], "raw", table_lines(mapping, records))
        return
    # So that each record is parsed once.
    lines = f"{database('meta')}.{SCRATCH}mapped_{uuid.uuid4().hex}"
    client.command(
        f"create table {lines}{on_cluster()} engine = {'Replicated' * bool(on_cluster())}MergeTree "
        "order by tuple() settings min_parts_to_merge_at_once = 99 empty as "
        f"select {', '.join(f'raw as {stream}' for stream in STREAMS)}, {ORIGIN_COLUMNS} from {records}"
    )
    # Lazily, ClickHouse works a step out again for each branch that uses it.
    eagerly = {"short_circuit_function_evaluation": "disable"}
    insert(lines, ", ".join(STREAMS), all_lines(mapping, records), **eagerly)
    for stream in STREAMS:
        insert(tables[stream], "raw", stream_lines(stream, lines))
    client.command(f"drop table {lines}{on_cluster()} sync")


def loaded_with(client: Client, name: str) -> dict[str, str]:
    """The stored mappings of that name, by the account that each is for."""
    known = _definitions(client)
    return {own[len(name) + 1 :]: own for own in known if f"{own}@".startswith(f"{name}@")}


def remap(client: Client, mapping: Mapping, loaded_as: str) -> int:
    """Derive the lines of those records anew, and file them under `mapping`. Hold both locks. Safe to repeat."""
    stg = database("stg")
    own = f"mapping in ({format_str(mapping.name)}, {format_str(loaded_as)})"
    if loaded_as != mapping.name:
        client.command(
            f"alter table {stg}.record_raw update mapping = {format_str(mapping.name)} where {own}"
        )
    records = f"(select * from {stg}.record_raw where {own})"
    batches = f"landed_at in (select distinct landed_at from {records})"
    wait_for_replicas(client, f"{stg}.record_raw")
    streams = streams_of(mapping)
    # A record with several people's calls goes when one of them is erased. The others' lines stay.
    has_record = f"({PLACE}) in (select {PLACE} from {records})"
    for stream in streams:
        client.command(f"alter table {stg}.{stream}_raw delete where {own} and {has_record}")
    write_lines(client, mapping, records, {stream: f"{stg}.{stream}_raw" for stream in streams})
    # The next build then finds these batches unread, and the gates judge them again.
    for table in [f"{database('ods')}.{s}_line" for s in streams] + [
        f"{database('dq')}.published_batches"
    ]:
        if has_table(client, table):
            client.command(f"alter table {table} delete where {batches}")
    _record(client, mapping)
    if loaded_as != mapping.name:
        client.command(f"alter table {stg}.mappings delete where name = {format_str(loaded_as)}")
    return int(client.query(f"select count() from {records}").result_rows[0][0])
