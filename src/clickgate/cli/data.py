"""Commands that move data through and out of the warehouse."""

import codecs
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml

from clickgate import engine, warehouse
from clickgate.cli.loading import conclude
from clickgate.common import settings
from clickgate.common.errors import Refused
from clickgate.common.terminal import printable, results, say
from clickgate.erasure.erase import finish_erasure
from clickgate.pipeline import demo as sample
from clickgate.pipeline.build import build as build_warehouse
from clickgate.pipeline.build import build_dev
from clickgate.warehouse.streaming import stream_result
from clickgate.warehouse.thinning import thin_history

app = typer.Typer()

Variables = Annotated[
    str, typer.Option("--vars", help="dbt vars for this build, as a YAML mapping.")
]
Verbose = Annotated[
    bool, typer.Option("--verbose", help="Show dbt's log in place of the progress.")
]


@app.command()
def demo(verbose: Verbose = False) -> None:
    """Generate sample traffic, load it, build, and print the headline figures."""
    from clickgate.generate import create_world
    from clickgate.load.loader import prepare

    server = engine.server()
    client = warehouse.connect(server)
    sample.refuse_real_data(client)
    folder = settings.home() / sample.SAMPLE_FOLDER
    create_world(folder, sample.SAMPLE_EVENTS, sample.SAMPLE_DAYS, sample.SAMPLE_SEED)
    prepare(client)
    conclude(sample.load_sample(client, folder))
    build_warehouse(server, client, verbose=verbose)
    for name, figure in sample.headline_figures(client).items():
        results.print(f"{name:<12}{figure:>8,}")
    say(sample.NEXT_STEPS.format(dm=settings.database("dm")))


@app.command()
def build(
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Rebuild ods, dds and dm from STG.")
    ] = False,
    variables: Variables = "{}",
    no_publish: Annotated[
        bool, typer.Option("--no-publish", help="Build and test the draft, and leave dm as it is.")
    ] = False,
    target: Annotated[
        str | None, typer.Option(help="dev builds from production's STG into databases of its own.")
    ] = None,
    select: Annotated[
        list[str] | None,
        typer.Option("--select", "-s", help="Only these nodes, as dbt names them: my_mart+."),
    ] = None,
    verbose: Verbose = False,
) -> None:
    """Run `dbt build` on what has changed, and sum it up. A red gate comes with its rows and the way out."""
    parsed = parse_variables(variables)
    if target and not settings.is_dev(target):
        raise Refused(
            "--target takes a name that starts with dev. For others, set CLICKGATE_TARGET."
        )
    server = engine.server()
    client = warehouse.connect(server)
    if settings.is_dev(target := target or settings.target()):
        build_dev(server, client, target, full_refresh, parsed, verbose, select or ())
    else:
        finish_erasure(server, client, parsed, not no_publish)
        thin_history(client)
        build_warehouse(server, client, full_refresh, parsed, not no_publish, verbose, select or ())


def parse_variables(text: str) -> dict[str, Any]:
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
    blocks = stream_result(client, query, output_format or usual_format)
    if is_terminal:
        for text in codecs.iterdecode(blocks, "utf-8", "backslashreplace"):
            sys.stdout.write("\t".join(map(printable, text.split("\t"))))
    else:
        sys.stdout.buffer.writelines(blocks)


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
