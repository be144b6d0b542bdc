"""An erased person's orders stay in the totals, with no link to anyone."""

from clickhouse_connect.driver import Client

from clickgate.common.settings import database
from clickgate.erasure.person import Person
from clickgate.tables import erased_keys as keys
from clickgate.tables import has_table, in_parts

# By column, what a table with a row per order holds instead of the person.
_UNLINKED = {"person_id": "null", "session_id": "null", "guest_id": "null", "traits": "map()"}


def keep_tracked(client: Client, person: Person) -> None:
    """Before their events go, land what those say of orders. The same order still counts once."""
    events = f"{database('dds')}.order_event"
    line = """toJSONString(mapFilter((name, value) -> value != '', map(
        'kind', 'erased_orders', 'order_id', order_id, 'ordered_at', toString(event_ts),
        'amount', ifNull(toString(amount), ''), 'currency', currency, 'account', account,
        'is_refund', if(role = 'refund', 'true', 'false'), 'refund_id', refund_id,
        'status', if(role = 'cancellation', 'cancelled', ''), 'products', toJSONString(products)
    )))"""
    table = keys.raw_tables()["table"]
    for some in in_parts(sorted(person.events)) if has_table(client, events) else ():
        client.command(
            f"insert into {table} (raw, origin) select {line} as line, 'erasure' from {events} "
            "where event_id in {ids:Array(UUID)} and role not in ('excluded', 'uncounted') "
            f"and line not in (select raw from {table} where origin = 'erasure')",
            {"ids": some},
            settings={"output_format_json_quote_decimals": 1},
        )


def unlinking(table: str, columns: list[str]) -> tuple[str, str] | None:
    """For a table whose orders must stay: the assignments, and the rows that get them."""
    if table == "table_line":
        # Its raw lines may have expired, so it is not simply read again.
        place = "(landed_at, origin_position)"
        stripped = f"select {place} from {keys.raw_tables()['table']} where {keys.IS_UNLINKED}"
        theirs = f"{keys.is_erased_id('customer_id')} or {place} in ({stripped})"
        return (
            f"customer_id = '', is_erased = true, rejected_raw = {keys.unlinked('rejected_raw')}",
            f"kind = 'orders' and not is_erased and ({theirs})",
        )
    if {"order_id", *_UNLINKED} <= set(columns):
        assignments = ", ".join(f"{name} = {value}" for name, value in _UNLINKED.items())
        return assignments, " or ".join(
            map(keys.is_erased_id, ("person_id", "session_id", "guest_id"))
        )
    return None
