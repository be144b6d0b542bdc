"""The queries that a real Superset sends for the last 30 days of data, timed one at a time."""

import os
import statistics
import time
from datetime import timedelta
from pathlib import Path

from clickhouse_connect.driver import Client

from tests.support.superset import TABS, open_dashboard, show_dates, show_tab
from tests.support.warehouse import Warehouse


def query_seconds(client: Client, home: Path, superset_env: Path) -> list[float]:
    end = client.query("select max(date) + 1 from dm.daily_kpi").result_rows[0][0]
    environment = os.environ.get("CLICKGATE_SUPERSET_ENV", superset_env)
    with open_dashboard(Warehouse(home), CLICKGATE_SUPERSET_ENV=environment) as page:
        show_dates(page, end - timedelta(days=30), end)
        for tab in TABS:
            show_tab(page, tab)
        queries = {r["query"] for answer in page.answers for r in answer.json()["result"]}

    def once(query: str) -> float:
        started = time.perf_counter()
        client.raw_query(query, settings={"use_query_condition_cache": 0})
        return time.perf_counter() - started

    return [statistics.median(once(query) for _ in range(3)) for query in queries]
