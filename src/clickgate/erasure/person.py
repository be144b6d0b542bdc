"""Who an id stands for, and what the warehouse holds of them."""

import re
from dataclasses import dataclass

from clickhouse_connect.driver import Client

from clickgate.erasure import keys
from clickgate.mapping.sql import stable_uuid
from clickgate.settings import database
from clickgate.warehouse import has_table


@dataclass(frozen=True)
class Person:
    ids: set[str]
    clicks: set[str]
    events: set[str]
    addresses: set[str]


def find_person(client: Client, user: str) -> Person:
    """Two steps out from the id: an e-mail's devices, or a device's e-mail and its other devices."""
    mapped_id = client.query(f"select {stable_uuid('{id:String}')}", {"id": user}).result_rows[0][0]
    ids = {user.lower(), mapped_id.lower()}
    clicks: set[str] = set()
    for _ in range(3):
        rows = client.query(
            f"select distinct * from ({_devices(client)}) "
            "where domain_id in {ids:Array(String)} or custom_id in {ids:Array(String)}",
            {"ids": sorted(ids)},
        ).result_rows
        clicks = {click for click, _, _ in rows} - {""}
        ids |= {known for _, *both in rows for known in both} - {""}

    def linked(column: str, *tables: str) -> set[str]:
        return {
            value
            for table in tables
            if has_table(client, table)
            for (value,) in client.query(
                f"select distinct toString({column}) from {table} "
                f"where click_id in {{clicks:Array(UUID)}} and {column} is not null",
                {"clicks": sorted(clicks)},
            ).result_rows
        }

    ods = database("ods")
    events = linked("event_id", f"{ods}.browser_line", f"{database('dds')}.event")
    return Person(
        ids,
        clicks,
        events - {"00000000-0000-0000-0000-000000000000"},
        linked("ip_address", f"{ods}.geo_line"),
    )


def _devices(client: Client) -> str:
    """From STG, which has what no build has read yet, and from ODS, which has what has expired."""
    landed = f"""
        select
            ifNull(toString(toUUIDOrNull({keys.id_in_line("click_id")})), '') as click,
            ifNull(toString(toUUIDOrNull({keys.id_in_line("user_domain_id")})), '') as domain_id,
            lower(trimBoth(JSONExtract(raw, 'user_custom_id', 'String'))) as custom_id
        from {database("stg")}.device_raw"""
    lines = f"{database('ods')}.device_line"
    if not has_table(client, lines):
        return landed
    return f"""{landed} where landed_at not in (select distinct landed_at from {lines})
        union all
        select toString(click_id), ifNull(toString(user_domain_id), ''), ifNull(lower(user_custom_id), '')
        from {lines} where error_reason is null"""


def as_whole_words(words: set[str]) -> str:
    """A regex for any of them, so that ann@x.org is not found in joann@x.org."""
    return rf"(?i)(^|[^\w.+-])({'|'.join(map(re.escape, sorted(words)))})($|[^\w.-])"
