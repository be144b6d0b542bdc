"""Commands that change what is already there."""

import getpass
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from clickhouse_connect.driver import Client

from clickgate import engine, project, warehouse
from clickgate.common.errors import GateRed, Refused
from clickgate.common.settings import Server, database
from clickgate.common.terminal import printable, results, say
from clickgate.pipeline import backup as backups
from clickgate.pipeline import releases
from clickgate.pipeline.build import build, prepare, run_models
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
def erase(
    user: Annotated[str, typer.Option(help="A user_domain_id or a user_custom_id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Remove a person from every table, correct the marts, and keep the person out."""
    from clickgate.erasure import erase as erasure
    from clickgate.erasure.person import PARSED_MODELS, Person, find_person, refuse_ignored
    from clickgate.load.lock import load_lock

    user = user.strip()
    if not user.strip("-"):
        raise Refused("--user is empty.")
    server = engine.server()
    client = warehouse.connect(server)
    project.require_format()
    refuse_ignored(user)

    def survey() -> Person:
        prepare(server, client, list(PARSED_MODELS))
        person = find_person(client, user)
        if not (person.customer or person.clicks):
            if not erasure.was_erased(client, user):
                raise Refused(
                    "No click has that user_domain_id or user_custom_id, and no table that customer_id. "
                    "Nothing was changed."
                )
            results.print("This person was erased before. Repeating it finishes what was left.")
            return person
        shared = f" Of {person.shared_devices:,} that they shared, the others' sessions stay."
        results.print(
            f"To remove: clicks {len(person.clicks):,}, events {len(person.events):,}, "
            f"devices {len(person.devices):,}, and their raw lines."
            f"{shared * bool(person.shared_devices)} "
            "Their orders stay in the totals, with no link to anyone. It cannot be undone.",
            soft_wrap=True,
        )
        return person

    if not yes:
        survey()
        if not (sys.stdin.isatty() and typer.confirm("Erase?", err=True)):
            raise Refused("Nothing was erased. Confirm on a terminal, or pass --yes.")

    with build_lock(server, client):
        # Or a load that had read the keys before could land the person's lines after.
        with load_lock(client):
            erasure.erase(client, user, survey(), getpass.getuser())
        before = releases.confirmations(client)
        with suppress(GateRed):
            build(server, client)
        is_built = warehouse.has_table(client, f"{database('dm')}.events")
        if is_built and releases.confirmations(client) == before:
            _correct_totals(server, client)
    if engine.is_embedded():
        # Its statements name the person. A server's log is for its administrator to clear.
        client.command("system flush logs query_log")
        client.command("truncate table system.query_log")
    results.print("Erased.")


def _correct_totals(server: Server, client: Client) -> None:
    before = releases.newest_id(client)
    if not releases.is_held(client):
        os.environ["CLICKGATE_PUBLISH"] = "erasure"
        run_models(server, client, ["--select", "events+", "--exclude", "events", "tag:reads_dds"])
    if releases.newest_id(client) > before:
        say("A gate is red, so the marts were corrected from their own, published events.")
    else:
        say("Their rows are gone. The marts' totals count them until the next release.", "yellow")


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
