"""A folder of generated days, and the note in it that lets the next day follow on."""

import json
import random
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from clickgate.common.errors import Refused
from clickgate.common.settings import STREAMS
from clickgate.generate import books, dirt, shop, traffic

DEFAULT_START = "2025-01-01"
CHUNK_EVENTS = 200_000
_NOTE = "world.json"


@dataclass
class World:
    seed: int
    start: str
    is_dirty: bool
    events_by_day: list[int]

    def day(self, index: int) -> date:
        return date.fromisoformat(self.start) + timedelta(days=index)

    def add_day(self, events: int | None = None) -> int:
        """Plan one more day, by default of its weekday's usual size, and give its index."""
        index = len(self.events_by_day)
        usual = np.mean(self.events_by_day) * shop.WEEKLY_RHYTHM[self.day(index).weekday()]
        self.events_by_day.append(events or round(usual))
        return index

    def write_day(self, folder: Path, index: int) -> Path:
        """A day depends on the seed and on the sizes of the days up to it, nothing else."""
        day_folder = folder / f"day={self.day(index)}"
        day_folder.mkdir(parents=True, exist_ok=True)
        dice = np.random.default_rng([self.seed, index])
        dirt_dice = random.Random(f"{self.seed}/{index}")
        sales: list[books.Sale] = []
        with ExitStack() as stack:
            files = {
                stream: stack.enter_context((day_folder / f"{stream}_events.jsonl").open("wb"))
                for stream in STREAMS
            }
            for remaining in range(self.events_by_day[index], 0, -CHUNK_EVENTS):
                so_far, events = self.events_by_day[: index + 1], min(remaining, CHUNK_EVENTS)
                drawn, sold = traffic.draw_lines(dice, self.seed, self.day(index), so_far, events)
                sales += sold
                for stream, lines in drawn.items():
                    if self.is_dirty:
                        files[stream].write(
                            dirt.soil(dirt_dice, stream, lines.to_pylist()).encode()
                        )
                    else:
                        files[stream].write(
                            lines.buffers()[2][: _text_bytes(lines.buffers()[1], events)]
                        )
        books_dice = random.Random(f"{self.seed}/{index}/books")
        books.write_books(folder, books_dice, self.day(index), sales, self.events_by_day[index])
        return day_folder

    def save(self, folder: Path) -> None:
        (folder / _NOTE).write_text(json.dumps({"format_version": 1} | asdict(self)))


def _text_bytes(offsets: memoryview, lines: int) -> int:
    return int(np.frombuffer(offsets, np.int32)[lines])


def plan_world(
    events: int, days: int, seed: int, start: str = DEFAULT_START, is_dirty: bool = False
) -> World:
    world = World(seed, start, is_dirty, [])
    weights = np.cumsum([0, *(shop.WEEKLY_RHYTHM[world.day(i).weekday()] for i in range(days))])
    world.events_by_day = np.diff(np.round(weights / weights[-1] * events).astype(int)).tolist()
    return world


def create_world(
    folder: Path,
    events: int,
    days: int = 7,
    seed: int = 1,
    start: str = DEFAULT_START,
    is_dirty: bool = False,
) -> World:
    world = plan_world(events, days, seed, start, is_dirty)
    if not (folder / _NOTE).exists() and any(folder.glob("day=*/*_events.jsonl")):
        raise Refused(f"{folder} holds event files that `generate` did not write. Use another.")
    stale = {path.name for path in folder.glob("day=*")}
    stale -= {f"day={world.day(index)}" for index in range(days)}
    if stale:
        raise Refused(f"{folder} holds {min(stale)} of another world. Use an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    world.save(folder)
    for index in range(days):
        world.write_day(folder, index)
    return world


def continue_world(folder: Path, events: int | None = None) -> Path:
    """Write one more day, by default as large as that weekday would be, and give its folder."""
    try:
        note = json.loads((folder / _NOTE).read_text())
        world = World(note["seed"], note["start"], note["is_dirty"], note["events_by_day"])
    except (FileNotFoundError, ValueError, KeyError) as error:
        raise Refused(f"{folder} holds no world to continue. Generate one there first.") from error
    day_folder = world.write_day(folder, world.add_day(events))
    world.save(folder)
    return day_folder
