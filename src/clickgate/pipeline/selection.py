"""Which nodes a build can leave out, because nothing that they read has changed since the last one.

dbt spends a tenth of a second on a node that has nothing to do. Leaving one out is safe whatever is
decided here, in that publishing checks every table's version itself.
"""

import hashlib
import json
import os
import re
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common import settings
from clickgate.common.settings import ALL_STREAMS, database
from clickgate.project.dbt_runner import NodeResult

_NODE_FILE = re.compile(r"(models|tests|snapshots)/[\w./-]+\.(sql|yml)")
_NOT_READ = {"target", "logs", "dbt_packages", ".user.yml"}


@dataclass
class Inputs:
    """What a build starts from."""

    # A hash of the project, its vars, the day, the acceptances and the lists.
    rules: str
    # The state of each stream's table in STG.
    streams: dict[str, str]
    last_run: str
    is_in_grace_period: bool


@dataclass
class LastBuild:
    inputs: Inputs
    # The checks that warned. Those that judge what is unpublished have more to say once it is.
    standing: list[str] = field(default_factory=list)
    to_repeat: list[str] = field(default_factory=list)


def read_inputs(client: Client, variables: dict[str, Any] | None) -> Inputs:
    dq, raw_tables = database("dq"), {f"{stream}_raw": stream for stream in ALL_STREAMS}
    *others, last_run, unsettled = client.query(
        f"""
        select
            toDate(now(), 'UTC'),
            (select count() from {dq}.accepted_rows),
            (select count() from {database("meta")}.maintained_lists),
            (select argMax(invocation_id, updated_at) from {dq}.runs),
            (
                select count() from {dq}.published_batches
                where not is_settled and (stream, landed_at) not in (
                    select stream, landed_at from {dq}.published_batches where is_settled
                )
            )
        """
    ).result_rows[0]
    # A merge changes neither. What rewrites lines in place takes the build lock, and so is a run.
    states = client.query(
        "select table, toString((sum(rows), max(max_block_number))) "
        "from system.parts where active and database = {stg:String} group by table",
        {"stg": database("stg")},
    ).result_rows
    files = _files(project.root() / "dbt_project") | _files(project.MACHINERY)
    named = set(re.findall(rb"""env_var\(\s*['"](\w+)""", b"".join(files.values())))
    environment = {
        name: value
        for name, value in sorted((os.environ | project.project_environment()).items())
        if name.encode() in named or name.startswith("DBT_")
    }
    rules = repr((files, environment, variables, others, metadata.version("dbt-core")))
    streams = {raw_tables[table]: state for table, state in states if table in raw_tables}
    return Inputs(hashlib.sha256(rules.encode()).hexdigest(), streams, last_run, unsettled > 0)


def needed(last: LastBuild, now: Inputs) -> list[str] | None:
    """dbt's selectors for what must run, or None for everything."""
    own = _own_nodes()
    if (
        (last.inputs.rules, last.inputs.last_run) != (now.rules, now.last_run)
        or now.is_in_grace_period
        or own is None
    ):
        return None
    changed = [
        name for name in ALL_STREAMS if last.inputs.streams.get(name) != now.streams.get(name)
    ]
    return ["tag:freshness", *last.to_repeat, *own, *(f"source:stg.{s}_raw+" for s in changed)]


def _own_nodes() -> list[str] | None:
    """Whatever the user wrote or changed may read the clock or another database, so it always runs."""
    folder = project.root() / "dbt_project"
    shipped = _files(project.shipped_root() / "dbt_project")
    selectors = [
        f"package:{package.name}+"
        for package in folder.glob("dbt_packages/*")
        if package.name != "machinery"
    ]
    for name, content in _files(folder).items():
        is_inert = name.endswith((".md", ".csv", "dbt_project.yml", "packages.yml", "lock.yml"))
        is_new_macro = name.startswith(("macros/", "tests/generic/")) and name not in shipped
        if content == shipped.get(name) or is_inert or is_new_macro:
            continue
        if not _NODE_FILE.fullmatch(name) or name.startswith("tests/generic/"):
            return None
        selectors.append(f"path:{name}+")
    return selectors


def _files(folder: Path) -> dict[str, bytes]:
    found = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(set(folders) - _NOT_READ if Path(parent) == folder else folders)
        for file in (Path(parent, name) for name in sorted(set(names) - _NOT_READ)):
            if file.is_file():
                found[file.relative_to(folder).as_posix()] = file.read_bytes()
    return found


def runs_since(client: Client, last: LastBuild) -> int:
    runs = f"{database('dq')}.runs"
    query = (
        f"select uniqExact(invocation_id) from {runs} "
        f"where updated_at > (select max(updated_at) from {runs} where invocation_id = {{id:String}})"
    )
    return int(str(client.command(query, {"id": last.inputs.last_run})))


def _note() -> Path:
    return settings.home() / "dbt" / "last_build.json"


def last_build() -> LastBuild | None:
    try:
        note = json.loads(_note().read_bytes())
        return LastBuild(**note | {"inputs": Inputs(**note["inputs"])})
    except (OSError, ValueError, TypeError, KeyError):
        return None


def note_build(inputs: Inputs, nodes: list[NodeResult], standing: list[str]) -> None:
    """After a build that was green and published. `standing` are the warnings that it left out."""
    warned = [node for node in nodes if node.status == "warn"]
    inputs.last_run = nodes[0].invocation_id
    last = LastBuild(
        inputs,
        standing + [node.name for node in warned if not node.meta.get("judges_unpublished")],
        [node.name for node in warned if node.meta.get("judges_unpublished")],
    )
    _note().write_text(json.dumps(asdict(last)))
