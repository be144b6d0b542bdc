"""Joins the user's changes to a file with the package's."""

import csv
import io
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from clickgate.common.errors import Refused
from clickgate.project.seeds import read_seed

CONFLICT = re.compile(rb"^((<{7}|[|]{7}|>{7}) |={7}\r?$)", re.MULTILINE)
_HUNK = re.compile(rb"(?ms)^<{7} yours\n(.*?)^[|]{7} original\n(.*?)^={7}\n(.*?)^>{7} new\n")


def plain(content: bytes) -> bytes:
    """Without what an editor or git may change unasked."""
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def merge(file: Path, original: bytes, new: bytes) -> bytes:
    """Has git's conflict markers where both changed the same words."""
    if file.suffix == ".csv" and (merged := _merge_rows(file, original, new)):
        return merged
    return _HUNK.sub(_merge_words, _merge_lines([plain(file.read_bytes()), original, new]))


def _merge_words(hunk: re.Match[bytes]) -> bytes:
    """Git gives up on changes to neighbouring lines, which seldom have to do with each other."""
    words = [re.findall(rb"\w+|\s+|.", text) for text in hunk.groups()]
    merged = _merge_lines([b"".join(w.hex().encode() + b"\n" for w in own) for own in words])
    return hunk[0] if CONFLICT.search(merged) else bytes.fromhex(merged.decode())


def _merge_lines(versions: list[bytes]) -> bytes:
    if not shutil.which("git"):
        raise Refused("Your changes are merged with git, which is not on the PATH.")
    with tempfile.TemporaryDirectory() as folder:
        names = ["yours", "original", "new"]
        for name, content in zip(names, versions, strict=True):
            Path(folder, name).write_bytes(content)
        command = ["git", "merge-file", "--stdout", "--diff3", *names]
        done = subprocess.run(command, cwd=folder, capture_output=True)
    # Up to 127, it is the number of conflicts.
    if done.returncode > 127:
        raise Refused("it is not UTF-8 text, and cannot be merged")
    return done.stdout


def _merge_rows(file: Path, original: bytes, new: bytes) -> bytes | None:
    """A seed is a set of rows. Where both have a new row with the same first cell, the user's stands."""
    old_rows, new_rows = (list(csv.reader(io.StringIO(text.decode()))) for text in (original, new))
    if not old_rows or old_rows[0] != new_rows[0]:
        return None
    header = new_rows[0]
    rows = read_seed(file, header)
    order = next(csv.reader([plain(file.read_bytes()).decode().splitlines()[0]]))
    named = (dict(zip(order, row, strict=False)) for row in rows if "".join(row).strip())
    own = [[row.get(name, "") for name in header] for row in named]
    theirs = {row[0] for row in own if row not in old_rows}
    theirs |= {row[0] for row in old_rows[1:] if row not in own}
    kept = [row for row in own if row in new_rows or row not in old_rows]
    added = [row for row in new_rows[1:] if row not in old_rows and row[0] not in theirs]
    merged = io.StringIO()
    csv.writer(merged, lineterminator="\n").writerows([header, *kept, *added])
    return merged.getvalue().encode()
