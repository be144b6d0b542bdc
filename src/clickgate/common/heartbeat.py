"""The signs of life by which a command keeps a lock in the warehouse."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from clickhouse_connect.driver.exceptions import ClickHouseError

# As in machinery/macros/runs/lock.sql.
DEAD_AFTER_S = 10
LOST = "This command was silent for too long, and another has taken its lock. Run it again."


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    stopped = threading.Event()

    def keep_beating() -> None:
        while not stopped.wait(2):
            # The command's own next statement meets the same fault, and reports it.
            with suppress(ClickHouseError):
                beat()

    heart = threading.Thread(target=keep_beating, daemon=True)
    heart.start()
    try:
        yield
    finally:
        stopped.set()
        heart.join()
