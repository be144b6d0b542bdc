"""`clickgate init`: the user's own copy of the project."""

import shutil
from pathlib import Path

from clickgate import project
from clickgate.common.errors import Refused

_PARTS = ("dbt_project", "profiles", "dags", "dashboards")
_GENERATED = shutil.ignore_patterns("__pycache__", "target", "logs", "seeds", ".user.yml")


def create_project(folder: Path) -> None:
    shipped = project.shipped_root()
    taken = [name for name in (*_PARTS, "seeds", project.MARKER) if (folder / name).exists()]
    if taken:
        raise Refused(f"{folder} already has {taken[0]}. Nothing was copied.")
    for part in _PARTS:
        shutil.copytree(shipped / part, folder / part, ignore=_GENERATED)
    shutil.copytree(shipped / "dbt_project" / "seeds", folder / "seeds")
    # Not a seed path outside the project: Cosmos runs dbt in a copy, and would load nothing.
    (folder / "dbt_project" / "seeds").symlink_to("../seeds")
    with (folder / ".gitignore").open("a") as ignored:
        ignored.write("\n.clickgate/\n.env\n")
    (folder / project.MARKER).write_text(
        "# A clickgate command that is run in this folder uses the project here.\nformat_version = 1\n"
    )
