"""Commands that change what is already there."""

import getpass
import sys
from pathlib import Path
from typing import Annotated

import typer

from clickgate import engine, warehouse
from clickgate.build import build, rebuild_mart_totals
from clickgate.errors import GateRed, Refused
from clickgate.lock import build_lock
from clickgate.scaffold import create_project
from clickgate.terminal import results, say

app = typer.Typer()


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make an editable copy of the dbt project, seeds, profiles, DAGs and dashboards."""
    create_project(folder)
    say(f"Copied the project to {folder.resolve()}. Commands that you run in that folder use it.")


@app.command()
def erase(
    user: Annotated[str, typer.Option(help="A user_domain_id or a user_custom_id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Remove a person from every table, correct the marts, and keep the person out."""
    from clickgate.erasure import erase as erasure
    from clickgate.erasure.person import find_person

    user = user.strip()
    if not user.strip("-"):
        raise Refused("--user is empty.")
    server = engine.server()
    client = warehouse.connect(server)
    person = find_person(client, user)
    if person.clicks:
        results.print(
            f"To remove: clicks {len(person.clicks):,}, built events {len(person.events):,}, "
            "their raw lines, and any that no build has read yet. It cannot be undone.",
            soft_wrap=True,
        )
    elif erasure.was_erased(client, user):
        results.print("This person was erased before. Repeating it finishes what was left.")
    else:
        raise Refused("No click has that user_domain_id or user_custom_id. Nothing was changed.")
    if not yes and not (sys.stdin.isatty() and typer.confirm("Erase?", err=True)):
        raise Refused("Nothing was erased. Confirm on a terminal, or pass --yes.")

    with build_lock(server, client):
        erasure.erase(client, user, person, getpass.getuser())
        try:
            build(server, client)
        except GateRed:
            say("A gate is red, so the marts are corrected from their own, released events.")
            rebuild_mart_totals(server, client)
    results.print("Erased.")


@app.command()
def remap(
    mapping: Annotated[str, typer.Argument(help="A built-in mapping or a YAML file.")],
    loaded_as: Annotated[
        str | None, typer.Option(help="The mapping that the records were loaded with, if another.")
    ] = None,
) -> None:
    """Apply a corrected mapping to the records that are already in STG."""
    from dataclasses import replace

    from clickgate.kafka.consumers import refuse_while_streaming
    from clickgate.mapping import store
    from clickgate.mapping.definition import read_mapping

    corrected = read_mapping(mapping)
    corrected = replace(corrected, name=loaded_as or corrected.name)
    server = engine.server()
    client = warehouse.connect(server)
    if not store.stored(client, corrected.name):
        raise Refused(f"Nothing was loaded with a mapping named {corrected.name}. See --loaded-as.")
    refuse_while_streaming(client, corrected.name)
    with build_lock(server, client):
        records = store.remap(client, corrected)
    results.print(f"Mapped {records:,} records again. Now run `clickgate build`.")
