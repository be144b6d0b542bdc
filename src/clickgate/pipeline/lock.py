"""Holds the build lock for work that Python does. The lock itself is dbt's, in machinery/."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from clickhouse_connect.driver import Client

from clickgate.common.errors import ClickgateError
from clickgate.common.heartbeat import LOST, heartbeat
from clickgate.common.settings import Server, database
from clickgate.project.dbt_runner import run_macro


@contextmanager
def build_lock(
    server: Server, client: Client, variables: dict[str, Any] | None = None
) -> Iterator[None]:
    """A dbt run inside the block shares the lock. With its `variables`, dbt parses only once."""
    run_id = os.environ["CLICKGATE_RUN_ID"] = str(uuid.uuid4())
    runs = f"{database('dq')}.runs"
    held = (
        f"select * from {runs} final "
        f"where run_id = '{run_id}' and command = 'run-operation' and state = 'running'"
    )

    def record(state: str) -> None:
        client.command(
            f"insert into {runs} select * replace ('{state}' as state, now64(6) as updated_at) "
            f"from ({held})"
        )

    run_macro(server, "acquire_lock", variables)
    try:
        with heartbeat(lambda: record("running")):
            yield
        if not client.query(held).result_rows:
            raise ClickgateError(LOST)
    finally:
        del os.environ["CLICKGATE_RUN_ID"]
        record("done")
