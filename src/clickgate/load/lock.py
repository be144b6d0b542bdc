"""One load at a time, on whichever machines. The lock is a table, and the load's scratch ledger.

A load commits by copying that table into stg.loaded_files. The next load drops the table of one
that has been silent, so a load that was only paused has nothing left to commit.
"""

import random
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError, DatabaseError

from clickgate.common.errors import ClickgateError
from clickgate.common.heartbeat import DEAD_AFTER_S, LOST, heartbeat
from clickgate.common.settings import database, on_cluster
from clickgate.common.terminal import say
from clickgate.load.landing import recover
from clickgate.tables import SCRATCH, has_table

_CLAIM = f"{SCRATCH}lock_"


@contextmanager
def load_lock(client: Client) -> Iterator[str]:
    """Gives the lock's table, once what dead loads have left is finished or discarded."""
    claim, leftovers = _acquire(client)
    try:
        with heartbeat(
            lambda: client.command(f"alter table {claim} modify comment '{time.time()}'")
        ):
            recover(client, leftovers)
            yield claim
        if not has_table(client, claim):
            raise ClickgateError(LOST)
    except DatabaseError as error:
        if not has_table(client, claim):
            raise ClickgateError(LOST) from error
        raise
    finally:
        with suppress(ClickHouseError):
            _drop(client, claim)


def _acquire(client: Client) -> tuple[str, list[str]]:
    """The claim, and the scratch tables that there were at a moment when it was the only one."""
    has_said = False
    while True:
        ages = _scratch_ages(client)
        rivals = list(filter(_is_claim, ages))
        for table in rivals:
            if ages[table] > DEAD_AFTER_S:
                _drop(client, table)
        if not rivals:
            # Claim, then look again: of two that claim at once, at least one sees the other.
            claim = f"{database('meta')}.{_CLAIM}{uuid.uuid4().hex}"
            client.command(f"create table {claim}{on_cluster()} as {database('stg')}.loaded_files")
            tables = _scratch_ages(client)
            if list(filter(_is_claim, tables)) == [claim]:
                return claim, [table for table in tables if table != claim]
            _drop(client, claim)
        elif not has_said:
            say("Waiting for another load to finish.")
            has_said = True
        time.sleep(random.random())


def _scratch_ages(client: Client) -> dict[str, int]:
    return dict(
        client.query(
            "select database || '.' || name, now() - metadata_modification_time from system.tables "
            f"where database = '{database('meta')}' and startsWith(name, '{SCRATCH}')"
        ).result_rows  # type: ignore[arg-type]
    )


def _is_claim(table: str) -> bool:
    return f".{_CLAIM}" in table


def _drop(client: Client, claim: str) -> None:
    # Waits for a commit that is under way, so that the ledger is final when this returns.
    client.command(f"drop table if exists {claim}{on_cluster()} sync")
