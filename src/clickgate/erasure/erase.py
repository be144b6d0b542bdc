"""The erasure itself. The keys are stored first, so that repeating it finishes it."""

from clickhouse_connect.driver import Client

from clickgate.erasure import keys
from clickgate.erasure.person import Person, as_whole_words
from clickgate.settings import STREAMS, database

_ID_COLUMNS = ("click_id", "event_id", "user_id", "user_domain_id", "session_id", "unique_field")
_TEXT_COLUMNS = ("raw", "rejected_raw", "row_key")


def was_erased(client: Client, user: str) -> bool:
    return bool(client.command(f"select {keys.is_erased_id('{id:String}')}", {"id": user}))


def erase(client: Client, user: str, person: Person, erased_by: str) -> None:
    """Hold the build lock, and build afterwards to correct the marts' totals."""
    raw_tables = {name: f"{database('stg')}.{name}_raw" for name in (*STREAMS, "record")}
    _store_keys(client, person, raw_tables)
    client.command(
        f"insert into {database('dq')}.erasures (erased_by, subject_hash, clicks, events) "
        f"select {{by:String}}, hex({keys.id_key('{id:String}')}), {len(person.clicks)}, {len(person.events)}",
        {"by": erased_by, "id": user},
    )
    keys.purge_lines(client, raw_tables)

    # By column name, so that users' own models, stored failures and change logs are covered too.
    tables = client.query(
        "select database, table, groupArray(name) from system.columns "
        "where database in {layers:Array(String)} and name in {names:Array(String)} "
        "and (database, table) in (select database, name from system.tables where engine like '%MergeTree') "
        "group by database, table",
        {
            "layers": [database(layer) for layer in ("ods", "dds", "dm", "dq", "meta")],
            "names": [*_ID_COLUMNS, *_TEXT_COLUMNS],
        },
    ).result_rows
    for layer, table, columns in tables:
        is_hers = " or ".join(
            keys.is_erased_id(name) if name in _ID_COLUMNS else keys.is_erased_text(name)
            for name in columns
        )
        # The mask too: a row that a build has replaced stays on disk until a merge.
        for change in (f"delete where {is_hers}", "apply deleted mask"):
            client.command(
                f"alter table `{layer}`.`{table}` {change}", settings=keys.WAIT_FOR_MUTATION
            )


def _store_keys(client: Client, person: Person, raw_tables: dict[str, str]) -> None:
    emails = {known for known in person.ids if "@" in known}
    # Others may share an IP address, so it marks only a line that is too broken to say whose it is.
    mentions = ["false"]
    mentions += ["match(raw, {emails:String})"] * bool(emails)
    mentions += ["(match(raw, {addresses:String}) and not isValidJSON(raw))"] * bool(
        person.addresses
    )
    lines = " union all ".join(
        f"select sipHash128(raw) from {table} where {' or '.join(mentions)}"
        for table in raw_tables.values()
    )
    client.command(
        f"insert into {keys.table()} {lines}",
        {"emails": as_whole_words(emails), "addresses": as_whole_words(person.addresses)},
    )
    # The person's own ids last: once they are in, a repeat can do without finding the person.
    for known in (sorted(person.events), sorted(person.clicks), sorted(person.ids)):
        for start in range(0, len(known), 500):
            client.command(
                f"insert into {keys.table()} select {keys.id_key('arrayJoin({ids:Array(String)})')}",
                {"ids": known[start : start + 500]},
            )
