"""Commands that change what is already there."""

from pathlib import Path
from typing import Annotated

import typer

from clickgate import engine, project, warehouse
from clickgate.common.errors import Refused
from clickgate.common.terminal import printable, results, say
from clickgate.pipeline import backup as backups
from clickgate.pipeline.lock import build_lock
from clickgate.project.scaffold import create_project

app = typer.Typer()


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make an editable copy of the dbt project, seeds, profiles, DAGs and dashboards."""
    create_project(folder)
    say(f"Copied the project to {folder.resolve()}. Commands that you run in that folder use it.")


@app.command()
def upgrade(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Default: the project in use.")
    ] = None,
) -> None:
    """Bring a project that `init` made up to this version, and keep your changes."""
    from clickgate.project.upgrade import upgrade as upgrade_project

    plan = upgrade_project(
        (folder or (Path.cwd() if project.is_shipped() else project.root())).resolve()
    )
    for name, note in plan.notes.items():
        results.print(printable(f"{name}: {note}"), soft_wrap=True)
    if not plan.changes:
        results.print("The project is up to date.")
        return
    results.print(
        f"Upgraded {len(plan.changes.keys() - plan.notes.keys())} files that you had not changed."
    )
    if plan.saved_in:
        say(f"Your files, as they were, are in {plan.saved_in}.")
    say("Now run `clickgate build`, or `clickgate build --no-publish` and `clickgate diff`.")


@app.command()
def backup(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Save all that cannot be rebuilt in a new folder. With CLICKHOUSE_HOST, it is on the server."""
    from clickgate.load.lock import load_lock

    server = engine.server()
    client = warehouse.connect(server)
    with build_lock(server, client), load_lock(client):
        tables = backups.back_up(client, folder)
    results.print(f"Backed up {tables} tables. The project's files are not among them.")


@app.command()
def restore(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Fill an empty warehouse from a backup."""
    from clickgate.load.lock import load_lock

    client = warehouse.connect()
    with load_lock(client):
        tables = backups.restore(client, folder)
    results.print(f"Restored {tables} tables. Now run `clickgate build`.")


@app.command()
def remap(
    mapping: Annotated[str, typer.Argument(help="A built-in mapping or a YAML file.")],
    loaded_as: Annotated[
        str | None, typer.Option(help="The mapping that the records were loaded with, if another.")
    ] = None,
    kind: Annotated[str | None, typer.Option("--as", help="The kind, for a table.")] = None,
) -> None:
    """Apply a corrected mapping to the records that are already in STG."""
    from clickgate.kafka.consumers import refuse_while_streaming
    from clickgate.load.lock import load_lock
    from clickgate.mapping import store
    from clickgate.mapping.reading import read_mapping, table_mapping

    corrected = table_mapping(kind, mapping) if kind else read_mapping(mapping)
    name = corrected.name
    if loaded_as:
        name = f"{corrected.kind}:{loaded_as}" if corrected.kind else loaded_as
    server = engine.server()
    client = warehouse.connect(server)
    if not (by_account := store.loaded_with(client, name)):
        raise Refused(f"Nothing was loaded with a mapping named {name}. See --loaded-as.")
    for own in {name, corrected.name}:
        refuse_while_streaming(client, own)
    with build_lock(server, client), load_lock(client):
        records = sum(
            store.remap(client, corrected.for_account(account), own)
            for account, own in by_account.items()
        )
    results.print(f"Mapped {records:,} records again. Now run `clickgate build`.")
