"""The dbt graph for parsing DAGs. dbt runs only when the project's files have changed."""

import hashlib
import os
import pickle
import subprocess
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from clickgate import project
from clickgate.common.errors import Refused
from clickgate.project.seeds import check_seed_files

if TYPE_CHECKING:
    from cosmos.dbt.graph import DbtNode


def local_folder() -> Path:
    """A cache on this machine. No task needs what another one left here."""
    return Path(os.environ.get("AIRFLOW_HOME") or "~/airflow").expanduser() / "clickgate"


def dbt_nodes() -> dict[str, "DbtNode"]:
    """Of a broken project, the last that parsed, or none: a DAG that vanished could not alert."""
    with suppress(Refused):
        fingerprint = _fingerprint()
        if not _has_mark(fingerprint, "parsed", "broken"):
            with _lock():
                if not _has_mark(fingerprint, "parsed", "broken"):
                    _parse(fingerprint)
    nodes = local_folder() / "nodes.pickle"
    return pickle.loads(nodes.read_bytes()) if nodes.exists() else {}


def require_parsed() -> None:
    """Raises what `dbt_nodes` keeps to itself. It tries again, since the cause may have passed."""
    fingerprint = _fingerprint()
    with _lock():
        if not _has_mark(fingerprint, "parsed"):
            _parse(fingerprint)


def _fingerprint() -> str:
    versions = version("dbt-core"), version("astronomer-cosmos")
    inputs = versions, project.project_environment(), project.dbt_files()
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def _lock() -> FileLock:
    return FileLock(local_folder() / "manifest.lock")


def _has_mark(fingerprint: str, *marks: str) -> bool:
    return any((local_folder() / f"mark-{fingerprint}.{mark}").exists() for mark in marks)


def _parse(fingerprint: str) -> None:
    folder = local_folder()
    for outdated in folder.glob("mark-*"):
        outdated.unlink()
    check_seed_files(project.root())
    # It stays, so that dbt next parses only what has changed.
    target = folder / "parse"
    own = {"DBT_TARGET_PATH": str(target), "DBT_LOG_PATH": str(target)}
    parsed = subprocess.run(
        [*project.DBT_COMMAND, "parse", "--quiet", "--no-use-colors", "--log-level-file=none"],
        env=os.environ | project.project_environment() | own,
        capture_output=True,
        text=True,
    )
    if parsed.returncode:
        # One that was killed has said nothing about the project.
        if parsed.returncode > 0:
            (folder / f"mark-{fingerprint}.broken").touch()
        raise Refused(f"dbt cannot parse the project: {parsed.stdout}{parsed.stderr}")
    nodes = _read_nodes(target / "manifest.json")
    try:
        # dbt finds a cycle only when it compiles, and Airflow would drop the DAG.
        TopologicalSorter({key: node.depends_on for key, node in nodes.items()}).prepare()
    except CycleError as error:
        (folder / f"mark-{fingerprint}.broken").touch()
        circle = ", ".join(nodes[key].name for key in error.args[1])
        raise Refused(f"These models ref each other in a circle: {circle}.") from None
    # Every task reads them, and the manifest is many times their size.
    (target / "nodes.pickle").write_bytes(pickle.dumps(nodes))
    (target / "nodes.pickle").replace(folder / "nodes.pickle")
    (folder / f"mark-{fingerprint}.parsed").touch()


def _read_nodes(manifest: Path) -> dict[str, "DbtNode"]:
    from cosmos import ExecutionConfig, LoadMode, ProjectConfig, RenderConfig
    from cosmos.dbt.graph import DbtGraph

    graph = DbtGraph(
        ProjectConfig(manifest_path=manifest, project_name="clickgate"),
        RenderConfig(),
        ExecutionConfig(dbt_project_path=project.root() / "dbt_project"),
    )
    graph.load(LoadMode.DBT_MANIFEST)
    return dict(graph.nodes)
