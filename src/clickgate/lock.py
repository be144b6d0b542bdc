"""Holds the build lock for work that Python does. The lock itself is dbt's: macros/runs/lock.sql."""

import os
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from clickhouse_connect.driver import Client

from clickgate.dbt_runner import run_macro
from clickgate.settings import Server, database


@contextmanager
def build_lock(server: Server, client: Client) -> Iterator[None]:
    """A dbt run inside the block shares the lock."""
    run_id = os.environ["CLICKGATE_RUN_ID"] = str(uuid.uuid4())
    runs, released = f"{database('dq')}.runs", threading.Event()

    def record(state: str) -> None:
        client.command(
            f"insert into {runs} select * replace ('{state}' as state, now64(6) as updated_at) "
            f"from (select * from {runs} final where run_id = '{run_id}' and command = 'run-operation')"
        )

    def beat() -> None:
        while not released.wait(2):
            record("running")

    run_macro(server, "acquire_lock")
    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield
    finally:
        released.set()
        heart.join()
        record("done")
        del os.environ["CLICKGATE_RUN_ID"]
