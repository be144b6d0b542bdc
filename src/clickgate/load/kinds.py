"""What a table of orders, customers, spend, rates or ranges needs beside its rows: a date, and a check."""

import re
from contextlib import suppress
from datetime import date

from clickhouse_connect.driver import Client

from clickgate.common.errors import Refused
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


def check_rows(client: Client, mapping: Mapping, origin: str, records: str) -> list[str]:
    """Refuses a file that another mapping would read rightly. Gives what the user should know."""
    kind = KINDS[mapping.kind]
    typed = [name for name in kind.columns if name in (*TIMES, *NUMBERS)]
    doubts = "".join(
        f", minIf((origin_position, given_{name}), {lacks_format(name)})" for name in typed
    )
    names, is_dated, *firsts = client.query(
        f"select groupUniqArrayArray(10000)(arrayMap(name -> toValidUTF8(name), names)), "
        f"max(broker_at is not null){doubts} from ({mapped_rows(mapping, records)})"
    ).result_rows[0]
    for name in mapping.names:
        is_needed = name in mapping.fields or (
            name in kind.required and name not in mapping.defaults
        )
        if is_needed and not mapping.finds(name, names):
            raise Refused(
                f"{origin}: no column {' or '.join(mapping.sources_of(name))}, among "
                f"{', '.join(sorted(names)[:40])}. Say in a mapping where {name} comes from."
            )
    for name, (line, value) in zip(typed, firsts, strict=True):
        if value:
            advice = (
                FORMAT_ADVICE if name in TIMES else 'Give decimal_mark: "," or "." in a mapping'
            )
            raise Refused(
                f"{origin}: line {line} has {name} {value}, of a form with two readings. {advice}."
            )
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
