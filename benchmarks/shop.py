"""The generated shop, with its sign-ins, orders, customers, ad spend and rates, in a warehouse."""

from pathlib import Path

from clickhouse_connect.driver import Client

from benchmarks import measure
from benchmarks.measure import clickgate
from clickgate.common import settings
from clickgate.mapping.kinds import KINDS

VARS = ("--vars", "{reporting_currency: EUR}")


def load_tables(world: Path, day: str = "") -> None:
    for kind in KINDS:
        if files := sorted(world.glob(f"{kind}/{day}*.csv")):
            clickgate("load", *files, "--as", kind)


def build() -> None:
    clickgate("build", *VARS)


def first_build(client: Client) -> dict[str, float]:
    # dbt parses the project again when the vars change. That is not a cost of a build.
    clickgate("dbt", "parse", *VARS)
    with measure.engine_memory(settings.home()) as resident_bytes:
        figures = measure.cost(client, build).named("whole build")
    return figures | {"engine peak, GiB": max(resident_bytes) / 2**30}


def disk(client: Client) -> dict[str, float]:
    """Releases share files with the draft, and each file counts once."""

    def gib(condition: str) -> float:
        parts = client.query(f"select path from system.parts where active and {condition}")
        files = (file.stat() for (path,) in parts.result_rows for file in Path(path).iterdir())
        return sum({file.st_ino: file.st_size for file in files}.values()) / 2**30

    return {"STG on disk, GiB": gib("database = 'stg'"), "all on disk, GiB": gib("true")}
