"""How long a reader who compares two marts in a loop sees them disagree during a build."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import measure
from benchmarks.measure import DAYS, clickgate

BUILDS = 6
NEW_EVENTS = 10_000
# The totals of sessions, in the two of these that are exchanged furthest apart.
MARTS = ("daily_kpi", "daily_traffic", "utm_effectiveness", "user_totals")
EXCHANGE_ORDER = (
    "select JSONExtractKeys(contents, 'marts') from dq.publications order by number desc limit 1"
)


def run(events: int, work: Path) -> None:
    world = work / "switch"
    clickgate("generate", world, "--events", events, "--days", DAYS)
    seconds, reads = [], 0
    with measure.fresh_warehouse(work / "home") as client, ThreadPoolExecutor() as pool:
        clickgate("load", world)
        clickgate("build")
        first, *_, last = sorted(MARTS, key=client.query(EXCHANGE_ORDER).result_rows[0][0].index)
        agree = (
            f"select (select sum(sessions) from dm.{first}) = (select sum(sessions) from dm.{last})"
        )
        for _ in range(BUILDS):
            clickgate("generate", world, "--next-day", "--events", NEW_EVENTS)
            clickgate("load", max(world.glob("day=*")))
            building, disagreed_s = pool.submit(partial(clickgate, "build")), 0.0
            while not building.done():
                started = time.perf_counter()
                if not client.command(agree):
                    disagreed_s += time.perf_counter() - started
                reads += 1
            building.result()
            seconds.append(disagreed_s)
    measure.print_figures(
        f"dm.{first} against dm.{last}, {reads:,} reads in {BUILDS} builds on {events:,} events",
        {"median, ms": statistics.median(seconds) * 1000, "longest, ms": max(seconds) * 1000},
    )
