"""Bounds the log files in a home. dbt rotates its own."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

MAX_BYTES = 10 * 2**20
KEPT_DAYS = 30


def rotate(log: Path) -> None:
    """By a copy, since the process that appends to it keeps it open."""
    if log.exists() and log.stat().st_size > MAX_BYTES:
        shutil.copyfile(log, f"{log}.1")
        os.truncate(log, 0)


def drop_old(folder: Path) -> None:
    limit = time.time() - KEPT_DAYS * 24 * 3600
    # All ages first, since a folder's changes when a file goes. One that is not empty stays.
    with suppress(FileNotFoundError):
        for path in sorted(
            (p for p in folder.rglob("*") if p.lstat().st_mtime < limit), reverse=True
        ):
            with suppress(OSError):
                (path.rmdir if path.is_dir() else path.unlink)()
