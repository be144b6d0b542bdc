"""Commands that land files in STG, list them, and take them out again."""

import getpass
import sys
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

from clickgate import engine, project, warehouse
from clickgate.common import settings
from clickgate.common.errors import ClickgateError, Refused
from clickgate.common.terminal import printable, results, say
from clickgate.dq.groups import parse_date
from clickgate.load import history
from clickgate.load.feeds import days_from, feed_names, feeds_file, read_feed
from clickgate.load.places import Place
from clickgate.mapping.definition import Mapping
from clickgate.mapping.kinds import KINDS
from clickgate.mapping.reading import BUILT_IN, chosen_mapping
from clickgate.pipeline.lock import build_lock

if TYPE_CHECKING:
    from clickgate.load.loader import LoadReport

app = typer.Typer()

_PATHS = "Files, folders, globs or s3:// URLs."


@app.command()
def load(
    paths: Annotated[
        list[str] | None, typer.Argument(help=f"{_PATHS} With none, the feeds of sources.yml.")
    ] = None,
    mapping_name: Annotated[
        str | None,
        typer.Option(
            "--mapping",
            help=f"A YAML file, or one of {', '.join(BUILT_IN)}. Default: by each file's columns.",
        ),
    ] = None,
    kind: Annotated[
        str | None, typer.Option("--as", help=f"For a table: {', '.join(KINDS)}.")
    ] = None,
    day: Annotated[
        str | None,
        typer.Option(
            "--date", help="The date of a table, as 2025-03-04, if not the one in its path."
        ),
    ] = None,
    account: Annotated[
        str, typer.Option(help="The shop or ad account, where there are several.")
    ] = "",
    feeds: Annotated[
        list[str] | None, typer.Option("--feed", help="Only this feed. It may be repeated.")
    ] = None,
    first: Annotated[
        str | None, typer.Option("--from", help="The first day, for feeds whose path has a date.")
    ] = None,
    last: Annotated[str | None, typer.Option("--to", help="The last day. Default: today.")] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Read every file, and bring back what was unloaded.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what a sample would give, and load nothing.")
    ] = False,
) -> None:
    """Land events or a table in STG. Content that is already there adds nothing."""
    if paths and (feeds or first or last):
        raise Refused("--feed, --from and --to are for the feeds of sources.yml. Give no path.")
    if not paths and (mapping_name or kind or account or day):
        raise Refused("Give a path. A feed has its mapping, kind and account in sources.yml.")
    since, until, as_of = (parse_date(text) if text else None for text in (first, last, day))
    days = days_from(since, until) if since or until else None
    mapping = chosen_mapping(mapping_name, kind)
    if day and mapping and not mapping.kind:
        raise Refused("--date is the date of a table, and needs --as.")
    client = warehouse.connect()
    if paths:
        places = [Place(path) for path in paths]
        _load(client, places, mapping, mapping_name, as_of, account.strip(), again, dry_run)
        return
    if not (names := feeds or feed_names()):
        raise Refused(f"Give a path, or list your feeds in {feeds_file()}.")
    failures = {}
    for name in names:
        results.print(printable(f"Feed {name}"), soft_wrap=True)
        try:
            feed = read_feed(name)
            places, own = feed.places(days), feed.read_mapping()
            _load(client, places, own, feed.mapping, None, feed.account, again, dry_run)
        except OperationalError:
            raise
        except (ClickgateError, DatabaseError) as error:
            say(str(error), "red")
            failures[name] = error
    if failures:
        are_refusals = all(isinstance(error, Refused) for error in failures.values())
        raise (Refused if are_refusals else ClickgateError)(
            f"Not loaded whole: {', '.join(failures)}."
        )


def _load(
    client: Client,
    places: list[Place],
    mapping: Mapping | None,
    given_as: str | None,
    day: date | None,
    account: str,
    again: bool,
    dry_run: bool,
) -> None:
    from clickgate.load import loader, preview

    if not dry_run:
        loader.prepare(client, mapping, given_as or "")
        conclude(loader.load(client, places, mapping, day, again, account))
        return
    report = loader.LoadReport()
    groups = loader.plan(places, mapping, report)
    for line in report.recognised:
        results.print(printable(line), soft_wrap=True)
    for group in groups:
        with loader.trial_load(client, group, report) as scratch:
            if streams := scratch.keys() & settings.ALL_STREAMS:
                models = preview.parsing_models(engine.server(), streams)
                sample = preview.describe_sample(client, models, scratch, group.mapping)
                results.print(sample, soft_wrap=True)
    say("This was a dry run: nothing was loaded.")
    _tell_problems(report)


def conclude(report: "LoadReport") -> None:
    results.print(printable(report), soft_wrap=True)
    _tell_problems(report)


def _tell_problems(report: "LoadReport") -> None:
    for note in sorted(report.notes):
        say(note, "yellow")
    report.raise_refusals()


@app.command()
def loads(
    paths: Annotated[list[str] | None, typer.Argument(help=f"{_PATHS} Default: all.")] = None,
) -> None:
    """List what was loaded, oldest first: when, as what, how many lines, and from where."""
    found = history.all_loads(warehouse.connect())
    if paths:
        own = {one for path in paths for one in history.loads_at(found, path)}
        found = [one for one in found if one in own]
    _list(found)
    if not found:
        say("No file has been loaded" + (" from there." if paths else "."))


def _list(found: list[history.Load]) -> None:
    for one in found:
        state = "unloaded" if one.is_unloaded else "loaded"
        origin = printable(one.origin).replace("\n", "\\n")
        print(f"{one.landed_at:%F %T}  {state:<8}  {one.stream:<14}{one.lines:>12,}  {origin}")


@app.command()
def unload(
    paths: Annotated[list[str], typer.Argument(help=f"{_PATHS} As `loads` shows them.")],
    only_last: Annotated[
        bool, typer.Option("--last", help="Of a file that was loaded several times, only the last.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Take files out of STG, so that the next build is as if they had never come."""
    from clickgate.load.lock import load_lock

    server = engine.server()
    client = warehouse.connect(server)
    project.require_format()
    chosen = history.to_unload(client, paths, only_last)
    _list(chosen)
    lines = sum(one.lines for one in chosen if not one.is_unloaded)
    results.print(f"To remove: {lines:,} lines. Only the files themselves can bring them back.")
    if not (yes or (sys.stdin.isatty() and typer.confirm("Unload?", err=True))):
        raise Refused("Nothing was unloaded. Confirm on a terminal, or pass --yes.")
    with build_lock(server, client), load_lock(client):
        now = history.to_unload(client, paths, only_last)
        if {one.batch for one in now} != {one.batch for one in chosen}:
            raise Refused("More was loaded from there meanwhile. Nothing was unloaded: repeat it.")
        history.unload(client, now, getpass.getuser())
    results.print("Unloaded. Now run `clickgate build`.")
