"""Reads the metrics for `clickgate metrics`. It starts no engine, and writes nothing."""

import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Any

from clickhouse_connect.driver.exceptions import ClickHouseError
from prometheus_client import CollectorRegistry, MetricsHandler, generate_latest
from prometheus_client.core import Metric
from prometheus_client.registry import Collector

from clickgate import engine, project
from clickgate.common.errors import ClickgateError
from clickgate.common.settings import Server
from clickgate.common.terminal import say
from clickgate.pipeline import metrics
from clickgate.pipeline.status import take_snapshot
from clickgate.warehouse import open_client, schema

# Under Prometheus's default of 10 s for a scrape, so that a silent server shows as clickgate_up 0.
TIMEOUT_S = 8


class _Warehouse(Collector):
    def __init__(self, read: Callable[[], list[Metric]]) -> None:
        self._read = read
        # Scrapes that pile up behind a slow one must not add to the server's load.
        self._turn = threading.Lock()

    def collect(self) -> Iterable[Metric]:
        with self._turn:
            return self._read()


def _registry(read: Callable[[], list[Metric]]) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_Warehouse(read))
    return registry


def as_text(found: list[Metric]) -> str:
    return generate_latest(_registry(lambda: found)).decode()


def handler() -> Any:
    return MetricsHandler.factory(_registry(_scrape))


def _scrape() -> list[Metric]:
    try:
        if server := engine.running_server():
            return _read(server)
    except (ClickHouseError, ClickgateError) as error:
        say(f"The warehouse cannot be read: {error}", "yellow")
    return metrics.heartbeat(is_up=False)


def _read(server: Server) -> list[Metric]:
    # Not warehouse.connect, which creates tables, may run dbt, and waits hours for an answer.
    client = open_client(server, connect_timeout=TIMEOUT_S, send_receive_timeout=TIMEOUT_S)
    with closing(client):
        if not any(schema.stored_format(client)):
            return metrics.heartbeat(is_up=True)
        project.recall(client)
        return metrics.of_warehouse(client, take_snapshot(client))
