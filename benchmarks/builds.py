"""Loads, whole builds and increments at two sizes, against their baselines."""

import shutil
import statistics
import time
from functools import partial
from pathlib import Path

from benchmarks import charts, measure
from benchmarks.measure import DAYS, clickgate, timed

NEW_EVENTS = 100_000
INCREMENTS = 3


def run(small_events: int, large_events: int, work: Path) -> None:
    small = _measure(small_events, work, has_charts=False)
    large = _measure(large_events, work, has_charts=True)
    print(f"\n| events | {small_events:,} | {large_events:,} |\n| --- | ---: | ---: |")
    for name, value in large.items():
        print(f"| {name} | {f'{small[name]:,.2f}' if name in small else ''} | {value:,.2f} |")

    baseline, new = large["baseline, s"], "100,000 new events, s"
    print("\n| ratio | measured | target |\n| --- | ---: | ---: |")
    for name, ratio, target in [
        ("STG to DDS / baseline", large["STG to DDS, s"] / baseline, 2.5),
        ("whole build / baseline", large["whole build, s"] / baseline, 4),
        ("whole build, large / small", large["whole build, s"] / small["whole build, s"], 11),
        ("new events, large / small", large[new] / small[new], 1.5),
        ("load / INSERT FROM file()", large["load, s"] / large["INSERT FROM file(), s"], 1.5),
        ("slowest chart / baseline", large["slowest chart, s"] / baseline, 0.1),
    ]:
        print(f"| {name} | {ratio:.2f} | {target} |")


def _measure(events: int, work: Path, has_charts: bool) -> dict[str, float]:
    world, home = work / "world", work / "home"
    started = time.perf_counter()
    clickgate("generate", world, "--events", events, "--days", DAYS)
    figures = {"generate, thousand events/s": events / 1000 / (time.perf_counter() - started)}

    with measure.fresh_warehouse(home) as client:
        figures["INSERT FROM file(), s"] = measure.load_baseline_s(client, world)
        measure.read_into_cache(world)
        figures["load, s"] = timed(client, partial(clickgate, "load", world))
        figures["baseline, s"] = measure.parse_baseline_s(client)
        with measure.engine_memory(home) as resident_bytes:
            figures["whole build, s"] = timed(client, partial(clickgate, "build"))
        figures["engine peak, GiB"] = max(resident_bytes) / 2**30
        to_dds = partial(clickgate, "dbt", "run", "--full-refresh", "--select", "+event")
        figures["STG to DDS, s"] = timed(client, to_dds)
        clickgate("build")
        figures["nothing new, s"] = timed(client, partial(clickgate, "build"))
        stored = "select sum(bytes_on_disk) / exp2(30) from system.parts where active"
        figures["STG on disk, GiB"] = float(str(client.command(f"{stored} and database = 'stg'")))
        figures["all on disk, GiB"] = float(str(client.command(stored)))

        increments = []
        for _ in range(INCREMENTS):
            clickgate("generate", world, "--next-day", "--events", NEW_EVENTS)
            clickgate("load", max(world.glob("day=*")))
            increments.append(timed(client, partial(clickgate, "build")))
        figures["100,000 new events, s"] = statistics.median(increments)
        if has_charts:
            seconds = charts.query_seconds(client, home, work / "superset")
            figures["median chart, s"] = statistics.median(seconds)
            figures["slowest chart, s"] = max(seconds)
    shutil.rmtree(world)
    return figures
