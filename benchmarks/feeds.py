"""Finding and landing one new file among many that are loaded, in a folder and in a bucket."""

import json
import os
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import measure
from benchmarks.measure import REPEATS, clickgate, timed
from tests.support.s3 import running_s3

FILES = 10_000
EVENTS_PER_FILE = 100


def run(work: Path) -> None:
    def write(name: str, content: bytes) -> None:
        (work / "drop" / name).parent.mkdir(parents=True, exist_ok=True)
        (work / "drop" / name).write_bytes(content)

    figures = _load_s(work, "folder", str(work / "drop"), write)
    with running_s3(work / "s3") as bucket:
        os.environ.update(bucket.environment)
        figures |= _load_s(work, "bucket", bucket.url, bucket.put)
    measure.print_figures(f"`load`, with {FILES:,} files", figures)


def _load_s(
    work: Path, name: str, place: str, put: Callable[[str, bytes], None]
) -> dict[str, float]:
    def deliver(hour: int) -> None:
        calls = (
            {"type": "page", "anonymousId": f"{hour}-{n}", "timestamp": 1_700_000_000 + hour * 3600}
            for n in range(EVENTS_PER_FILE)
        )
        put(f"day={hour // 24}/{hour % 24}.jsonl", "\n".join(map(json.dumps, calls)).encode())

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(deliver, range(FILES)))
    load = partial(clickgate, "load", place, "--mapping", "segment")
    with measure.fresh_warehouse(work / "home") as client:
        first_s, one_s = timed(client, load), []
        for hour in range(FILES, FILES + REPEATS):
            deliver(hour)
            one_s.append(timed(client, load))
        landed = client.command("select count() from stg.browser_raw")
        assert landed == (FILES + REPEATS) * EVENTS_PER_FILE
    return {f"{name}: all, s": first_s, f"{name}: one more, s": statistics.median(one_s)}
