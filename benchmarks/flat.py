"""The same events as four streams and as flat records, loaded and built."""

import statistics
from contextlib import ExitStack
from pathlib import Path

from benchmarks import measure
from benchmarks.measure import DAYS, REPEATS, clickgate, timed
from clickgate.common.settings import STREAMS


def run(events: int, work: Path) -> None:
    world, flat = work / "world", work / "flat"
    clickgate("generate", world, "--events", events, "--days", DAYS)
    flat.mkdir()
    for day in world.glob("day=*"):
        _join_streams(day, flat / f"{day.name}.jsonl")

    pairs = [
        (_load_and_build_s(work, world), _load_and_build_s(work, flat, "--mapping", "flat"))
        for _ in range(REPEATS)
    ]
    streams_s, flat_s = map(statistics.median, zip(*pairs, strict=True))
    measure.print_figures(
        f"{events:,} events, loaded and built",
        {"four streams, s": streams_s, "flat records, s": flat_s, "ratio": flat_s / streams_s},
    )


def _join_streams(day: Path, target: Path) -> None:
    """The generator writes an event on the same line of each file, and the key comes first."""
    with ExitStack() as stack, target.open("w") as joined:
        files = [stack.enter_context((day / f"{s}_events.jsonl").open()) for s in STREAMS]
        for browser, *others in zip(*files, strict=True):
            members = [line.rstrip()[:-1].partition(",")[2] for line in others]
            joined.write(",".join([browser.rstrip()[:-1], *members]) + "}\n")


def _load_and_build_s(work: Path, folder: Path, *options: str) -> float:
    def load_and_build() -> None:
        clickgate("load", folder, *options)
        clickgate("build")

    with measure.fresh_warehouse(work / "home") as client:
        measure.read_into_cache(folder)
        return timed(client, load_and_build)
