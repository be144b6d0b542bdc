"""The pieces that the benchmarks share: a throwaway warehouse, timers and the baselines."""

import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
from clickhouse_connect.driver import Client

from clickgate import engine, warehouse
from clickgate.common import settings
from clickgate.common.settings import STREAMS
from clickgate.engine.files import EngineFiles

DAYS = 90
REPEATS = 3

_TEXT, _LABEL = "String", "LowCardinality(String)"
BASELINE_FIELDS = {
    "browser": f"event_id UUID, event_timestamp DateTime64(6), event_type {_LABEL}, click_id UUID, "
    f"browser_name {_LABEL}, browser_user_agent {_TEXT}, browser_language {_LABEL}, properties String",
    "location": f"event_id UUID, page_url {_TEXT}, page_url_path {_TEXT}, referer_url {_TEXT}, "
    f"referer_medium {_LABEL}, utm_source {_LABEL}, utm_medium {_LABEL}, utm_campaign {_LABEL}, "
    f"utm_content {_LABEL}",
    "device": f"click_id UUID, os {_LABEL}, os_name {_LABEL}, os_timezone {_LABEL}, "
    f"device_type {_LABEL}, device_is_mobile Bool, user_custom_id {_TEXT}, user_domain_id UUID",
    "geo": f"click_id UUID, geo_latitude Float64, geo_longitude Float64, geo_country {_LABEL}, "
    f"geo_timezone {_LABEL}, geo_region_name {_LABEL}, ip_address {_TEXT}",
}


def clickgate(*arguments: object) -> None:
    command = [sys.executable, "-m", "clickgate", *map(str, arguments)]
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"{' '.join(command[2:])} failed:\n{finished.stdout}{finished.stderr[-3000:]}")


def print_figures(title: str, figures: dict[str, float]) -> None:
    print(f"\n| {title} | |\n| --- | ---: |")
    for name, value in figures.items():
        print(f"| {name} | {value:,.2f} |", flush=True)


@contextmanager
def fresh_warehouse(home: Path) -> Iterator[Client]:
    os.environ.pop("CLICKHOUSE_HOST", None)
    os.environ["CLICKGATE_HOME"] = str(home)
    try:
        # dbt parses the project once per home. That is not a cost of a build.
        clickgate("dbt", "parse")
        yield warehouse.connect()
    finally:
        engine.stop()
        shutil.rmtree(home)


def settle(client: Client) -> None:
    """Waits until the merges and disk writes of earlier steps are over."""
    _await_merges(client)
    os.sync()


def timed(client: Client, work: Callable[[], object]) -> float:
    settle(client)
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _await_merges(client: Client) -> None:
    quiet_polls = 0
    while quiet_polls < 4:
        quiet_polls = 0 if client.command("select count() from system.merges") else quiet_polls + 1
        time.sleep(0.5)


class Cost(NamedTuple):
    seconds: float
    cpu_s: float
    rows: float
    statements: float

    @classmethod
    def median(cls, costs: list["Cost"]) -> "Cost":
        return cls(*map(statistics.median, zip(*costs, strict=True)))

    def named(self, name: str) -> dict[str, float]:
        units = {"s": self.seconds, "engine CPU s": self.cpu_s, "million rows": self.rows / 1e6}
        units["statements"] = self.statements
        return {f"{name}, {unit}": value for unit, value in units.items()}


def cost(client: Client, work: Callable[[], object]) -> Cost:
    """The CPU is the whole engine process's, and runs on until the merges that `work` caused are over."""
    engine_process = _engine_process(settings.home())

    def count(event: str) -> int:
        return int(
            str(client.command(f"select sum(value) from system.events where event = '{event}'"))
        )

    def used() -> tuple[float, int]:
        _await_merges(client)
        return sum(engine_process.cpu_times()[:2]), count("SelectedRows")

    before = used()
    settle(client)
    first, started = count("InitialQuery"), time.perf_counter()
    work()
    seconds, statements = time.perf_counter() - started, count("InitialQuery") - first - 1
    after = used()
    return Cost(seconds, after[0] - before[0], after[1] - before[1], statements)


def _engine_process(home: Path) -> psutil.Process:
    address = EngineFiles(home).read_address()
    assert address
    return psutil.Process(address.pid)


@contextmanager
def engine_memory(home: Path) -> Iterator[list[int]]:
    """Samples the engine's resident bytes twenty times a second."""
    process, samples, done = _engine_process(home), [0], threading.Event()

    def sample() -> None:
        while not done.wait(0.05):
            samples.append(process.memory_info().rss)

    threading.Thread(target=sample).start()
    try:
        yield samples
    finally:
        done.set()


def parse_baseline_s(client: Client) -> float:
    """One INSERT … SELECT per stream with one JSONExtract a line: no deduplication, join or test."""
    for stream, fields in BASELINE_FIELDS.items():
        key = fields.split()[0]
        client.command(
            f"create table meta.baseline_{stream} ({fields}) engine = MergeTree order by {key} "
            # As in a build, merges do not compete with the insert.
            "settings min_parts_to_merge_at_once = 99"
        )

    def parse() -> None:
        for stream, fields in BASELINE_FIELDS.items():
            client.command(
                f"insert into meta.baseline_{stream} "
                f"select untuple(JSONExtract(raw, 'Tuple({fields})')) from stg.{stream}_raw"
            )

    return _timed_then_dropped(client, parse)


def load_baseline_s(client: Client, folder: Path) -> float:
    """The engine reading the files itself, into tables like STG's."""
    for stream in STREAMS:
        client.command(f"create table meta.baseline_{stream} as stg.{stream}_raw")

    def read_files() -> None:
        for stream in STREAMS:
            client.command(
                f"insert into meta.baseline_{stream} (raw, origin) "
                "select line, _path from file({files:String}, LineAsString)",
                {"files": f"{folder}/*/{stream}_events.jsonl"},
            )

    read_into_cache(folder)
    return _timed_then_dropped(client, read_files)


def read_into_cache(folder: Path) -> None:
    for file in folder.rglob("*.jsonl"):
        with file.open("rb") as source, Path(os.devnull).open("wb") as nowhere:
            shutil.copyfileobj(source, nowhere)


def _timed_then_dropped(client: Client, work: Callable[[], None]) -> float:
    seconds = timed(client, work)
    for stream in STREAMS:
        client.command(f"drop table meta.baseline_{stream} sync")
    return seconds
