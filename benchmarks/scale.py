"""The same increments on a history whose files would not fit on the disk at once."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import increments, measure, shop
from benchmarks.measure import DAYS, clickgate
from clickgate.generate import plan_world


def run(events: int, work: Path) -> None:
    folder, world = work / "world", plan_world(events, DAYS, seed=1)
    folder.mkdir()
    world.save(folder)
    with measure.fresh_warehouse(work / "home") as client, ThreadPoolExecutor(1) as writer:
        written = writer.submit(world.write_day, folder, 0)
        for index in range(1, DAYS + 1):
            day = written.result()
            if index < DAYS:
                written = writer.submit(world.write_day, folder, index)
            clickgate("load", day)
            shutil.rmtree(day)
        shop.load_tables(folder)
        for part in (shop.first_build, partial(increments.run, world=folder), shop.disk):
            measure.print_figures(f"{events:,} events", part(client))
