"""Writes the files of a fault run, and keeps its own account of the lines that STG must hold."""

import json
import re
from collections import Counter
from contextlib import suppress
from itertools import count

from clickgate.common.settings import STREAMS
from clickgate.generate.world import plan_world
from tests.fault_run.books import Books

DAYS = 200
EVENTS_PER_DAY = 150
_NAMES = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\w+@example\.com")


def names_in(line):
    return set(_NAMES.findall(line.lower()))


def records(lines):
    for line in lines:
        with suppress(ValueError):
            yield json.loads(line)


def _orders_in(lines):
    return [r for r in records(lines) if "order_id" in r.get("properties", {})]


def customers_of_orders(lines):
    by_click = {r["click_id"]: r["user_custom_id"] for r in records(lines["device"])}
    return {
        order["properties"]["order_id"]: by_click[click]
        for order in _orders_in(lines["browser"])
        if (click := order["click_id"].lower()) in by_click
    }


def _with_own_customer(line):
    """One per device, so that the account of an erasure needs no sessions."""
    return re.sub(
        r'(?:"user_custom_id": "[^"]*", )?("user_domain_id": "(\w{8})-(\w{4})[^"]*")',
        r'"user_custom_id": "user\2\3@example.com", \1',
        line,
    )


class Feed:
    def __init__(self, folder, seed):
        self.folder = folder
        self._world = plan_world(DAYS * EVENTS_PER_DAY, DAYS, seed)
        self._days, self._folders = count(), count()
        # In the order of landing.
        self.sent = {stream: [] for stream in STREAMS}
        # Erased customers' addresses, and their devices, clicks and events.
        self._erased = set()
        self.books = Books(folder / "books", seed, self._world.day(0))

    def next_day(self, is_dirty=False):
        self._world.is_dirty = is_dirty
        world, index = self.folder / "world", next(self._days)
        day = self._world.write_day(world, index)
        lines = {
            stream: (day / f"{stream}_events.jsonl").read_text().splitlines() for stream in STREAMS
        }
        lines["device"] = list(map(_with_own_customer, lines["device"]))
        self._follow(lines)
        self.books.add_day(world, self._world.day(index), customers_of_orders(lines))
        return {stream: list(filter(None, own)) for stream, own in lines.items()}

    def write(self, lines_by_stream):
        folder = self.folder / f"batch{next(self._folders)}"
        folder.mkdir()
        for stream, lines in lines_by_stream.items():
            (folder / f"{stream}_events.jsonl").write_text("".join(f"{line}\n" for line in lines))
        return folder

    def send(self, lines_by_stream):
        for stream, lines in lines_by_stream.items():
            self.sent[stream] += lines
        return self.write(lines_by_stream)

    def erase(self, address):
        self._erased.add(address)
        self._follow(self.sent)

    def erased_events(self):
        """Their orders stay, whenever they came."""
        return list(filter(self.is_erased, self.sent["browser"]))

    def _follow(self, lines):
        for stream, link, keys in (
            ("device", "user_custom_id", ("user_domain_id", "click_id")),
            ("browser", "click_id", ("event_id",)),
        ):
            for record in records(lines[stream]):
                if record[link].lower() in self._erased:
                    self._erased |= names_in(" ".join(record[key] for key in keys))

    def is_erased(self, line):
        return bool(names_in(line) & self._erased)

    def kept(self, stream):
        return [line for line in self.sent[stream] if not self.is_erased(line)]

    def unaccounted(self, warehouse):
        """The lines that STG lacks, and those that it has too often."""
        for stream in STREAMS:
            due = Counter(self.kept(stream))
            landed = Counter(raw for (raw,) in warehouse.rows(f"select raw from stg.{stream}_raw"))
            yield from (("lost", line) for line in (due - landed).elements())
            yield from (("extra", line) for line in (landed - due).elements())
