"""Generates traffic and prints the figures of docs/benchmarks.md: uv run benchmarks/run.py"""

import argparse
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import measure
from measure import clickgate, timed

DAYS = 90
NEW_EVENTS = 100_000
INCREMENTS = 3

Figures = dict[str, float]


def run_size(events: int, work: Path) -> Figures:
    world, home = work / "world", work / "home"
    figures: Figures = {}
    started = time.perf_counter()
    clickgate("generate", world, "--events", events, "--days", DAYS)
    figures["generate, events/s"] = events / (time.perf_counter() - started)

    with measure.fresh_warehouse(home) as client:
        figures["INSERT FROM file(), s"] = measure.load_baseline_s(client, world)
        measure.read_into_cache(world)
        figures["load, s"] = timed(client, partial(clickgate, "load", world))
        figures["baseline, s"] = measure.parse_baseline_s(client)
        with measure.engine_memory(home) as resident_bytes:
            figures["whole build, s"] = timed(client, partial(clickgate, "build"))
        figures["engine peak, GiB"] = max(resident_bytes) / 2**30
        figures["nothing new, s"] = timed(client, partial(clickgate, "build"))

        increments = []
        for _ in range(INCREMENTS):
            clickgate("generate", world, "--next-day", "--events", NEW_EVENTS)
            clickgate("load", max(world.glob("day=*")))
            increments.append(timed(client, partial(clickgate, "build")))
        figures["100,000 new events, s"] = statistics.median(increments)

        # Last, so it has the new events too, which the baseline had not.
        to_dds = partial(clickgate, "dbt", "run", "--full-refresh", "--select", "+event")
        figures["STG to DDS, s"] = timed(client, to_dds)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, nargs=2, default=[1_000_000, 10_000_000])
    sizes = parser.parse_args().events
    measured = []
    for events in sizes:
        with tempfile.TemporaryDirectory() as work:
            measured.append(run_size(events, Path(work)))
    small, large = measured

    print(f"| events | {sizes[0]:,} | {sizes[1]:,} |\n| --- | ---: | ---: |")
    for name in small:
        print(f"| {name} | {small[name]:,.1f} | {large[name]:,.1f} |")
    print("\n| ratio | measured | target |\n| --- | ---: | ---: |")
    for name, part, whole, target in [
        ("STG to DDS / baseline", large["STG to DDS, s"], large["baseline, s"], 2.5),
        ("whole build / baseline", large["whole build, s"], large["baseline, s"], 4),
        ("whole build, large / small", large["whole build, s"], small["whole build, s"], 11),
        ("new events, large / small", *(f["100,000 new events, s"] for f in (large, small)), 1.5),
        ("load / INSERT FROM file()", large["load, s"], large["INSERT FROM file(), s"], 1.5),
    ]:
        print(f"| {name} | {part / whole:.2f} | {target} |")


if __name__ == "__main__":
    main()
