"""Commands that move data in, through and out of the warehouse."""

import shutil
import sys
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
import yaml
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

from clickgate import engine, project, warehouse
from clickgate.common import settings
from clickgate.common.errors import Refused
from clickgate.common.terminal import printable, results, say
from clickgate.dq.groups import parse_date
from clickgate.mapping import store
from clickgate.mapping.definition import Mapping, chosen_mapping
from clickgate.mapping.kinds import KINDS
from clickgate.pipeline import demo as sample
from clickgate.pipeline.build import build as build_warehouse
from clickgate.pipeline.build import build_dev
from clickgate.tables import lists

if TYPE_CHECKING:
    from clickgate.load import LoadReport

app = typer.Typer()

Verbose = Annotated[
    bool, typer.Option("--verbose", help="Show dbt's log in place of the progress.")
]


@app.command()
def demo(verbose: Verbose = False) -> None:
    """Generate sample traffic, load it, build, and print the headline figures."""
    from clickgate.generate import create_world

    server = engine.server()
    client = warehouse.connect(server)
    sample.refuse_real_data(client)
    folder = settings.home() / sample.SAMPLE_FOLDER
    create_world(folder, sample.SAMPLE_EVENTS, sample.SAMPLE_DAYS, sample.SAMPLE_SEED)
    _land(client, lambda: sample.load_sample(client, folder))
    build_warehouse(server, client, verbose=verbose)
    for name, figure in sample.headline_figures(client).items():
        results.print(f"{name:<12}{figure:>8,}")
    say(sample.NEXT_STEPS.format(dm=settings.database("dm")))


@app.command()
def load(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    mapping_name: Annotated[
        str | None,
        typer.Option(
            "--mapping",
            help="For flat events: flat, snowplow, segment, or a YAML file. With --as: a YAML file.",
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
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what a sample would give, and load nothing.")
    ] = False,
) -> None:
    """Land events or a table in STG. Content that is already there adds nothing."""
    from clickgate.load import load as load_files

    if day and not kind:
        raise Refused("--date is the date of a table, and needs --as.")
    as_of = parse_date(day) if day else None
    mapping = chosen_mapping(mapping_name, kind)
    server = engine.server()
    client = warehouse.connect(server)
    if kind and not project.has_orders():
        raise Refused(f"--as needs a newer project than {project.root()}. Run `clickgate upgrade`.")
    if dry_run:
        _preview(server, client, paths, mapping)
        return
    if mapping:
        store.refuse_if_changed(client, mapping, str(mapping_name))
        store.warn_if_outdated(client)
    _land(client, lambda: load_files(client, paths, mapping, as_of), mapping)


def _land(
    client: Client, load_files: Callable[[], "LoadReport"], mapping: Mapping | None = None
) -> None:
    # Plain dbt may be what runs next.
    lists.store(client)
    project.remember_first(client)
    report = load_files()
    per_stream = ", ".join(f"{stream} {report.lines[stream]:,}" for stream in settings.STREAMS)
    landed = f"{report.lines.total():,} " + ("records" if mapping else f"lines ({per_stream})")
    results.print(
        f"Landed {landed}. Files: {report.files_loaded} loaded, "
        f"{report.files_with_nothing_new} with nothing new, {len(report.refusals)} refused.",
        soft_wrap=True,
    )
    _conclude(report)


def _preview(
    server: settings.Server, client: Client, paths: list[Path], mapping: Mapping | None
) -> None:
    from clickgate.load import preview
    from clickgate.load.loader import trial_load

    with trial_load(client, paths, mapping) as (scratch, report):
        if report.files_loaded:
            models = preview.parsing_models(server, scratch.keys() & settings.ALL_STREAMS)
            results.print(preview.describe_sample(client, models, scratch, mapping), soft_wrap=True)
    say("This was a dry run: nothing was loaded.")
    _conclude(report)


def _conclude(report: "LoadReport") -> None:
    for note in sorted(report.notes):
        say(note, "yellow")
    if report.refusals:
        raise Refused("\n".join(f"Refused {refusal}" for refusal in report.refusals))


@app.command()
def build(
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Rebuild ods, dds and dm from STG.")
    ] = False,
    variables: Annotated[
        str, typer.Option("--vars", help="dbt vars for this build, as a YAML mapping.")
    ] = "{}",
    no_publish: Annotated[
        bool, typer.Option("--no-publish", help="Build and test the draft, and leave dm as it is.")
    ] = False,
    target: Annotated[
        str | None, typer.Option(help="dev builds from production's STG into databases of its own.")
    ] = None,
    verbose: Verbose = False,
) -> None:
    """Run `dbt build` on what has changed, and sum it up. A red gate comes with its rows and the way out."""
    parsed = _parse_variables(variables)
    if target and not settings.is_dev(target):
        raise Refused(
            "--target takes a name that starts with dev. For others, set CLICKGATE_TARGET."
        )
    server = engine.server()
    client = warehouse.connect(server)
    if settings.is_dev(target := target or settings.target()):
        build_dev(server, client, target, full_refresh, parsed, verbose)
    else:
        build_warehouse(server, client, full_refresh, parsed, not no_publish, verbose)


def _parse_variables(text: str) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(text))
    except (yaml.YAMLError, TypeError, ValueError):
        raise Refused("--vars takes a mapping, such as '{session_gap_minutes: 45}'.") from None


@app.command()
def sql(
    query: str,
    output_format: Annotated[
        str | None, typer.Option("--format", help="A ClickHouse format, such as CSVWithNames.")
    ] = None,
) -> None:
    """Run a query. Prints a table on a terminal, else TSV."""
    client = warehouse.connect()
    is_terminal = sys.stdout.isatty()
    usual_format = "PrettyCompactNoEscapes" if is_terminal else "TabSeparated"
    try:
        # Not a FORMAT clause, which an INSERT or a query with its own would not take.
        output = client.raw_stream(
            query, transport_settings={"X-ClickHouse-Format": output_format or usual_format}
        )
    except OperationalError:
        raise
    except DatabaseError as error:
        raise Refused(str(error)) from error
    if is_terminal:
        for line in output:
            cells = line.decode(errors="backslashreplace").split("\t")
            sys.stdout.write("\t".join(map(printable, cells)))
    else:
        shutil.copyfileobj(output, sys.stdout.buffer)  # type: ignore[arg-type]


@app.command()
def explain(
    order: Annotated[str | None, typer.Option(help="An order's id.")] = None,
    user: Annotated[
        str | None, typer.Option(help="A customer's or a device's id, as the tracker sent it.")
    ] = None,
) -> None:
    """Show a person's devices, sessions and touches, and what each model credits them with."""
    from clickgate.pipeline.explain import explain_order, explain_user

    if (order is None) == (user is None):
        raise Refused("Give either --order ID or --user ID.")
    tell = explain_user if order is None else explain_order
    for line in tell(warehouse.connect(), (order or user or "").strip()):
        results.print(printable(line), soft_wrap=True)


@app.command()
def generate(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    events: Annotated[int | None, typer.Option(min=1, max=10**10, help="Events in all.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**63)] = 1,
    days: Annotated[int, typer.Option(min=1, max=3660)] = 7,
    start: Annotated[
        datetime, typer.Option(formats=["%Y-%m-%d"], help="The first day.")
    ] = datetime(2025, 1, 1),
    dirty: Annotated[
        bool, typer.Option("--dirty", help="Add broken lines, duplicates and odd spellings.")
    ] = False,
    next_day: Annotated[
        bool, typer.Option("--next-day", help="Add one day to the world that is in DIR.")
    ] = False,
) -> None:
    """Write a seeded sample shop: its four streams, orders, customers, ad spend and rates."""
    from clickgate.generate import continue_world, create_world

    if next_day:
        results.print(str(continue_world(folder, events)), soft_wrap=True)
        return
    if events is None:
        raise Refused("Say how many events to write, with --events.")
    if start.year < 2000:
        raise Refused("--start is before 2000, and such events would be rejected.")
    days_left = (datetime.now(UTC).date() - start.date()).days + 1
    if days > days_left:
        say("Some of these days are in the future, and ODS will reject their events.", "yellow")
    create_world(folder, events, days, seed, start.date().isoformat(), dirty)
    results.print(str(folder), soft_wrap=True)
