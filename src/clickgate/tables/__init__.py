"""What the statements of every package need: settings, limits and lists."""

from collections.abc import Sequence
from typing import Any

from clickhouse_connect.driver import Client

from clickgate.common.settings import ALL_STREAMS, database, on_cluster, target

# What a load's scratch tables are named by. The next load clears away those that are left.
SCRATCH = "landing_"
# A record and the lines that are made from it have the same.
PLACE = "landed_at, ifNull(origin_partition, 0), origin_position"


def session_settings() -> dict[str, int | str]:
    """What profiles.yml sets for dbt's writes, with the reasons."""
    by_target: dict[str, dict[str, int | str]] = {
        "cloud": {"select_sequential_consistency": 1},
        "cluster": {"insert_quorum": "auto"},
    }
    return {
        "async_insert": 0,
        "deduplicate_insert": "disable",
        "max_table_size_to_drop": 0,
        "max_partition_size_to_drop": 0,
        "allow_nondeterministic_mutations": 1,
        "mutations_sync": 2,
        "alter_sync": 2,
        **by_target.get(target(), {}),
    }


def raw_tables() -> dict[str, str]:
    return {name: f"{database('stg')}.{name}_raw" for name in (*ALL_STREAMS, "record")}


def create_table(client: Client, table: str, columns: str) -> None:
    """For work in progress. One that is there stays."""
    client.command(
        f"create table if not exists {table}{on_cluster()} ({columns}) "
        f"engine = {'Replicated' * bool(on_cluster())}MergeTree order by tuple()"
    )


def drop_tables(client: Client, *tables: str) -> None:
    """With their files."""
    if tables:
        client.command(f"drop table if exists {', '.join(tables)}{on_cluster()} sync")


def has_table(client: Client, table: str) -> bool:
    return bool(client.command(f"exists table {table}"))


def count_rows(client: Client, table: str) -> int | None:
    """None if there is no such table."""
    if not has_table(client, table):
        return None
    return int(client.query(f"select count() from {table}").result_rows[0][0])


def wait_for_replicas(client: Client, *tables: str) -> None:
    """Before a delete that reads these tables: each replica reads its own copy, which may lag."""
    for table in tables if on_cluster() else ():
        client.command(f"system sync replica{on_cluster()} {table}")


def in_parts(values: Sequence[Any], size: int = 1000) -> list[Sequence[Any]]:
    """For an array parameter, which a server limits to 128 KiB: about 3,300 UUIDs."""
    return [values[start : start + size] for start in range(0, len(values), size)]
