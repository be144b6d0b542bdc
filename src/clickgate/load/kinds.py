"""What a table of orders, customers, spend, rates or ranges needs beside its rows: a date, and a check."""

import re
from contextlib import suppress
from datetime import date

from clickhouse_connect.driver import Client

from clickgate.mapping.definition import Mapping, plain_name
from clickgate.mapping.kinds import KINDS, TIMES
from clickgate.mapping.table_sql import lacks_format, mapped_rows
from clickgate.mapping.times import FORMAT_ADVICE

_DATE = re.compile(
    r"(?<!\d)(20\d\d)(?:(?:[-_./]|/month=)(\d\d?)(?:[-_./]|/day=)(\d\d?)(?!\d)|(\d\d)(\d\d)(?:\d{6})?(?!\d))"
)


_DECISIVE = (*TIMES, "amount", "refunded_amount", "spend", "rate")
_BY_DAY = "Export the report by day: add the column or the breakdown Day."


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
    typed = [name for name in KINDS[mapping.kind].columns if name in _DECISIVE]
    doubts = "".join(
        f", minIf((origin_position, given_{name}), {lacks_format(name)})" for name in typed
    )
    if mapping.kind == "ad_spend":
        # A row of totals spans days too, and has no campaign.
        spans = (
            "left(our_end_date, 10) > left(our_date, 10) and our_date != '' and our_campaign != ''"
        )
        doubts += f", minIf((origin_position, our_date || ' to ' || our_end_date), {spans})"
        typed.append("period")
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
    if not names:
        return "no record in it is a valid JSON object."
    for name in names:
        if plain_name(name) in map(plain_name, mapping.partial_by):
            return f"a report by {name} has only a part of the spend. Export one by campaign."
    for name in mapping.names:
        if mapping.needs(name) and not mapping.finds(name, names):
            sought = [
                mapping.each_column if own.startswith("$") else own
                for own in mapping.sources_of(name)
            ]
            is_undated = (mapping.kind, name) == ("ad_spend", "date")
            return (
                f"no column {' or '.join(sought[:2])}, among {', '.join(sorted(names)[:40])}. "
                + f"{_BY_DAY} " * is_undated
                + f"{'Or say' if is_undated else 'Say'} in a mapping where {name} comes from."
            )
    for name, (line, value) in first_doubts.items():
        if value and name == "period":
            return f"line {line} has the spend of {value}. {_BY_DAY}"
        if value:
            advice = (
                FORMAT_ADVICE if name in TIMES else 'Give decimal_mark: "," or "." in a mapping'
            )
            return f"line {line} has {name} {value}, of a form with two readings. {advice}."
    return ""


def _notes(mapping: Mapping, names: list[str], is_dated: bool) -> list[str]:
    kind, used = KINDS[mapping.kind], mapping.columns_read
    unread = sorted(n for n in names if plain_name(n) not in used and not mapping.gives_row(n))
    notes = []
    if unread and not (kind.keeps_traits or mapping.recognised_by):
        notes.append(f"These columns are not read: {', '.join(unread[:40])}.")
    if kind.keeps_traits and not is_dated and not mapping.finds("updated_at", names):
        notes.append("With no updated_at, --date or date in the path, the traits hold from now on.")
    return notes
