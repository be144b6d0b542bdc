"""The queries that a real Superset sends for each chart and filter, timed one at a time."""

import os
import statistics
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from clickhouse_connect.driver import Client

from benchmarks import measure, shop
from benchmarks.measure import DAYS, REPEATS, clickgate
from tests.support.prometheus import Exporter
from tests.support.superset import TABS, first_password, open_dashboard, running_dashboard
from tests.support.warehouse import Warehouse

TARGET_S = 1


def run(events: int, work: Path) -> None:
    world, home = work / "world", work / "home"
    clickgate("generate", world, "--events", events, "--days", DAYS)
    with measure.fresh_warehouse(home) as client:
        clickgate("load", *world.glob("day=*"))
        shop.load_tables(world)
        shop.build()
        superset = os.environ.get("CLICKGATE_SUPERSET_ENV", work / "superset")
        warehouse = Warehouse(home)
        with (
            running_dashboard(warehouse, CLICKGATE_SUPERSET_ENV=superset) as process,
            open_dashboard(process.url, first_password(warehouse)) as board,
        ):
            views = {view: _queries(board) for view in _set_filters(board, client)}
        measure.settle(client)

        print(f"\n| filters, on {events:,} events | queries | median s | slowest s | which |")
        print("| --- | ---: | ---: | ---: | --- |")
        uncached = partial(client.raw_query, settings={"use_query_condition_cache": 0})
        for view, queries in views.items():
            timings = [(_seconds(partial(uncached, sql)), name) for sql, name in queries.items()]
            median, (slowest, name) = statistics.median(s for s, _ in timings), max(timings)
            print(f"| {view} | {len(timings)} | {median:.2f} | {slowest:.2f} | {name} |")
        print(f"\nThe target is {TARGET_S} s.")
        with Exporter(warehouse) as exporter:
            print(f"A scrape of the metrics takes {_seconds(exporter.scrape):.2f} s.")


def _set_filters(board: Any, client: Client) -> Iterator[str]:
    yield "none"
    board.tab("Money")
    board.choose(Goal="purchase", Model="linear")
    yield "a goal and a model"
    end, site = client.query("select max(date) + 1, any(site) from dm.sessions").result_rows[0]
    board.show_dates(end - timedelta(days=30), end)
    yield "the last 30 days"
    board.choose(Site=site, Country="DE", Device="Mobile", Channel="Paid Search", Goal="purchase")
    yield "those days, a site, country, device, channel and goal"


def _queries(board: Any) -> dict[str, str]:
    """Each one's SQL, with the name of its chart or filter."""
    names: dict[int, str] = {}
    for tab in TABS:
        board.tab(tab)
        names |= board.titles()
    return {
        result["query"]: names.get(key, key)
        for key, answer in board.answers.items()
        for result in answer.json()["result"]
    }


def _seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(REPEATS))
