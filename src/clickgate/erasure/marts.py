"""Carries an erasure from STG to every other table: by a build where it can, else row by row."""

import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common.settings import Server, database
from clickgate.common.terminal import say
from clickgate.pipeline import releases
from clickgate.pipeline.build import build_draft, correct_marts, prepare
from clickgate.project.dbt_runner import NodeResult, run_macro
from clickgate.redaction.keys import Keys
from clickgate.redaction.rows import Table, sweep, tables_where
from clickgate.tables import drop_tables

_LAYERS = ("ods", "dds", "dm", "dm_draft", "dm_releases", "dq", "meta")
_PAGE_COLUMNS = ("page", "page_url_path", "entry_page", "from_page", "to_page")


def carry_upwards(
    server: Server, client: Client, keys: Keys, variables: dict[str, Any] | None, publish: bool
) -> None:
    """Hold the build lock."""
    dm, kept = database("dm"), database("dm_releases")
    copies = [table for table in tables_with_people(client) if table.database == kept]
    staying = releases.newest_copies(client, max(project.variable("releases_kept") - 1, 1))
    # Meanwhile, since dbt leaves a core idle. The others may go with the next release.
    with ThreadPoolExecutor(1) as pool:
        swept = pool.submit(sweep, client, keys, [t for t in copies if t.name in staying])
        red = _build_draft(server, client, keys, variables)
        swept.result()

    before = releases.confirmations(client)
    may_publish = publish and not releases.is_held(client)
    if may_publish and not red:
        run_macro(server, "switch_marts", variables, publish=True)
    is_published = releases.confirmations(client) > before
    tables = [table for table in tables_with_people(client) if table.database in (dm, kept)]
    older = {table.name for table in copies} - set(staying)
    # What has just been published has the files of the draft, or of a copy.
    clean = releases.shown_marts(client) if is_published else []
    sweep(
        client,
        keys,
        [t for t in tables if t.name in older or (t.database == dm and t.name not in clean)],
    )
    _drop_own_pages(client, keys, tables)
    if tables and not is_published:
        if red:
            say(f"Red: {', '.join(red)}. `clickgate status` says why.", "yellow")
        before = releases.newest_id(client)
        if may_publish and red:
            correct_marts(server, client, variables)
        if releases.newest_id(client) > before:
            say("A gate is red, so the marts were corrected from their own, published events.")
        else:
            say(
                "Their rows are gone. The marts' totals count them until the next release.",
                "yellow",
            )
    _drop_change_logs(client)


def _build_draft(
    server: Server, client: Client, keys: Keys, variables: dict[str, Any] | None
) -> list[str]:
    """Gives the red nodes. It is swept before it is published, so that the two share the new files."""
    published = (database("dm"), database("dm_releases"))
    for _ in range(2):
        nodes = build_draft(server, client, variables)
        red = sorted(node.name for node in nodes if node.status in ("fail", "error"))
        if red:
            nodes += prepare(server, client, ["+release"], variables)
        tables = [table for table in tables_with_people(client) if table.database not in published]
        changed = {f"{t.database}.{t.name}" for t in sweep(client, keys, tables, _rebuilt(nodes))}
        # A snapshot, say, which other models may have read.
        if red or not changed & {node.relation for node in nodes if node.kind != "test"}:
            break
    return red


def _rebuilt(nodes: list[NodeResult]) -> set[str]:
    is_whole = ("exact_incremental", "table")
    return {n.relation for n in nodes if n.status == "success" and n.materialized in is_whole}


def tables_with_people(client: Client) -> list[Table]:
    """With developers' databases, and users' models wherever they are."""
    stg, meta = database("stg"), database("meta")
    layers, layer = (
        [database(name) for name in _LAYERS],
        r"replaceRegexpOne(database, '_dev\\w*$', '')",
    )
    own = "'^(changes_|counts_|index_|erased_|erasing_|landing_|node_results$|maintained_lists$)'"
    return tables_where(
        client,
        f"""(
            has({layers}, {layer}) or has({layers}, database)
            or database = '{stg}' and endsWith(table, '_files')
            or ({layer}, table) in (
                select built.database, built.name from {meta}.node_results as built
                where built.materialized != 'seed'
            )
        )
        and not ({layer} = '{meta}' and match(table, {own}))""",
    )


def _drop_own_pages(client: Client, keys: Keys, tables: list[Table]) -> None:
    """No build corrects a kept total, and a page that only they have seen may tell of them."""
    dm = database("dm")
    if not any((t.database, t.name) == (dm, "events") and t.has("page_url_path") for t in tables):
        return
    pages = (
        f"select id from {keys.ids} where kind = 'page' "
        f"and id not in (select distinct page_url_path from {dm}.events where page_url_path is not null)"
    )
    if not client.command(f"select count() from ({pages})"):
        return
    for table in tables:
        found = " or ".join(f"{name} in ({pages})" for name in _PAGE_COLUMNS if table.has(name))
        if (
            found
            and not table.ids
            and client.command(f"select count() from {table.sql} where {found}")
        ):
            client.command(f"alter table {table.sql} delete where {found}")


def _drop_change_logs(client: Client) -> None:
    """They have the rows that went. A model that has not read them yet will be rebuilt."""
    meta = database("meta")
    in_meta = f"(database = '{meta}' or startsWith(database, '{meta}_dev'))"
    found = f"select database, name from system.tables where {in_meta}"
    for layer, _ in client.query(f"{found} and name = 'node_results'").result_rows:
        table = f"`{layer}`.node_results"
        records = client.query(
            f"select * except (written_at) from {table} final where state like '%history%'"
        )
        rows = [dict(row) for row in records.named_results()]
        for row in rows:
            state = json.loads(row["state"])
            row["state"] = json.dumps(
                {} if state.get("applying") else state | {"history": state["history"][-1:]}
            )
        if rows:
            client.insert(table, [list(row.values()) for row in rows], records.column_names)
    logs = client.query(f"{found} and startsWith(name, 'changes_')").result_rows
    drop_tables(client, *(f"`{layer}`.`{name}`" for layer, name in logs))
