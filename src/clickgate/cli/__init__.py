"""The `clickgate` command. Commands import what they need late, so that the quick ones stay quick."""

import logging
import re
import shutil
import sys
from importlib import metadata
from typing import Annotated, NoReturn

import typer
from clickhouse_connect.driver.exceptions import ClickHouseError, OperationalError

from clickgate import engine
from clickgate.cli import data, dq, kafka, loading, maintenance, people, publishing, services
from clickgate.common import settings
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
app.add_typer(people.app)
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


def _fail(cause: str, exit_code: int = 3) -> NoReturn:
    say(cause, "red")
    home = settings.home()
    # An engine that could not start for this reason could not write that in its log either.
    is_home_full = exit_code == 3 and home.exists() and shutil.disk_usage(home).free < 2**20
    if is_home_full or re.search("NOT_ENOUGH_SPACE|No space left on device", cause):
        say(
            "The disk is full. Free some space, then run the command again; nothing is lost by that.",
            "red",
        )
    if "broken parts to remove" in cause:
        say(
            "A table's files are damaged, so its rows are not all there. Restore a backup into a "
            'new home, or see "A damaged table" in docs/backup.md.',
            "red",
        )
    sys.exit(exit_code)


def main() -> None:
    # They log failures that are raised too.
    for library in ("clickhouse_connect", "urllib3"):
        logging.getLogger(library).setLevel(logging.ERROR)
    try:
        app(prog_name="clickgate")
    except ClickgateError as error:
        _fail(str(error), error.exit_code)
    except OperationalError as error:
        _fail(engine.explain_silence(error))
    except (ClickHouseError, OSError) as error:
        _fail(str(error))
    except Exception:
        # Python's own exit code, 1, would say that a gate is red.
        sys.excepthook(*sys.exc_info())
        sys.exit(3)
