"""The dbt graph for parsing DAGs. dbt runs only when the project's files have changed."""

import hashlib
import os
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

from cosmos import ExecutionConfig, LoadMode, ProjectConfig, RenderConfig
from cosmos.dbt.graph import DbtGraph, DbtNode
from filelock import FileLock

from clickgate import project
from clickgate.project.seeds import check_seed_files


def local_folder() -> Path:
    """A cache on this machine. No task needs what another one left here."""
    return Path(os.environ.get("AIRFLOW_HOME") or "~/airflow").expanduser() / "clickgate"


def dbt_nodes() -> dict[str, DbtNode]:
    project_dir = project.root() / "dbt_project"
    graph = DbtGraph(
        ProjectConfig(manifest_path=manifest_path(), project_name="clickgate"),
        RenderConfig(),
        ExecutionConfig(dbt_project_path=project_dir),
    )
    graph.load(LoadMode.DBT_MANIFEST)
    return dict(graph.nodes)


def manifest_path() -> Path:
    folder = local_folder()
    manifest = folder / f"manifest-{_fingerprint()}.json"
    if manifest.exists():
        return manifest
    with FileLock(folder / "manifest.lock"):
        if not manifest.exists():
            _parse(folder / "parse")
            for outdated in folder.glob("manifest-*.json"):
                outdated.unlink()
            (folder / "parse" / "manifest.json").replace(manifest)
            shutil.rmtree(folder / "parse")
    return manifest


def _fingerprint() -> str:
    inputs = version("dbt-core"), project.project_environment(), project.dbt_files()
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def _parse(target: Path) -> None:
    check_seed_files(project.root())
    paths = {"DBT_TARGET_PATH": str(target), "DBT_LOG_PATH": str(target)}
    parsed = subprocess.run(
        [*project.DBT_COMMAND, "parse"],
        env=os.environ | project.project_environment() | paths,
        capture_output=True,
        text=True,
    )
    if parsed.returncode:
        raise RuntimeError(f"dbt cannot parse the project:\n{parsed.stdout}{parsed.stderr}")
