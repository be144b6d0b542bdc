"""All that an erasure would remove, as JSON."""

import json
import tempfile
from pathlib import Path

from clickhouse_connect.driver import Client

from clickgate.common.settings import database
from clickgate.erasure.marts import tables_with_people
from clickgate.erasure.survey import Survey, hashed
from clickgate.redaction.lines import Purge
from clickgate.redaction.rows import Change
from clickgate.tables import PLACE, raw_tables


def export(client: Client, survey: Survey, file: Path) -> int:
    """Gives the number of rows. Copies, such as kept releases, and others' mentions are left out."""
    keys = hashed(client, survey.rows, f"{survey.table}_keys")
    queries = _lines(Purge(client, keys, raw_tables(), f"{survey.table}_lines"))
    copies = tuple(map(database, ("dm_draft", "dm_releases", "dq")))
    # Another customer's event may be within a session of theirs, which then tells of it too.
    events, mixed = f"{database('dm_draft')}.events", ""
    people = tables_with_people(client)
    if any(f"{t.database}.{t.name}" == events and t.has("session_id") for t in people):
        mixed = (
            f"select session_id from {events} "
            f"where {keys.has_uuid('session_id', ['event'])} and not {keys.has_uuid('event_id', ['event'])}"
        )
    for own in people:
        is_copy = own.database in copies or "_dev" in own.database.removeprefix(database(""))
        if own.ids and not is_copy:
            event = [column for column in own.columns if column[:2] == ("event_id", "UUID")]
            theirs = Change(own, keys, event or None).is_theirs
            if mixed and own.has("session_id") and not (event or own.has("order_id")):
                theirs = f"({theirs}) and (session_id is null or session_id not in ({mixed}))"
            queries[f"{own.database}.{own.name}"] = f"select * from {own.sql} where {theirs}"
    tables = {name: rows for name, query in queries.items() if (rows := _rows(client, query))}
    # Only its owner can read it, and it appears whole.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=file.parent, delete=False) as draft:
        json.dump(tables, draft, ensure_ascii=False, indent=1)
    Path(draft.name).replace(file)
    return sum(map(len, tables.values()))


def _lines(purge: Purge) -> dict[str, str]:
    purge.find_calls()
    purge.find_rest()
    queries = {
        table: f"select * from {table} where {purge.has_fate(stream, 'out', 'unlinked')}"
        for stream, table in purge.tables.items()
    }
    # A request may have other people's calls too. Theirs are in the lines that were made of it.
    for stream in ("browser", "device"):
        queries[purge.tables["record"]] += (
            f" and ({PLACE}) not in (select {PLACE} from {purge.tables[stream]} "
            f"where ({PLACE}) in (select {PLACE} from {purge.changes}) and not {purge.has_fate(stream, 'out')})"
        )
    return queries


def _rows(client: Client, query: str) -> list[object]:
    settings = {"output_format_json_validate_utf8": 1, "output_format_json_quote_decimals": 1}
    answer = client.raw_query(query, settings=settings, fmt="JSONEachRow")
    return [json.loads(line) for line in answer.splitlines()]
