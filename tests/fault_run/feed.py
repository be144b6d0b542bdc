"""Writes the files of a fault run, and keeps its own account of the lines that STG must hold."""

import json
import re
from collections import Counter
from contextlib import suppress
from itertools import count

from clickgate.common.settings import STREAMS
from clickgate.generate.world import plan_world

DAYS = 200
EVENTS_PER_DAY = 150
_NAMES = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\w+@example\.com")


def names_in(line):
    return set(_NAMES.findall(line.lower()))


def records(lines):
    for line in lines:
        with suppress(ValueError):
            yield json.loads(line)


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

    def next_day(self, is_dirty=False):
        self._world.is_dirty = is_dirty
        day = self._world.write_day(self.folder / "world", next(self._days))
        lines = {
            stream: (day / f"{stream}_events.jsonl").read_text().splitlines() for stream in STREAMS
        }
        lines["device"] = list(map(_with_own_customer, lines["device"]))
        self._follow(lines)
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
