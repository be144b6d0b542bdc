"""stg.erased_keys: hashes of the ids, and of the whole lines, that must never land again."""

from clickhouse_connect.driver import Client

from clickgate.settings import STREAMS, database

_ID = "[0-9a-fA-F]{8}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{4}-?[0-9a-fA-F]{12}"
WAIT_FOR_MUTATION = {"mutations_sync": 2, "allow_nondeterministic_mutations": 1}
_PLACE = "landed_at, ifNull(origin_partition, 0), origin_position"


def table() -> str:
    return f"{database('stg')}.erased_keys"


def id_key(value: str) -> str:
    """The same for each spelling of a UUID."""
    return f"sipHash128(lower(replaceAll(trimBoth(ifNull(toString({value}), '')), '-', '')))"


def is_erased_id(value: str) -> str:
    return f"{id_key(value)} in (select key from {table()})"


def is_erased_text(text: str) -> str:
    """By its bytes and not its JSON, so that a broken line is found too."""
    text = f"ifNull({text}, '')"
    return (
        f"(sipHash128({text}) in (select key from {table()}) "
        f"or arrayExists(id -> {is_erased_id('id')}, extractAll({text}, '{_ID}')))"
    )


def id_in_line(field: str) -> str:
    return f"""extract(raw, '"{field}"\\\\s*:\\\\s*"\\\\s*({_ID})')"""


def purge_lines(client: Client, tables: dict[str, str]) -> None:
    """Follow the keys from user to click, event and record in these raw tables, then delete."""
    is_erased = is_erased_text("raw")
    by_custom_id = is_erased_id("JSONExtractString(raw, 'user_custom_id')")
    is_hers = dict.fromkeys(STREAMS, is_erased) | {"device": f"({is_erased} or {by_custom_id})"}
    for stream, field in (("device", "click_id"), ("browser", "event_id")):
        if stream in tables:
            client.command(
                f"insert into {table()} select distinct {id_key(id_in_line(field))} as new_key "
                f"from {tables[stream]} where {is_hers[stream]} and {id_in_line(field)} != ''"
            )
    if "record" in tables:
        places = " union all ".join(
            f"select {_PLACE} from {tables[stream]} where mapping != '' and {is_hers[stream]}"
            for stream in ("device", "browser")
        )
        client.command(
            f"insert into {table()} select sipHash128(raw) from {tables['record']} where ({_PLACE}) in ({places})"
        )
    for stream, name in tables.items():
        condition = is_hers.get(stream, is_erased)
        client.command(f"alter table {name} delete where {condition}", settings=WAIT_FOR_MUTATION)
