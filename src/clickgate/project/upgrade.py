"""`clickgate upgrade`: brings a project that `init` made up to this version, wholly or not at all."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from clickgate import project
from clickgate.common.errors import Refused
from clickgate.project import scaffold
from clickgate.project.merging import CONFLICT, merge, plain
from clickgate.project.scaffold import Files

# What `init` copied in version 0.1, which kept no originals in the project.
FIRST_ORIGINALS = Path(__file__).with_name("originals-0.1.zip")
_ONLY_IN_FIRST = "dbt_project/macros/gate/release.sql"
# What dbt knows by the file's name, whatever its folder.
_NAMED = ("dbt_project/models/**/*.sql", "seeds/**/*.csv")
_DRAFT = ".merge"
# Each file as it was when its conflict was written, since the user may go on editing it.
_IN_CONFLICT = "before-upgrade/in-conflict"


@dataclass
class Plan:
    # A file's new content, or None to remove it.
    changes: dict[str, bytes | None] = field(default_factory=dict)
    # What happens to each file that the user has changed.
    notes: dict[str, str] = field(default_factory=dict)
    conflicts: Files = field(default_factory=dict)
    saved_in: Path | None = None


def upgrade(folder: Path) -> Plan:
    if not (folder / project.MARKER).is_file():
        raise Refused(f"{folder} is no project that `clickgate init` made. Run this in one.")
    project.require_format(folder, may_be_older=True)
    originals, shipped = _originals(folder), scaffold.shipped_files()
    _refuse_taken_names(folder, originals, shipped)
    plan = _plan(folder, originals, shipped)
    if plan.conflicts:
        for name, content in plan.conflicts.items():
            draft = folder / f"{name}{_DRAFT}"
            if not draft.exists() or draft.read_bytes() != content:
                scaffold.write(draft, content)
                scaffold.write(folder / _IN_CONFLICT / name, (folder / name).read_bytes())
        listed = "".join(f"\n  {name}{_DRAFT}" for name in plan.conflicts)
        raise Refused(
            f"You and this version have changed the same places. Both are in:{listed}\n"
            "In each, replace all from <<<<<<< to >>>>>>> with what should stand, and upgrade again. "
            "Nothing else was changed."
        )
    if plan.changes:
        _refuse_unless_parsed(folder, plan)
    if own := [name for name in plan.notes if name in plan.changes]:
        plan.saved_in = folder / "before-upgrade" / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S}"
        for name in own:
            scaffold.write(plan.saved_in / name, (folder / name).read_bytes())
    # The originals change last, so that an upgrade which was cut short can be repeated.
    scaffold.finish(folder, originals)
    _apply(folder, plan)
    scaffold.finish(folder, shipped)
    for name in plan.notes:
        (folder / f"{name}{_DRAFT}").unlink(missing_ok=True)
    shutil.rmtree(folder / _IN_CONFLICT, ignore_errors=True)
    return plan


def _originals(folder: Path) -> Files:
    file = folder / scaffold.ORIGINALS
    if not file.exists() and (folder / _ONLY_IN_FIRST).exists():
        file = FIRST_ORIGINALS
    try:
        with zipfile.ZipFile(file) as archive:
            return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
    except (FileNotFoundError, zipfile.BadZipFile):
        raise Refused(
            f"{file} is missing or damaged, so your changes cannot be told from the package's. "
            "Get it back from version control, or from `clickgate init` of the project's version."
        ) from None


def _refuse_taken_names(folder: Path, originals: Files, shipped: Files) -> None:
    def named(root: Path) -> dict[str, Path]:
        return {f.relative_to(root).as_posix(): f for kind in _NAMED for f in root.glob(kind)}

    new = {f.stem for name, f in named(project.shipped_root()).items() if name not in originals}
    taken = [
        f"\n  {name}"
        for name, file in sorted(named(folder).items())
        # An upgrade that was cut short has left some of the new files.
        if file.stem in new
        and name not in originals
        and plain(file.read_bytes()) != shipped.get(name)
    ]
    if taken:
        raise Refused(
            f"This version has a model or a seed with the name of your own:{''.join(taken)}\n"
            "Nothing was changed. Rename yours, also in each ref() and YAML file, and upgrade again."
        )


def _plan(folder: Path, originals: Files, shipped: Files) -> Plan:
    plan = Plan()
    for name in sorted({*originals, *shipped}):
        file, original, new = folder / name, originals.get(name), shipped.get(name)
        own = plain(file.read_bytes()) if file.is_file() else None
        if own == new:
            continue
        if own == original:
            plan.changes[name] = new
        elif own is None:
            plan.notes[name] = "stays deleted"
        elif new == original:
            plan.notes[name] = "kept as you have it"
        elif new is None:
            plan.changes[name] = None
            plan.notes[name] = "removed, WITH YOUR CHANGES: this version has no such file"
        else:
            try:
                merged = _resolved(folder, name) or merge(file, original or b"", new)
            except Refused as refusal:
                raise Refused(f"Nothing was changed. {name}: {refusal}") from None
            if CONFLICT.search(merged):
                plan.conflicts[name] = merged
            plan.changes[name], plan.notes[name] = merged, "merged"
    return plan


def _resolved(folder: Path, name: str) -> bytes | None:
    draft, then = folder / f"{name}{_DRAFT}", folder / _IN_CONFLICT / name
    if not (draft.exists() and then.exists()):
        return None
    if CONFLICT.search(content := draft.read_bytes()):
        return content
    return merge(folder / name, plain(then.read_bytes()), plain(content))


def _apply(folder: Path, plan: Plan) -> None:
    for name, content in plan.changes.items():
        if content is not None:
            scaffold.write(folder / name, content)
            continue
        (folder / name).unlink()
        with suppress(OSError):
            (folder / name).parent.rmdir()


def _refuse_unless_parsed(folder: Path, plan: Plan) -> None:
    """On a copy. A merge can be clean and still wrong."""
    with tempfile.TemporaryDirectory() as scratch:
        trial = Path(scratch)
        for part in {"dbt_project", "profiles", "seeds", *(n.split("/")[0] for n in plan.changes)}:
            unwanted = shutil.ignore_patterns("target", "logs", "machinery")
            if (folder / part).is_dir():
                shutil.copytree(folder / part, trial / part, symlinks=True, ignore=unwanted)
        _apply(trial, plan)
        paths = {"DBT_TARGET_PATH": str(trial / "target"), "DBT_LOG_PATH": str(trial / "target")}
        parsed = subprocess.run(
            [*project.DBT_COMMAND, "parse", "--quiet", "--no-use-colors"],
            env=os.environ | project.project_environment(trial) | paths,
            capture_output=True,
            text=True,
        )
    if parsed.returncode:
        raise Refused(
            f"Nothing was changed, because dbt could not read the upgraded project:\n{parsed.stdout}"
            "Change that in your own files, and upgrade again."
        )
