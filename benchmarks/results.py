"""The engine's memory while `clickgate sql` writes a large result to a file."""

import subprocess
import sys
from pathlib import Path

from benchmarks import measure

ROWS, ROW_BYTES = 50_000_000, 100


def run(work: Path) -> None:
    query = f"select randomPrintableASCII({ROW_BYTES - 1}) from numbers({ROWS})"
    command = [sys.executable, "-m", "clickgate", "sql", query, "--format", "TSVRaw"]
    with (
        measure.fresh_warehouse(work / "home") as client,
        measure.engine_memory(work / "home") as memory,
        (work / "result").open("wb") as file,
    ):
        seconds = measure.timed(client, lambda: subprocess.run(command, stdout=file, check=True))
    figures = {
        "GB": (work / "result").stat().st_size / 1e9,
        "s": seconds,
        "the engine's peak memory, GiB": max(memory) / 2**30,
    }
    measure.print_figures("A result, streamed to a file", figures)
