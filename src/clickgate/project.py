"""Finds the dbt project, and sets up the environment in which dbt runs it."""

import os
import sys
from pathlib import Path

from clickgate import settings
from clickgate.settings import Server

# `clickgate init` leaves this file, so that another dbt project is never taken for ours.
MARKER = "clickgate.toml"
DBT_COMMAND = [sys.executable, "-c", "from dbt.cli.main import cli; cli(prog_name='dbt')"]
_PACKAGE = Path(__file__).parent


def root() -> Path:
    """The folder with dbt_project/ and profiles/: the user's own copy, else the package's."""
    if named := os.environ.get("CLICKGATE_PROJECT"):
        return Path(named).expanduser().resolve()
    if (Path.cwd() / MARKER).is_file():
        return Path.cwd()
    return shipped_root()


def shipped_root() -> Path:
    """Inside an installed package, or the checkout."""
    bundled = _PACKAGE / "bundled"
    return bundled if bundled.is_dir() else _PACKAGE.parents[1]


def target() -> str:
    return os.environ.get("CLICKGATE_TARGET") or ("cluster" if settings.on_cluster() else "server")


def project_environment() -> dict[str, str]:
    return {
        "CLICKGATE_DB_PREFIX": settings.database(""),
        "DBT_PROJECT_DIR": str(root() / "dbt_project"),
        "DBT_PROFILES_DIR": str(root() / "profiles"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }


def dbt_environment(server: Server) -> dict[str, str]:
    home = settings.home()
    return {
        **server.as_environment(),
        **project_environment(),
        "CLICKGATE_HOME": str(home),
        "DBT_TARGET_PATH": str(home / "dbt" / "target"),
        "DBT_LOG_PATH": str(home / "dbt" / "logs"),
    }
