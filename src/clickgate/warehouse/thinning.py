"""Bounds the records that every build adds to. A TTL could not tell a repeat from the last word."""

from clickhouse_connect.driver import Client

from clickgate.common.settings import database
from clickgate.tables import wait_for_replicas

KEPT_WHOLE_DAYS = 30


def thin_history(client: Client) -> None:
    """It counts in whole days from the newest release, so it finds work once a day."""
    dq = database("dq")
    # From a release, not from today: all that `status` reads is of that one or later.
    limit = f"(select toDate32(max(released_at)) - {KEPT_WHOLE_DAYS} from {dq}.release)"
    identity = "check_name, checked_at, check_date, status"
    repeats = f"""
        select {identity} from (
            select
                *,
                countIf(status = 'fail') over (partition by check_name order by checked_at) as failures_so_far
            from {dq}.check_results
            where checked_at < {limit}
        )
        where status in ('pass', 'no_reference', 'skipped')
        -- A pass between two failures is no repeat: it says since when the check is red.
        qualify checked_at < max(checked_at) over (
            partition by check_name, check_date, status, check_groups, input_versions = '', failures_so_far
        )
    """
    changes = {
        f"{dq}.check_results": ("delete", f"({identity}) in ({repeats})"),
        f"{dq}.runs": (
            "delete",
            f"updated_at < {limit} and state not in ('red', 'failed', 'abandoned')",
        ),
        f"{dq}.release": ("update versions = ''", f"released_at < {limit} and versions != ''"),
    }
    counts = (f"(select count() from {table} where {rows})" for table, (_, rows) in changes.items())
    due = client.query(f"select {', '.join(counts)}").result_rows[0]
    for (table, (change, rows)), count in zip(changes.items(), due, strict=True):
        if count:
            wait_for_replicas(client, table, f"{dq}.release")
            client.command(f"alter table {table} {change} where {rows}")
