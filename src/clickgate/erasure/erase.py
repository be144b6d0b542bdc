"""The erasure itself. The keys are stored first, so that repeating it finishes it."""

from collections.abc import Iterator

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import quote_identifier

from clickgate.common.settings import database
from clickgate.erasure import orders
from clickgate.erasure.person import Person
from clickgate.kafka.consumers import consumers
from clickgate.tables import erased_keys as keys
from clickgate.tables import in_parts

_ID_COLUMNS = (
    *("click_id", "event_id", "session_id", "unique_field", "from_field", "value_field"),
    *("user_id", "user_domain_id", "user_custom_id"),
    *("customer_id", "person_id", "conversion_session_id", "same_as"),
)
_LAYERS = ("ods", "dds", "dm", "dm_draft", "dm_releases", "dq", "meta")
_TEXT_COLUMNS = ("raw", "rejected_raw", "row_key")


def was_erased(client: Client, user: str) -> bool:
    by_id = f"select {keys.is_erased_id('{id:String}')}"
    return bool(client.command(by_id, {"id": user}))


def erase(client: Client, user: str, person: Person, erased_by: str) -> None:
    """Hold both locks, and build afterwards to correct the marts' totals."""
    orders.keep_tracked(client, person)
    _store_keys(client, user, person)
    client.command(
        f"insert into {database('dq')}.erasures (erased_by, subject_hash, clicks, events) "
        f"select {{by:String}}, hex({keys.id_key('{id:String}')}), {len(person.clicks)}, {len(person.events)}",
        {"by": erased_by, "id": user},
    )
    keys.purge_lines(client, keys.raw_tables())

    for layer, table, removal, is_theirs in _conditions(client):
        name = f"{quote_identifier(layer)}.{quote_identifier(table)}"
        # The mask too: a row that a build has replaced stays on disk until a merge.
        found = f"select count() from {name} where {is_theirs} settings apply_deleted_mask = 0"
        if client.command(found):
            for change in (f"{removal} where {is_theirs}", "apply deleted mask"):
                client.command(f"alter table {name} {change}")
    if consumers(client):
        # No lock holds Kafka back, and a block may have been on its way when the keys went in.
        keys.purge_lines(client, keys.raw_tables())


def _conditions(client: Client) -> Iterator[tuple[str, str, str, str]]:
    """By column name, so that users' models and snapshots, stored failures and logs are covered too."""
    layers = [database(layer) for layer in _LAYERS]
    tables = client.query(
        f"""
        with replaceRegexpOne(database, '_dev\\\\w*$', '') as layer
        select database, table, groupArray(name), groupArrayIf(name, type like '%String%')
        from system.columns
        where (database, table) in (select database, name from system.tables where engine like '%MergeTree')
            and (
                has({{layers:Array(String)}}, layer) or has({{layers:Array(String)}}, database)
                or (layer, table) in (
                    select built.database, built.name from {database("meta")}.node_results as built
                    where built.materialized != 'seed'
                )
            )
        group by database, table
        """,
        {"layers": layers},
    ).result_rows
    for layer, table, columns, texts in tables:
        if unlinking := orders.unlinking(table, columns):
            yield layer, table, f"update {unlinking[0]}", unlinking[1]
        tests = [keys.is_erased_id(name) for name in columns if name in _ID_COLUMNS]
        # No build corrects a kept release, and a total's page or campaign may name the person.
        is_kept_total = not tests and layer in (database("dm"), database("dm_releases"))
        tests += [
            keys.is_erased_text(f"toString({quote_identifier(name)})")
            for name in texts
            if is_kept_total or name in _TEXT_COLUMNS
        ]
        if tests:
            yield layer, table, "delete", " or ".join(tests)


def _store_keys(client: Client, user: str, person: Person) -> None:
    ids = {user, person.customer, person.id, *person.devices, *person.clicks, *person.events} - {""}
    for some in in_parts(sorted(ids)):
        client.command(
            f"insert into {keys.table()} select {keys.id_key('id')} "
            "from (select arrayJoin({ids:Array(String)}) as id)",
            {"ids": some},
        )
    ods = database("ods")
    # An address marks only a line that is too broken to say whose it is, and only if it is theirs alone.
    addresses = (
        f"select ip_address from {ods}.geo_line where ip_address is not null "
        f"group by ip_address having min({keys.is_erased_id('click_id')})"
    )
    has_address = (
        "not isValidJSON(raw) "
        f"and arrayExists(word -> word in ({addresses}), extractAll(raw, '[0-9a-fA-F.:]+'))"
    )
    # Marked singly, these lead to no click or event: a later line may have given it to someone else.
    superseded = {
        "device": keys.names_erased_user(),
        "browser": f"{keys.is_erased_id(keys.field('click_id'))} "
        f"and toUUIDOrNull({keys.field('event_id')}) in "
        f"(select event_id from {ods}.browser_event where not {keys.is_erased_id('event_id')})",
    }
    for stream, table in keys.raw_tables().items():
        client.command(
            f"insert into {keys.table()} select {keys.line_key('raw')} from {table} "
            f"where ({has_address}) or ({superseded.get(stream, 'false')})"
        )
