"""`clickgate dq …`"""

import getpass
import json
import os
import re
from datetime import date
from typing import Annotated

import typer
from clickhouse_connect.driver import Client

from clickgate import engine, warehouse
from clickgate.common.errors import ClickgateError, GateRed, Refused
from clickgate.common.terminal import results, say
from clickgate.dq import groups
from clickgate.dq.accept import accept as accept_rows
from clickgate.project.dbt_runner import run_dbt

app = typer.Typer(help="Check groups, and the way past a red gate.", no_args_is_help=True)

Group = Annotated[
    str, typer.Argument(help="volume, parsing, integrity, freshness, traffic, or your tag.")
]
DateOption = Annotated[
    str | None, typer.Option("--date", help="YYYY-MM-DD. Default: today in the reporting zone.")
]


def _day(text: str | None) -> date:
    return groups.parse_date(text) if text else groups.reporting_date()


def _print_status(client: Client, group: str, day: date, as_json: bool = False) -> None:
    found = groups.statuses(client, group, day, day)
    status = groups.Status(found[day.isoformat()])
    meaning = status.name.lower().replace("_", " ")
    print(json.dumps(found) if as_json else f"{day}\t{status}\t{meaning}")


@app.command()
def run(
    group: Group,
    date_text: DateOption = None,
    where: Annotated[
        list[str] | None, typer.Option(help="COLUMN=VALUE: check only such rows. May be repeated.")
    ] = None,
) -> None:
    """Run a group's checks on one date's rows, and print its status."""
    arguments = groups.dbt_arguments(group)
    server = engine.server()
    client = warehouse.connect(server)
    day = _day(date_text)
    os.environ.update(groups.dbt_environment(client, day, where or []))
    nodes = run_dbt(server, arguments)
    checks = [node for node in nodes if node.kind == "test"]
    if not checks:
        raise Refused(f"No dbt test has the tag {group}.")
    for check in checks:
        say(f"{check.name}: {check.status}")
    _print_status(client, group, day)
    errors = [node for node in nodes if node.status == "error"]
    unbuilt = [
        node
        for node in errors
        if re.search("is not built yet|UNKNOWN_(TABLE|DATABASE)", node.message)
    ]
    if unbuilt:
        names = ", ".join(sorted(node.name for node in unbuilt))
        notice = f"Not checked, since no green build has made their tables yet: {names}."
        if len(unbuilt) == len(checks):
            raise ClickgateError(f"{notice} Run `clickgate build`.")
        say(notice, "yellow")
    if broken := [node for node in errors if node not in unbuilt]:
        raise ClickgateError(f"{broken[0].name} could not be computed: {broken[0].message}")
    if red := [check.name for check in checks if check.status == "fail"]:
        raise GateRed(f"Red on {day}: {', '.join(red)}.")


@app.command()
def status(
    group: Group,
    date_text: DateOption = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Print 1 (passed), 0 (no reference value), -1 (threshold broken) or -2 (no result)."""
    _print_status(warehouse.connect(), group, _day(date_text), as_json)


@app.command()
def accept(
    check: str,
    reason: Annotated[str, typer.Option(help="Why. It is recorded, with who and when.")],
    by: Annotated[str | None, typer.Option(help="Who. Default: your login name.")] = None,
) -> None:
    """Accept the rows that failed a check in the last build, and only those."""
    covered = accept_rows(warehouse.connect(), check, reason, by or getpass.getuser())
    for name, rows in covered.items():
        results.print(f"Accepted {rows:,} row{'s' * (rows != 1)} of {name}.")
    say("Now run `clickgate build`.")
