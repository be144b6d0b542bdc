"""Finds the dbt project, and sets up the environment in which dbt runs it."""

import os
from pathlib import Path

from clickgate import settings
from clickgate.settings import Server

_PACKAGE = Path(__file__).parent


def root() -> Path:
    """The folder with dbt_project/ and profiles/: the user's own copy, else the package's."""
    if named := os.environ.get("CLICKGATE_PROJECT"):
        return Path(named).expanduser().resolve()
    bundled = _PACKAGE / "bundled"
    return bundled if bundled.is_dir() else _PACKAGE.parents[1]


def dbt_environment(server: Server) -> dict[str, str]:
    home = settings.home()
    return server.as_environment() | {
        "CLICKGATE_HOME": str(home),
        "CLICKGATE_DB_PREFIX": settings.database(""),
        "DBT_PROJECT_DIR": str(root() / "dbt_project"),
        "DBT_PROFILES_DIR": str(root() / "profiles"),
        "DBT_TARGET_PATH": str(home / "dbt" / "target"),
        "DBT_LOG_PATH": str(home / "dbt" / "logs"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }
