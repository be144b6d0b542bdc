"""Loads, whole builds and increments at two sizes, against their baselines."""

import shutil
import time
from functools import partial
from pathlib import Path

from benchmarks import increments, measure, shop
from benchmarks.measure import DAYS, clickgate, timed


def run(small_events: int, large_events: int, work: Path) -> None:
    small = _measure(small_events, work)
    large = _measure(large_events, work)
    print(f"\n| events | {small_events:,} | {large_events:,} |\n| --- | ---: | ---: |")
    for name, value in large.items():
        print(f"| {name} | {f'{small[name]:,.2f}' if name in small else ''} | {value:,.2f} |")

    baseline, new = large["baseline, s"], "10,000 new events, engine CPU s"
    trivial = small["trivial model, s"]
    ratios = [
        ("whole build / baseline", large["whole build, s"] / baseline, 5),
        ("new events / trivial model, small", small["10,000 new events, s"] / trivial, 3),
        ("one mart edited / trivial model, small", small["one mart edited, s"] / trivial, 1.5),
        ("whole build, large / small", large["whole build, s"] / small["whole build, s"], 11),
        ("engine CPU of new events, large / small", large[new] / small[new], 1.5),
        ("nothing new / trivial model", large["nothing new, s"] / large["trivial model, s"], 1.5),
        ("erasure / new events", large["one buyer erased, s"] / large["10,000 new events, s"], 3),
        ("load / INSERT FROM file()", large["load, s"] / large["INSERT FROM file(), s"], 1.5),
    ]
    print("\n| ratio | measured | target |\n| --- | ---: | ---: |")
    for name, ratio, target in ratios:
        print(f"| {name} | {ratio:.2f} | {target} |")


def _measure(events: int, work: Path) -> dict[str, float]:
    world, home = work / "world", work / "home"
    started = time.perf_counter()
    clickgate("generate", world, "--events", events, "--days", DAYS)
    figures = {"generate, thousand events/s": events / 1000 / (time.perf_counter() - started)}

    with measure.fresh_warehouse(home) as client:
        figures["INSERT FROM file(), s"] = measure.load_baseline_s(client, world)
        measure.read_into_cache(world)
        figures["load, s"] = timed(client, partial(clickgate, "load", *world.glob("day=*")))
        shop.load_tables(world)
        figures["baseline, s"] = measure.parse_baseline_s(client)
        figures |= shop.first_build(client)
        figures |= increments.run(client, world)
        figures |= shop.disk(client)
        figures |= increments.erasures(client)
        figures |= increments.edits(client, work / "project")
    for folder in (world, work / "project"):
        shutil.rmtree(folder)
    return figures
