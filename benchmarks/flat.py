"""The same events as four streams, as flat records and as GA4's export, loaded and built."""

import statistics
from contextlib import ExitStack
from pathlib import Path

from benchmarks import ga4_export, measure
from benchmarks.measure import DAYS, REPEATS, clickgate, timed
from clickgate.common.settings import STREAMS


def run(events: int, work: Path) -> None:
    world, flat, as_json, as_parquet = (
        work / name for name in ("world", "flat", "json", "parquet")
    )
    clickgate("generate", world, "--events", events, "--days", DAYS)
    for folder in (flat, as_json, as_parquet):
        folder.mkdir()
    for day in world.glob("day=*"):
        _join_streams(day, flat / f"{day.name}.jsonl")
        ga4_export.write_day(day, as_json / f"{day.name}.jsonl", as_parquet / f"{day.name}.parquet")
    shapes = {
        "four streams": (world, []),
        "flat records": (flat, ["--mapping", "flat"]),
        "GA4 as JSON": (as_json, ["--mapping", "ga4"]),
        "GA4 as Parquet": (as_parquet, ["--mapping", "ga4"]),
    }
    rounds = [
        [_load_and_build_s(work, events, folder, *options) for folder, options in shapes.values()]
        for _ in range(REPEATS)
    ]
    seconds = dict(zip(shapes, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    measure.print_figures(
        f"{events:,} events, loaded and built",
        {f"{shape}, s": own for shape, own in seconds.items()}
        | {f"{shape}, ratio": own / seconds["four streams"] for shape, own in seconds.items()},
    )


def _join_streams(day: Path, target: Path) -> None:
    """The generator writes an event on the same line of each file, and the key comes first."""
    with ExitStack() as stack, target.open("w") as joined:
        files = [stack.enter_context((day / f"{s}_events.jsonl").open()) for s in STREAMS]
        for browser, *others in zip(*files, strict=True):
            members = [line.rstrip()[:-1].partition(",")[2] for line in others]
            joined.write(",".join([browser.rstrip()[:-1], *members]) + "}\n")


def _load_and_build_s(work: Path, events: int, folder: Path, *options: str) -> float:
    def load_and_build() -> None:
        clickgate("load", folder, *options)
        clickgate("build")

    with measure.fresh_warehouse(work / "home") as client:
        measure.read_into_cache(folder)
        seconds = timed(client, load_and_build)
        assert client.command("select count() from dm.events") == events
        return seconds
