"""What has been loaded, and taking a wrong file out again."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from clickhouse_connect.driver import Client

from clickgate.common.errors import Refused
from clickgate.common.settings import ALL_STREAMS, database
from clickgate.load.files import address_of, fixed_start
from clickgate.load.places import matcher
from clickgate.tables import has_table, in_parts, raw_tables, wait_for_replicas

# The batches of one load are a microsecond apart, and the next load takes far longer than this to start.
_WITHIN_A_LOAD_US = 10_000


@dataclass(frozen=True)
class Load:
    """What one load took from one file."""

    landed_at: datetime
    # The same in microseconds.
    batch: int
    stream: str
    origin: str
    first_line_hash: str
    lines: int
    is_unloaded: bool


def all_loads(client: Client) -> list[Load]:
    stg = database("stg")
    rows = client.query(
        "select landed_at, toUnixTimestamp64Micro(landed_at), stream, origin, first_line_hash, lines, "
        f"toBool(landed_at in (select landed_at from {stg}.unloaded_files)) "
        f"from {stg}.loaded_files order by landed_at"
    ).result_rows
    return [Load(*row) for row in rows]


def loads_at(loads: list[Load], place: str) -> list[Load]:
    """Of a file, an archive, a folder or a glob. It need not exist any more."""
    address = os.path.normpath(address_of(place))
    origins = {load.origin: os.path.normpath(load.origin) for load in loads}
    own = {
        origin
        for origin, plain in origins.items()
        if plain == address or plain.startswith((f"{address}/", f"{address}!"))
    }
    if not own and fixed_start(address) != address:
        fits = matcher([f"/{address.lstrip('/')}"])
        own = {o for o, plain in origins.items() if fits(plain) or fits(plain.partition("!")[0])}
    return [load for load in loads if load.origin in own]


def has_landed_since(client: Client, instant: datetime) -> bool:
    since = f"fromUnixTimestamp64Micro({instant.timestamp() * 1e6:.0f})"
    landed = f"select sum(lines) from {database('stg')}.loaded_files where landed_at >= {since}"
    return bool(client.command(landed))


def to_unload(client: Client, places: Sequence[str], only_last: bool) -> list[Load]:
    """With those that are unloaded already, since that may have been interrupted."""
    loads = all_loads(client)
    chosen: set[Load] = set()
    for place in places:
        if not (found := loads_at(loads, place)):
            raise Refused(f"Nothing was loaded from {place}. `clickgate loads` lists what was.")
        chosen.update(_last_of_each_file(found) if only_last else found)
    _refuse_if_continued(client, loads, chosen)
    return sorted(chosen, key=lambda load: load.batch)


def _last_of_each_file(loads: list[Load]) -> list[Load]:
    """Of an archive, the members that came together."""
    last: dict[str, list[Load]] = {}
    for load in loads:
        together = last.setdefault(
            re.sub(r"(?is)(?:(?<=\.zip)|(?<=\.xlsx))!.*", "", load.origin), []
        )
        if together and load.batch - together[-1].batch > _WITHIN_A_LOAD_US:
            together.clear()
        together.append(load)
    return [load for together in last.values() for load in together]


def _refuse_if_continued(client: Client, loads: list[Load], chosen: set[Load]) -> None:
    """A longer or shorter copy landed without the lines that it shares, and would lose them."""
    first = {
        (one.stream, one.first_line_hash): one for one in sorted(chosen, key=lambda c: -c.batch)
    }
    for other in loads:
        own = first.get((other.stream, other.first_line_hash))
        if not own or other in chosen or other.is_unloaded or other.batch < own.batch:
            continue
        if not other.lines or _first_line(client, other) > _first_line(client, own) > 0:
            raise Refused(
                f"{other.origin} has lines of {own.origin} too, and relies on them. Unload both. "
                f"If {other.origin} is right, then load it with --again."
            )


def _first_line(client: Client, load: Load) -> int:
    """0 if none is left. ODS knows it of lines that have expired."""
    parsed = [f"{database('ods')}.{stream}_line" for stream in ALL_STREAMS]
    tables = [*raw_tables().values(), *(t for t in parsed if has_table(client, t))]
    lines = " union all ".join(
        f"select origin_position from {table} "
        f"where landed_at = fromUnixTimestamp64Micro({load.batch}, 'UTC')"
        for table in tables
    )
    return int(client.query(f"select min(origin_position) from ({lines})").result_rows[0][0])


def unload(client: Client, loads: list[Load], unloaded_by: str) -> None:
    """Hold both locks. The note comes first: by it a build drops the lines, or finds some left."""
    stg = database("stg")
    notes = [[load.batch, unloaded_by] for load in loads if not load.is_unloaded]
    client.insert(f"{stg}.unloaded_files", notes, column_names=["landed_at", "unloaded_by"])
    wait_for_replicas(client, f"{stg}.unloaded_files", f"{stg}.loaded_files")
    is_unloaded = f"landed_at in (select landed_at from {stg}.unloaded_files)"
    for table in raw_tables().values():
        if client.command(f"select count() from {table} where {is_unloaded}"):
            client.command(f"alter table {table} delete where {is_unloaded}")
    # So that a load by hand says why the file stays out.
    origins = sorted({load.origin for load in loads})
    for some in in_parts(origins, 100):
        client.command(
            f"alter table {stg}.seen_files delete where feed = '' and arrayExists("
            "own -> own = origin or startsWith(own, origin || '!'), {origins:Array(String)})",
            {"origins": some},
        )
