"""Which nodes a build can leave out, because nothing that they read has changed since the last one.

dbt spends a tenth of a second on a node that has nothing to do. Only what dbt does not build is watched
here: publishing checks the version of each of its own tables.

A node's `meta` may say `is_steady`: what it reads of the clock and of sources is all in `Inputs`.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common import settings
from clickgate.common.settings import ALL_STREAMS, database
from clickgate.pipeline.summary import Outcome
from clickgate.project.dbt_runner import NodeResult

_BUILT = ("model", "test", "snapshot")
# Jinja that may render otherwise each time.
_UNSTEADY_JINJA = re.compile(
    rb"run_started_at|modules\.datetime|run_query|call statement|\| *random"
)
# The file of some nodes, which dbt can select by it. Others, and those with a macro, may bear on any.
_NODE_FILE = re.compile(
    r"(models|seeds|snapshots|tests(?!/generic/))/[\w/.-]+\.(sql|ya?ml|csv)", re.A
)
_DEFINES_MACRO = re.compile(rb"\{%-?\s*(macro|test|materialization|docs)\b")
_TABLE = re.compile(r"(?i)\b(?:from|(?<!array )join) (\w+\.\w+)")


@dataclass
class Inputs:
    """What a build starts from."""

    # A hash of the project's other files, its vars, the day, the acceptances and the lists.
    rules: str
    # A hash of each file that concerns only its own nodes.
    node_files: dict[str, str]
    # The state of each stream's table in STG.
    streams: dict[str, str]
    last_run: str
    # No streamed line is in its grace period, and the project's Jinja asks for nothing that moves.
    is_steady: bool


@dataclass
class LastBuild:
    inputs: Inputs
    # The nodes that read the clock, or what is not watched here.
    volatile: list[str]
    # The tables that dbt builds.
    relations: list[str]
    # The checks that warned. Those that judge what is unpublished have more to say once it is.
    standing: list[str]
    to_repeat: list[str]


def run_needed(
    client: Client, variables: dict[str, Any] | None, run: Callable[..., Outcome], whole: bool
) -> Outcome:
    """`run` builds, and takes dbt's options. With `whole`, nothing is left out."""
    inputs, last = _read_inputs(client, variables), None if whole else _last_build()
    if last and (selectors := _needed(last, inputs)):
        outcome = run("--select", *selectors)
        if (outcome.is_published or outcome.has_failed) and _runs_since(client, last) <= 1:
            standing = set(last.standing) - {node.name for node in outcome.nodes}
            outcome = replace(outcome, standing_warnings=sorted(standing))
        else:
            # A table was changed by hand, or another run came between, so too much was left out.
            outcome, last = replace(run(), new_lines=outcome.new_lines), None
    else:
        outcome, last = run(), None
    if outcome.is_published and not outcome.has_failed:
        _note_build(inputs, outcome, last)
    return outcome


def _read_inputs(client: Client, variables: dict[str, Any] | None) -> Inputs:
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
    # First, since it renews the link to the machinery.
    environment = os.environ | project.project_environment()
    files = project.dbt_files()
    own = [content for name, content in files.items() if not name.startswith("dbt_packages/")]
    named = set(re.findall(rb"""env_var\(\s*['"](\w+)""", b"".join(files.values())))
    environment = {
        name: value
        for name, value in sorted(environment.items())
        if name.encode() in named or name.startswith("DBT_")
    }
    node_files = {
        name: hashlib.sha256(files.pop(name)).hexdigest()
        for name, content in list(files.items())
        if _NODE_FILE.fullmatch(name) and not _DEFINES_MACRO.search(content)
    }
    rules = repr(
        (project.root(), files, environment, variables, others, metadata.version("dbt-core"))
    )
    streams = {raw_tables[table]: state for table, state in states if table in raw_tables}
    is_steady = not (unsettled or _UNSTEADY_JINJA.search(b"".join(own)))
    return Inputs(
        hashlib.sha256(rules.encode()).hexdigest(), node_files, streams, last_run, is_steady
    )


def _needed(last: LastBuild, now: Inputs) -> list[str]:
    """dbt's selectors for what must run. With none, everything must."""
    if not now.is_steady or (last.inputs.rules, last.inputs.last_run) != (now.rules, now.last_run):
        return []
    before, files = last.inputs.streams, last.inputs.node_files
    if files.keys() - now.node_files.keys():
        return []
    changed = [f"source:stg.{s}_raw" for s in ALL_STREAMS if before.get(s) != now.streams.get(s)]
    changed += [f"path:{name}" for name, own in now.node_files.items() if files.get(name) != own]
    return [f"{name}+" for name in last.volatile + changed] + last.to_repeat


def _volatile(nodes: list[NodeResult], relations: list[str]) -> list[str]:
    stg, dq, meta = database("stg"), database("dq"), database("meta")
    watched = {
        *relations,
        *(f"{layer}.{stream}_raw" for stream in ALL_STREAMS for layer in (stg, "stg")),
        *(
            f"{meta}.{aid}_{relation.partition('.')[2]}"
            for relation in relations
            for aid in ("index", "counts", "changes")
        ),
        *(f"{stg}.expired_days", f"{stg}.unloaded_files", f"{stg}.erasure_secret"),
        *(f"{dq}.accepted_rows", "system.tables"),
    }
    unsteady_sql = project.shared_rule("unsteady_sql")

    def is_steady(node: NodeResult) -> bool:
        code = " ".join(re.sub(r"(?m)^\s*--.*|[`\"]", "", node.compiled_code).split())
        return bool(node.meta.get("is_steady")) or (
            node.materialized in ("exact_incremental", "table", "view", "test")
            and not node.meta.get("is_volatile")
            and not re.search(unsteady_sql, code)
            and watched.issuperset([*_TABLE.findall(code), *node.sources])
        )

    return [node.name for node in nodes if node.kind in _BUILT and not is_steady(node)]


def _runs_since(client: Client, last: LastBuild) -> int:
    runs = f"{database('dq')}.runs"
    query = (
        f"select uniqExact(invocation_id) from {runs} "
        f"where updated_at > (select max(updated_at) from {runs} where invocation_id = {{id:String}})"
    )
    return int(str(client.command(query, {"id": last.inputs.last_run})))


def _note() -> Path:
    return settings.home() / "dbt" / "last_build.json"


def _last_build() -> LastBuild | None:
    try:
        note = json.loads(_note().read_bytes())
        return LastBuild(**note | {"inputs": Inputs(**note["inputs"])})
    except (OSError, ValueError, TypeError, KeyError):
        return None


def _note_build(inputs: Inputs, outcome: Outcome, last: LastBuild | None) -> None:
    """`last` speaks for the nodes that were left out."""
    relations = sorted(
        {*(node.relation for node in outcome.nodes), *(last.relations if last else ())}
    )
    left_out = set(last.volatile if last else ()) - {node.name for node in outcome.nodes}
    warned = [node for node in outcome.nodes if node.status == "warn"]
    to_repeat = [node.name for node in warned if node.meta.get("judges_unpublished")]
    standing = [node.name for node in warned if node.name not in to_repeat]
    note = LastBuild(
        replace(inputs, last_run=outcome.nodes[0].invocation_id),
        _volatile(outcome.nodes, relations) + sorted(left_out),
        relations,
        outcome.standing_warnings + standing,
        to_repeat,
    )
    _note().write_text(json.dumps(asdict(note)))
