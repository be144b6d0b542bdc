"""stg.erased_keys: keyed hashes of the ids, and of the whole lines, that must never land again."""

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str

from clickgate.common.settings import ALL_STREAMS, database
from clickgate.tables import PLACE, wait_for_replicas

NIL = "00000000-0000-0000-0000-000000000000"
_UUID = "[0-9a-fA-F]{8}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{12}"
# Whole, so that ann@x.org is not found in joann@x.org.
_EMAIL = format_str(r"[\pL\d_.+-]+(?:'[\pL\d_.+-]+)*@[\pL\d_.-]*[\pL\d]")
IS_UNLINKED = """position(raw, '"is_erased":"true"') > 0"""


def table() -> str:
    return f"{database('stg')}.erased_keys"


def _secrets() -> str:
    return f"{database('stg')}.erasure_secret"


def line_key(text: str) -> str:
    return f"sipHash128Keyed(assumeNotNull((select argMin(secret, made_at) from {_secrets()})), {text})"


def id_key(value: str) -> str:
    """The same in any letter case, and for a UUID with or without its dashes."""
    text = _text(value)
    return line_key(f"if(match({text}, '^{_UUID}$'), replaceAll({text}, '-', ''), {text})")


def _text(value: str) -> str:
    return f"lower(trimBoth(ifNull(toString({value}), '')))"


def _is_stored(key: str, unkeyed_text: str) -> str:
    """Format 1.0 stored hashes without the secret."""
    stored = f"(select key from {table()})"
    return f"({key} in {stored} or sipHash128({unkeyed_text}) in {stored})"


def is_erased_id(value: str) -> str:
    return _is_stored(id_key(value), f"replaceAll({_text(value)}, '-', '')")


def is_erased_text(text: str) -> str:
    """By its bytes and not its JSON, so that a broken line is found too."""
    text = f"ifNull({text}, '')"
    named = (
        f"arrayConcat(extractAll({text}, '{_UUID}'), "
        f"extractAll(decodeURLComponent({text}), {_EMAIL}))"
    )
    return (
        f"({_is_stored(line_key(text), text)} or arrayExists(id -> {is_erased_id('id')}, {named}))"
    )


def field(name: str) -> str:
    """As ODS reads it."""
    return f"trimBoth(JSONExtract(trimLeft(raw, ' \\t\\r\\n\\xEF\\xBB\\xBF'), '{name}', 'String'))"


def is_erased_line(stream: str) -> str:
    customer = {"device": "user_custom_id", "table": "customer_id"}.get(stream)
    by_customer = f" or {is_erased_id(field(customer))}" if customer else ""
    return f"({is_erased_text('raw')}{by_customer})"


def names_erased_user() -> str:
    return f"({is_erased_id(field('user_custom_id'))} or {is_erased_id(field('user_domain_id'))})"


def purge_lines(client: Client, tables: dict[str, str]) -> None:
    """Follow the keys from user to click, event and record in these raw tables, then delete."""
    is_unmarked = f"{line_key('raw')} not in (select key from {table()})"
    for stream, key, condition in (
        ("device", "click_id", names_erased_user()),
        ("browser", "event_id", is_erased_line("browser")),
    ):
        if stream in tables:
            value = f"""extract(raw, '"{key}"\\\\s*:\\\\s*"\\\\s*({_UUID})')"""
            client.command(
                f"insert into {table()} select distinct {id_key(value)} from {tables[stream]} "
                f"where {condition} and {is_unmarked} and match({value}, '[^0-]')"
            )
    theirs = {stream: is_erased_line(stream) for stream in tables}
    if "table" in tables:
        theirs["table"] = _is_their_row(tables["record"])
    if "record" in tables:
        places = " union all ".join(
            f"select {PLACE} from {tables[stream]} where mapping != '' and {theirs[stream]}"
            for stream in ("device", "browser", "table")
            if stream in tables
        )
        client.command(
            f"insert into {table()} select {line_key('raw')} from {tables['record']} "
            f"where ({PLACE}) in ({places})"
        )
    wait_for_replicas(client, table(), _secrets())
    if "table" in tables:
        # An order stays without its customer. With no mapping, `remap` leaves it alone.
        is_order = f"{field('kind')} in ('orders', 'erased_orders')"
        client.command(
            f"alter table {tables['table']} update raw = {unlinked('raw')}, mapping = '' "
            f"where {is_order} and mapping != '' and {theirs['table']}"
        )
        theirs["table"] = f"not {is_order} and {is_erased_line('table')}"
    for stream, name in tables.items():
        client.command(f"alter table {name} delete where {theirs[stream]}")


def unlinked(line: str) -> str:
    """An order's line without its customer. The mapping wrote it, so the kind comes first."""
    customer = format_str(r',"customer_id":"(?:[^"\\]|\\.)*"')
    mark = format_str('{"is_erased":"true",')
    return f"replaceRegexpOne(replaceRegexpOne({line}, {customer}, ''), '^[{{]', {mark})"


def _is_their_row(records: str) -> str:
    """An order with no customer may still have their name, and is known by its tracked event."""
    kept = f"select {field('order_id')} from {raw_tables()['table']} where origin = 'erasure'"
    by_text = (
        f"({PLACE}) in (select {PLACE} from {records} "
        f"where startsWith(mapping, 'orders:') and {is_erased_text('raw')})"
    )
    return (
        f"({is_erased_line('table')} or {by_text} "
        f"or ({field('customer_id')} = '' and {field('order_id')} in ({kept})))"
    )


def raw_tables() -> dict[str, str]:
    return {name: f"{database('stg')}.{name}_raw" for name in (*ALL_STREAMS, "record")}
