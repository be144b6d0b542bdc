"""Check groups: the dbt tests that share a tag, run for a date and read as one status."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from enum import IntEnum
from zoneinfo import ZoneInfo

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.project.dbt_runner import own_target


class Status(IntEnum):
    PASSED = 1
    NO_REFERENCE = 0
    BROKEN = -1
    NO_RESULT = -2


def reporting_date(instant: datetime | None = None) -> date:
    zone = ZoneInfo(project.variable("reporting_timezone"))
    return (instant or datetime.now(zone)).astimezone(zone).date()


def parse_date(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise Refused(f"{text!r} is not a date. Write it as 2025-01-09.") from None
    if not 2000 <= day.year <= 2100:
        raise Refused(f"{text} is not between the years 2000 and 2100.")
    return day


def dbt_arguments(group: str) -> list[str]:
    if not re.fullmatch(r"\w[\w-]*", group):
        raise Refused(f"{group!r} is not a group's name. A group is a dbt tag, such as volume.")
    selection = ["--select", f"tag:{group},test_type:data"]
    return [
        "test",
        *selection,
        "--vars",
        "{for_date: true}",
        "--log-level=none",
        *own_target("for_date"),
    ]


def dbt_environment(client: Client, day: date, filters: Sequence[str] = ()) -> dict[str, str]:
    """Each filter is COLUMN=VALUE. Several for one column mean any of those values."""
    encoded: dict[str, list[str]] = defaultdict(list)
    for text in filters:
        column, equals, value = text.partition("=")
        is_known = client.command(
            "select count() from system.columns "
            "where database in {layers:Array(String)} and name = {column:String}",
            {
                "layers": [database(layer) for layer in ("stg", "ods", "dds", "dm", "dm_draft")],
                "column": column,
            },
        )
        if not equals or not is_known:
            raise Refused(
                f"Cannot filter on {text!r}. Write COLUMN=VALUE, with a column that exists."
            )
        encoded[column].append(os.fsencode(value).hex())
    # Not dbt vars: changing those makes dbt parse the whole project again.
    return {"CLICKGATE_CHECK": json.dumps({"date": day.isoformat(), "filters": encoded})}


def statuses(client: Client, group: str, first: date, last: date) -> dict[str, int]:
    """The group's status on each date, from the newest result of each of its checks."""
    if last < first:
        raise Refused(f"The range of dates ends ({last}) before it starts ({first}).")
    found: dict[date, list[str]] = dict(
        client.query(
            f"""
            select check_date, groupArray(newest) from (
                select check_date, argMax(status, checked_at) as newest
                from {database("dq")}.check_results
                where has(check_groups, {{group:String}}) and status != 'skipped'
                    and check_date between {{first:Date}} and {{last:Date}}
                group by check_date, check_name
            )
            group by check_date
            """,
            {"group": group, "first": first, "last": last},
        ).result_rows  # type: ignore[arg-type]
    )
    days = (first + timedelta(days=offset) for offset in range((last - first).days + 1))
    return {day.isoformat(): int(_combine(set(found.get(day, [])))) for day in days}


def _combine(results: set[str]) -> Status:
    if results & {"warn", "fail"}:
        return Status.BROKEN
    if not results or "error" in results:
        return Status.NO_RESULT
    return Status.NO_REFERENCE if "no_reference" in results else Status.PASSED
