"""`clickgate init`: the user's own copy of the project."""

import zipfile
from pathlib import Path

from clickgate import project
from clickgate.common.errors import Refused

# The files as the package gave them, by which `upgrade` tells the user's changes from ours.
ORIGINALS = "clickgate-originals.zip"
IGNORED = (".clickgate/", ".env", "dbt_project/dbt_packages/", "before-upgrade/")
_PARTS = ("dbt_project", "profiles", "dags", "dashboards", "seeds")
_NOT_COPIED = {"__pycache__", "target", "logs", "dbt_packages", "package-lock.yml", ".user.yml"}

Files = dict[str, bytes]


def shipped_files() -> Files:
    """By their path in a user's project."""
    root = project.shipped_root()
    folders = {part: root / part for part in _PARTS} | {"seeds": root / "dbt_project/seeds"}
    return {project.FEEDS: (root / project.FEEDS).read_bytes()} | {
        f"{part}/{path.as_posix()}": file.read_bytes()
        for part, folder in folders.items()
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not {"seeds", *_NOT_COPIED} & set((path := file.relative_to(folder)).parts)
    }


def create_project(folder: Path) -> None:
    taken = [name for name in (*_PARTS, project.FEEDS, project.MARKER) if (folder / name).exists()]
    if taken:
        raise Refused(f"{folder} already has {taken[0]}. Nothing was copied.")
    files = shipped_files()
    for name, content in files.items():
        write(folder / name, content)
    # Not a seed path outside the project: Cosmos runs dbt in a copy, and would load nothing.
    (folder / "dbt_project" / "seeds").symlink_to("../seeds")
    finish(folder, files)
    (folder / project.MARKER).write_text(
        "# A clickgate command that is run in this folder uses the project here.\nformat_version = 1\n"
    )


def finish(folder: Path, originals: Files) -> None:
    project.link_machinery(folder)
    with (folder / ".gitignore").open("a+") as ignored:
        ignored.seek(0)
        present = ignored.read().splitlines()
        if missing := [line for line in IGNORED if line not in present]:
            ignored.write("\n".join(["", *missing, ""]))
    draft = folder / f"{ORIGINALS}.part"
    with zipfile.ZipFile(draft, "w") as archive:
        for name, content in originals.items():
            # With no date, so that the same files give the same archive.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    draft.replace(folder / ORIGINALS)


def write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
