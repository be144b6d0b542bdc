"""Finds the dbt project, and sets up the environment in which dbt runs it."""

import os
import sys
from pathlib import Path
from typing import Any

import jinja2
import yaml
from clickhouse_connect.driver import Client

from clickgate.common import settings
from clickgate.common.errors import Refused
from clickgate.common.settings import Server, database

# `clickgate init` leaves this file, so that another dbt project is never taken for ours.
MARKER = "clickgate.toml"
FEEDS = "sources.yml"
DBT_COMMAND = [sys.executable, "-c", "from dbt.cli.main import cli; cli(prog_name='dbt')"]
_PACKAGE = Path(__file__).parents[1]
MACHINERY = _PACKAGE / "machinery"


def root() -> Path:
    """The folder with dbt_project/ and profiles/: the user's own copy, else the package's."""
    folder = _chosen() or shipped_root()
    if not (folder / "dbt_project").is_dir():
        raise Refused(
            f"This warehouse's project is {folder}, which has no dbt_project here. Set "
            f"CLICKGATE_PROJECT to where it is now, or to {shipped_root()} for the sample shop's."
        )
    return folder


def _chosen() -> Path | None:
    if named := os.environ.get("CLICKGATE_PROJECT"):
        return Path(named).expanduser().resolve()
    return next((f for f in (Path.cwd(), settings.home().parent) if (f / MARKER).is_file()), None)


def shipped_root() -> Path:
    """Inside an installed package, or the checkout."""
    bundled = _PACKAGE / "bundled"
    return bundled if bundled.is_dir() else _PACKAGE.parents[1]


def is_shipped() -> bool:
    return root() == shipped_root()


def recall(client: Client) -> None:
    """Go on with the warehouse's project, so that no build falls back on the sample shop's goals."""
    if last := forgotten(client):
        os.environ["CLICKGATE_PROJECT"] = last


def forgotten(client: Client) -> str | None:
    """The warehouse's own project, if nothing here names one."""
    return None if _chosen() else _remembered(client)


def remember_first(client: Client) -> None:
    """For a warehouse that is filled from within a project, and first built from outside it."""
    if (chosen := _chosen()) and (chosen / MARKER).is_file() and _remembered(client) is None:
        remember(client)


def remember(client: Client) -> None:
    # The package's own project has no path here, since an upgrade may move it.
    folder = "" if is_shipped() else str(root())
    if folder != _remembered(client):
        client.insert(f"{database('dq')}.projects", [[folder]], column_names=["folder"])


def _remembered(client: Client) -> str | None:
    newest = f"select folder from {database('dq')}.projects order by chosen_at desc limit 1"
    return next((folder for (folder,) in client.query(newest).result_rows), None)


def variable(name: str) -> Any:
    return _variables(root())[name]


def _variables(folder: Path) -> Any:
    return yaml.safe_load((folder / "dbt_project" / "dbt_project.yml").read_bytes())["vars"]


def require_format(folder: Path | None = None, may_be_older: bool = False) -> None:
    """A project calls the package's macros and modules, so it runs only on its own version of them."""
    folder, needed = folder or root(), _variables(shipped_root())["project_format"]
    try:
        own = int(_variables(folder).get("project_format", 1))
    except (OSError, yaml.YAMLError, LookupError, TypeError, ValueError, AttributeError):
        # dbt says better what is wrong with the file.
        return
    found = f"The project {folder} has project_format {own}, and this Clickgate needs {needed}."
    if own > needed:
        raise Refused(f"{found} Install a newer Clickgate.")
    if own < needed and not may_be_older:
        raise Refused(f"{found} Run `clickgate upgrade` in that folder.")


def dbt_files() -> dict[str, bytes]:
    """All that dbt may read of the project and its packages, by path."""
    top, found = root() / "dbt_project", {}
    for parent, folders, names in os.walk(top, followlinks=True):
        not_read = {"target", "logs"} if Path(parent) == top else set()
        folders[:] = sorted(
            f for f in folders if f not in not_read and not f.startswith((".", "__"))
        )
        for file in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            found[file.relative_to(top).as_posix()] = file.read_bytes() if file.is_file() else b""
    return found


def shared_rule(macro: str, *arguments: str) -> str:
    """The text of one of the machinery's macros that need nothing of dbt."""
    macros = jinja2.Template((MACHINERY / "macros/shared.sql").read_text("utf-8")).module
    return str(getattr(macros, macro)(*arguments))


def link_machinery(folder: Path) -> None:
    """As `dbt deps` would, so that the project always has this version's."""
    link = folder / "dbt_project/dbt_packages/machinery"
    # A copy, or a checkout's relative link, is there on purpose.
    is_chosen = link.is_dir() and not (link.is_symlink() and link.readlink().is_absolute())
    if is_chosen or link.resolve() == MACHINERY.resolve():
        return
    try:
        link.parent.mkdir(exist_ok=True)
        # In one step, since another command may be reading it. dbt skips a name that starts so.
        fresh = link.with_name(f"__{os.getpid()}")
        fresh.symlink_to(MACHINERY)
        fresh.replace(link)
    except OSError as error:
        raise Refused(f"{link} must be a link to {MACHINERY}: {error.strerror}.") from error


def project_environment(folder: Path | None = None) -> dict[str, str]:
    folder = folder or root()
    require_format(folder)
    link_machinery(folder)
    # The package's own project cannot set reporting_currency for everyone.
    of_sample = {"CLICKGATE_SAMPLE_CURRENCY": "EUR"} if settings.sample_marker().exists() else {}
    return {
        **of_sample,
        "CLICKGATE_MACHINERY": str(MACHINERY),
        "CLICKGATE_DB_PREFIX": settings.database(""),
        "DBT_PROJECT_DIR": str(folder / "dbt_project"),
        "DBT_PROFILES_DIR": str(folder / "profiles"),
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
