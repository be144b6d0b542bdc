"""What a table of orders, customers, spend, rates or ranges needs beside its rows: a date, and a check."""

import re
from contextlib import suppress
from datetime import date

from clickhouse_connect.driver import Client

from clickgate.mapping.definition import Mapping, plain_name
from clickgate.mapping.kinds import KINDS, NUMBERS, TIMES
from clickgate.mapping.table_sql import lacks_format, mapped_rows
from clickgate.mapping.times import FORMAT_ADVICE

_DATE = re.compile(
    r"(?<!\d)(20\d\d)(?:(?:[-_./]|/month=)(\d\d?)(?:[-_./]|/day=)(\d\d?)(?!\d)|(\d\d)(\d\d)(?:\d{6})?(?!\d))"
)


def date_in(path: str) -> date | None:
    """The last one, which is the file's own, or the end of its period."""
    for parts in reversed(_DATE.findall(path)):
        with suppress(ValueError):
            # A run of digits may only look like a date, and would outrank every real one.
            if (
                day := date(*map(int, filter(None, parts)))
            ).toordinal() <= date.today().toordinal() + 1:
                return day
    return None


def check_files(client: Client, mapping: Mapping, records: str) -> tuple[dict[str, str], set[str]]:
    """Why to refuse each file that another mapping would read rightly, and what to say of the others."""
    typed = [name for name in KINDS[mapping.kind].columns if name in (*TIMES, *NUMBERS)]
    doubts = "".join(
        f", minIf((origin_position, given_{name}), {lacks_format(name)})" for name in typed
    )
    refusals, notes = {}, set()
    # One query for all files, since planning it takes longer than running it.
    for origin, names, is_dated, *firsts in client.query(
        "select origin, groupUniqArrayArray(10000)(arrayMap(name -> toValidUTF8(name), names)), "
        f"max(broker_at is not null){doubts} from ({mapped_rows(mapping, records)}) group by origin"
    ).result_rows:
        if cause := _fault(mapping, names, dict(zip(typed, firsts, strict=True))):
            refusals[origin] = f"{origin}: {cause}"
        else:
            notes.update(_notes(mapping, names, is_dated))
    return refusals, notes


def _fault(mapping: Mapping, names: list[str], first_doubts: dict[str, tuple[int, str]]) -> str:
    kind = KINDS[mapping.kind]
    for name in mapping.names:
        is_needed = name in mapping.fields or (
            name in kind.required and name not in mapping.defaults
        )
        if is_needed and not mapping.finds(name, names):
            return (
                f"no column {' or '.join(mapping.sources_of(name)[:2])}, among "
                f"{', '.join(sorted(names)[:40])}. Say in a mapping where {name} comes from."
            )
    for name, (line, value) in first_doubts.items():
        if value:
            advice = (
                FORMAT_ADVICE if name in TIMES else 'Give decimal_mark: "," or "." in a mapping'
            )
            return f"line {line} has {name} {value}, of a form with two readings. {advice}."
    return ""


def _notes(mapping: Mapping, names: list[str], is_dated: bool) -> list[str]:
    kind = KINDS[mapping.kind]
    used = {
        plain_name(p)
        for name in mapping.names
        for path in mapping.sources_of(name)
        for p in (path, path.partition(".")[0])
    }
    unread = sorted(name for name in names if plain_name(name) not in used)
    notes = []
    if unread and not kind.keeps_traits:
        notes.append(f"These columns are not read: {', '.join(unread[:40])}.")
    if kind.keeps_traits and not is_dated and not mapping.finds("updated_at", names):
        notes.append("With no updated_at, --date or date in the path, the traits hold from now on.")
    return notes
