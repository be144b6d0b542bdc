"""The `clickgate` command. Commands import what they need late, so that the quick ones stay quick."""

import logging
import sys
from importlib import metadata
from typing import Annotated

import typer
from clickhouse_connect.driver.exceptions import ClickHouseError, OperationalError

from clickgate import engine
from clickgate.cli import data, dq, kafka, loading, maintenance, publishing, services
from clickgate.common.errors import ClickgateError
from clickgate.common.terminal import say

app = typer.Typer(
    help="A clickstream warehouse whose marts only show data that passed the checks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(data.app)
app.add_typer(loading.app)
app.add_typer(publishing.app)
app.add_typer(services.app)
app.add_typer(maintenance.app)
app.add_typer(dq.app, name="dq")
app.add_typer(kafka.app, name="kafka")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"clickgate {metadata.version('clickgate')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    # They log failures that are raised too.
    for library in ("clickhouse_connect", "urllib3"):
        logging.getLogger(library).setLevel(logging.ERROR)
    try:
        app(prog_name="clickgate")
    except ClickgateError as error:
        say(str(error), "red")
        sys.exit(error.exit_code)
    except OperationalError as error:
        say(engine.explain_silence(error), "red")
        sys.exit(3)
    except (ClickHouseError, OSError) as error:
        say(str(error), "red")
        sys.exit(3)
    except Exception:
        # Python's own exit code, 1, would say that a gate is red.
        sys.excepthook(*sys.exc_info())
        sys.exit(3)
