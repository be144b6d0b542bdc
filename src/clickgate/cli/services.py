"""Commands that start, stop and report on things."""

import os
import re
import shlex
import sys
from contextlib import suppress
from enum import StrEnum
from functools import partial
from http.server import SimpleHTTPRequestHandler
from typing import Annotated

import typer
from clickhouse_connect.driver.exceptions import OperationalError

from clickgate import engine, project, warehouse
from clickgate.common import settings
from clickgate.common.errors import GateRed, Refused
from clickgate.common.terminal import results, say
from clickgate.erasure.erase import finish_erasure
from clickgate.pipeline import status as report
from clickgate.project import docs_site
from clickgate.project.seeds import check_seed_files
from clickgate.services import dashboard as superset
from clickgate.services import listener, local_airflow
from clickgate.tables import lists
from clickgate.warehouse.thinning import thin_history

app = typer.Typer()

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]


class StatusFormat(StrEnum):
    TEXT = "text"
    PROMETHEUS = "prometheus"


def _ready_server(will_build: bool = False) -> settings.Server:
    server = engine.server()
    client = warehouse.connect(server)
    lists.store(client)
    if will_build and not settings.is_dev(settings.target()):
        project.require_format()
        project.remember(client)
        thin_history(client)
    return server


@app.command()
def up() -> None:
    """Start the embedded engine, and create STG if it is not there."""
    server = _ready_server()
    results.print(f"Engine: {engine.describe()[1]}", soft_wrap=True)
    results.print(f"SQL in the browser: {server}/play", soft_wrap=True)


@app.command()
def down() -> None:
    """Stop the embedded engine. The data stays."""
    say(engine.stop())


@app.command()
def status(
    output_format: Annotated[StatusFormat, typer.Option("--format")] = StatusFormat.TEXT,
    check: Annotated[
        bool,
        typer.Option(
            "--check",
            help="Exit with 1 on a red gate, a failed run, an overdue feed or stale marts.",
        ),
    ] = False,
    max_age: Annotated[
        int, typer.Option(min=0, help="Minutes after which --check calls the marts stale.")
    ] = 120,
) -> None:
    """Tell what is waiting, the last run, the marts' age and any red gate. Starts nothing."""
    is_up, description = engine.describe()
    snapshot = None
    if output_format is StatusFormat.PROMETHEUS:
        from clickgate.pipeline import exporter, metrics

        found = metrics.heartbeat(is_up=False)
        with suppress(OperationalError):
            if is_up:
                client = warehouse.connect()
                snapshot = report.take_snapshot(client)
                found = metrics.of_warehouse(client, snapshot)
        sys.stdout.write(exporter.as_text(found))
    else:
        results.print(f"Engine: {description}", soft_wrap=True)
        if is_up:
            client = warehouse.connect()
            snapshot = report.take_snapshot(client)
            results.print(report.as_text(client, snapshot), soft_wrap=True)
        else:
            say("`clickgate up` starts it.")
    if check and (problems := report.problems(snapshot, max_age)):
        raise GateRed(f"Not healthy: {'; '.join(problems)}.")


@app.command("metrics")
def serve_metrics(
    port: Port = 9786,
    host: Annotated[
        str, typer.Option(help="The IPv4 address to listen on. The metrics have no login.")
    ] = listener.LOOPBACK,
) -> None:
    """Serve the metrics for Prometheus to scrape. Starts no engine."""
    from clickgate.pipeline import exporter

    # A wrong setting is refused now, not at each scrape.
    settings.server_from_environment()
    with listener.listen(port, exporter.handler(), host) as server:
        listener.serve(server, "/metrics", "metrics")


@app.command()
def env(
    reader: Annotated[
        bool,
        typer.Option("--reader", help="Print the settings of a user who only reads the marts."),
    ] = False,
) -> None:
    """Print the exports with which plain dbt works: eval "$(clickgate env)"."""
    if reader:
        exports = warehouse.reader().as_environment()
    else:
        exports = project.dbt_environment(_ready_server(will_build=True))
    for name, value in exports.items():
        print(f"export {name}={shlex.quote(value)}")


@app.command(context_settings=PASS_THROUGH)
def dbt(context: typer.Context) -> None:
    """Run stock dbt, with the project and the profile set."""
    is_dev = re.search(r"(^| )(--target[ =]|-t ?)dev", " ".join(context.args))
    server = _ready_server(will_build=not is_dev)
    if context.args[:1] == ["build"] and not is_dev:
        finish_erasure(server, warehouse.connect(server))
    environment = os.environ | project.dbt_environment(server)
    check_seed_files(project.root())
    os.execve(sys.executable, [*project.DBT_COMMAND, *context.args], environment)


@app.command(context_settings=PASS_THROUGH)
def airflow(context: typer.Context) -> None:
    """Start Airflow with its UI. With arguments, run that `airflow` command."""
    environment = local_airflow.environment(_ready_server(will_build=True))
    local_airflow.prepare(environment)
    if context.args:
        os.execve(sys.executable, [*local_airflow.AIRFLOW, *context.args], environment)
    local_airflow.start(environment)


@app.command()
def docs(port: Port = 0) -> None:
    """Serve the dbt docs, with the lineage from STG to the marts, on loopback."""
    site = settings.home() / "docs"
    with listener.listen(port, partial(SimpleHTTPRequestHandler, directory=str(site))) as pages:
        docs_site.generate(_ready_server(), site)
        listener.serve(pages, "/", "docs")


@app.command()
def dashboard() -> None:
    """Start Apache Superset on loopback, with the dashboard imported."""
    if not warehouse.has_table(warehouse.connect(), f"{settings.database('dm')}.sessions"):
        raise Refused("There are no marts to show yet. Run `clickgate demo`, or load and build.")
    superset.start(warehouse.reader())
