"""The feeds of the project's sources.yml: where their files are, and whether they still come."""

import glob
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common.documents import keyed, read_yaml, texts
from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.load.files import is_url
from clickgate.load.places import Place
from clickgate.mapping.definition import Mapping
from clickgate.mapping.reading import BUILT_IN, chosen_mapping

MAX_DAYS = 3660
_DATE = re.compile(r"\{date(?::([^{}]*))?\}")
_DIGITS = {"%Y": 4, "%y": 2, "%m": 2, "%d": 2, "%j": 3, "%s": 10}
_LISTS = ("include", "exclude")
_NUMBERS = ("lookback_days", "overdue_after_hours")


@dataclass(frozen=True)
class Feed:
    name: str
    path: str
    mapping: str = ""
    kind: str = ""
    account: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    # Of a path with a date, the days before today at which a load looks. Else it looks at all.
    lookback_days: float | None = None
    # A day, and some room. 0 means never.
    overdue_after_hours: float = 26

    def read_mapping(self) -> Mapping | None:
        is_file = self.mapping and self.mapping not in BUILT_IN
        given = str(project.root() / self.mapping) if is_file else self.mapping
        return chosen_mapping(given or None, self.kind or None)

    def places(self, days: list[date] | None = None) -> list[Place]:
        if days is None and self.lookback_days is not None:
            today = datetime.now(UTC).date()
            # Tomorrow too, which has begun in the east.
            days = days_from(today - timedelta(self.lookback_days), today + timedelta(1))
        path = self.path
        if not is_url(path):
            root = str(project.root())
            is_pattern = _DATE.search(path) or glob.has_magic(path)
            path = str(Path(glob.escape(root) if is_pattern else root, Path(path).expanduser()))
        any_day = _dated(path, None) if _DATE.search(path) else ""
        paths = dict.fromkeys([_dated(path, day) for day in days] if days else [any_day or path])
        return [Place(one, self.include, self.exclude, self.name, any_day) for one in paths]


def _dated(path: str, day: date | None) -> str:
    """With no day, a glob that fits any."""

    def directive(found: re.Match[str]) -> str:
        if not day:
            return "[0-9]" * _DIGITS[found[0]] if found[0] in _DIGITS else "*"
        midnight = datetime.combine(day, time(), UTC)
        # strftime's own %s is in this machine's zone.
        return f"{midnight.timestamp():.0f}" if found[0] == "%s" else midnight.strftime(found[0])

    return _DATE.sub(lambda found: re.sub(r"%-?\w", directive, found[1] or "%Y-%m-%d"), path)


def days_from(first: date | None, last: date | None) -> list[date]:
    """With no last day, up to today."""
    if not first:
        raise Refused("A range of days needs its first: give `from` as well as `to`.")
    last = last or datetime.now(UTC).date()
    if not 0 <= (last - first).days < MAX_DAYS:
        raise Refused(f"{first} to {last} is no range of 1 to {MAX_DAYS:,} days.")
    return [first + timedelta(days) for days in range((last - first).days + 1)]


def feeds_file() -> Path:
    return project.root() / project.FEEDS


def feed_names() -> list[str]:
    return list(_entries())


def _entries() -> dict[str, dict[str, Any]]:
    """Each is checked only when it is used, so that a mistake in one does not stop the others."""
    if not (file := feeds_file()).exists():
        return {}
    try:
        listed = keyed(read_yaml(file) or {}, "the file", ["feeds"]).get("feeds") or []
        if not isinstance(listed, list):
            raise ValueError("feeds must be a list, in which each feed starts with `- name:`.")
        names = [texts([keyed(one, "a feed").get("name")], "a feed's name")[0] for one in listed]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"two feeds are named {min(repeated)}.")
    except ValueError as error:
        raise Refused(f"{file}: {error}") from error
    return dict(zip(names, listed, strict=True))


def read_feed(name: str) -> Feed:
    entries = _entries()
    if name not in entries:
        raise Refused(f"{feeds_file()} has no feed {name}, but: {', '.join(entries) or 'none'}.")
    try:
        entry = {"path": None} | keyed(entries[name], "it", list(Feed.__dataclass_fields__))
        feed = Feed(**{key: _option(key, value) for key, value in entry.items()})
        if re.search(r"[{}]", _DATE.sub("", feed.path)):
            raise ValueError("of braces, a path may hold only {date} or {date:%Y/%m/%d}.")
        if re.search(r"%(?!-?[YymdjsbB])", "".join(_DATE.findall(feed.path))):
            raise ValueError("a path's date is a whole day. Write * for the hour.")
    except ValueError as error:
        raise Refused(f"{feeds_file()}, feed {name}: {error}") from error
    return feed


def _option(key: str, value: Any) -> Any:
    if key in _LISTS:
        return tuple(texts(value, key))
    text = texts([value], key)[0]
    if key in _NUMBERS and not re.fullmatch(r"\d{1,5}(\.\d+)?", text):
        raise ValueError(f"{key} must be a number, such as 3.")
    return float(text) if key in _NUMBERS else text


def feed_problems(client: Client) -> dict[str, str]:
    """By feed: why it is overdue or cannot be read, or nothing."""
    try:
        feeds_file()
    except Refused:
        # A machine that only monitors need not have the project.
        return {}
    try:
        names = feed_names()
    except Refused as refusal:
        return {project.FEEDS: str(refusal)}
    # By the file's own time, so that a backfill of old files does not pass for a delivery.
    ages_s: dict[str, int] = dict(
        client.query(
            "select feed, now() - max(least(modified_at, toDateTime(seen_at))) "
            f"from {database('stg')}.seen_files where feed != '' group by feed"
        ).result_rows  # type: ignore[arg-type]
    )
    return {name: _problem(name, ages_s.get(name)) for name in names}


def _problem(name: str, age_s: int | None) -> str:
    try:
        hours = read_feed(name).overdue_after_hours
    except Refused as refusal:
        return str(refusal)
    if hours and age_s is None:
        return f"The feed {name} is overdue: no file of it has been loaded yet."
    if hours and age_s and age_s > hours * 3600:
        return (
            f"The feed {name} is overdue: its newest loaded file is {age_s / 3600:,.1f} hours old."
        )
    return ""
