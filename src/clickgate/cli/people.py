"""Commands for a person who asks for their data, or to be forgotten."""

import getpass
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clickgate import engine, project, warehouse
from clickgate.cli.data import Variables, parse_variables
from clickgate.common.errors import Refused
from clickgate.common.terminal import printable, results, say
from clickgate.pipeline.lock import build_lock
from clickgate.redaction.keys import ignored_ids

if TYPE_CHECKING:
    from clickgate.erasure.survey import Survey

app = typer.Typer()

_USER = "A customer's id or e-mail address, or a device's id."
_MOST_IDS = 10_000


@app.command()
def erase(
    users: Annotated[
        list[str] | None, typer.Option("--user", help=f"{_USER} It may be repeated.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A UTF-8 file with one id on each line."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    variables: Variables = "{}",
) -> None:
    """Remove people from every table, correct the marts, and keep those people out."""
    from clickgate.erasure import erase as erasure

    parsed, server = parse_variables(variables), engine.server()
    client = warehouse.connect(server)
    ids = _checked([*(users or ()), *(_read_ids(file) if file else ())])
    erasure.finish_erasure(server, client, parsed)
    surveys: list[Survey] = []

    def tell(survey: "Survey") -> None:
        _tell(survey)
        surveys.append(survey)

    if not yes:
        with build_lock(server, client, parsed):
            tell(found := erasure.survey(server, client, ids, parsed))
            found.drop()
        if len(found.unknown) == len(ids):
            _refuse_unknown(found, ids)
        if not (sys.stdin.isatty() and typer.confirm("Erase?", err=True)):
            raise Refused("Nothing was erased. Confirm on a terminal, or pass --yes.")
    erasure.erase(server, client, ids, getpass.getuser(), parsed, tell if yes else lambda _: None)
    _refuse_unknown(surveys[-1], ids)
    results.print("Erased.")


@app.command()
def export(
    user: Annotated[str, typer.Option(help=_USER)],
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The JSON file to write.")
    ],
    variables: Variables = "{}",
) -> None:
    """Write all that `erase` would remove of a person to a file."""
    from clickgate.erasure import erase as erasure
    from clickgate.erasure.export import export as write

    if not output.absolute().parent.is_dir():
        raise Refused(f"{output.parent} is no folder.")
    parsed, server = parse_variables(variables), engine.server()
    client = warehouse.connect(server)
    ids = _checked([user])
    erasure.finish_erasure(server, client, parsed)
    with build_lock(server, client, parsed):
        found = erasure.survey(server, client, ids, parsed)
        try:
            _refuse_unknown(found, ids)
            rows = write(client, found, output)
        finally:
            found.drop()
    for note in found.notes:
        say(printable(note), "yellow")
    results.print(printable(f"Wrote {rows:,} rows to {output}."), soft_wrap=True)


def _read_ids(file: Path) -> list[str]:
    try:
        lines = file.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        lines = ["\0"]
    if any("\0" in line for line in lines):
        raise Refused(f"{file} is not UTF-8 text. Save it as that, with one id on each line.")
    return [line for line in lines if line.strip()]


def _checked(given: list[str]) -> list[str]:
    project.require_format()
    ids = list({id_.strip().lower(): id_.strip() for id_ in given}.values())
    if not ids or not all(id_.strip("-") for id_ in ids):
        raise Refused("Name a person with --user, or several with --file. No id may be empty.")
    if len(ids) > _MOST_IDS:
        raise Refused(f"That is {len(ids):,} ids, and one run takes {_MOST_IDS:,}.")
    for id_ in set(ignored_ids()).intersection(map(str.lower, ids)):
        raise Refused(
            f"{id_} is in seeds/ignored_ids.csv: trackers send it for anyone, so it is no one person."
        )
    return ids


def _tell(survey: "Survey") -> None:
    for subject, counts in survey.counts().items():
        if counts["customer"] or counts["device"]:
            shared = counts["used"] - counts["device"]
            told = (
                f"To remove of {subject}: clicks {counts['click']:,}, events {counts['event']:,}, "
                f"devices {counts['device']:,}, and their raw lines."
                + f" Of {shared:,} that they shared, the others' sessions stay." * (shared > 0)
                + " Their orders stay in the totals, with no link to anyone. It cannot be undone."
            )
            results.print(printable(told), soft_wrap=True)
    for note in survey.notes:
        say(printable(note), "yellow")


def _refuse_unknown(survey: "Survey", ids: list[str]) -> None:
    if unknown := survey.unknown:
        rest = "Nothing was changed." if len(unknown) == len(ids) else "The others are erased."
        raise Refused(
            f"No click has the user or customer id {', '.join(unknown)}, and no table has. {rest}"
        )
