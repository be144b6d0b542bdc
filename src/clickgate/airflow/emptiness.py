"""Tells a warehouse that has no data yet, which is no fault, from one whose data waits."""

from clickhouse_connect.driver import Client

from clickgate.common.settings import ALL_STREAMS, database
from clickgate.tables import count_rows


def is_empty(client: Client) -> bool:
    """By ods too: it keeps what has expired from STG, and must lose what was unloaded."""
    return not any(
        count_rows(client, f"{database(layer)}.{stream}_{kind}")
        for layer, kind in (("stg", "raw"), ("ods", "line"))
        for stream in ALL_STREAMS
    )


def first_landed_s_ago(client: Client) -> int:
    firsts = " union all ".join(
        f"select minOrNull(landed_at) as first from {database('stg')}.{stream}_raw"
        for stream in ALL_STREAMS
    )
    age = f"select ifNull(dateDiff('second', min(first), now64(6)), 0) from ({firsts})"
    return int(client.query(age).result_rows[0][0])
