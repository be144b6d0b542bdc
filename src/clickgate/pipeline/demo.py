"""The sample world, and the figures that show it at a glance."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from clickhouse_connect.driver import Client

from clickgate.common.errors import Refused
from clickgate.common.settings import ALL_STREAMS, database, sample_marker
from clickgate.mapping.kinds import KINDS
from clickgate.mapping.reading import table_mapping

if TYPE_CHECKING:
    from clickgate.generate import World
    from clickgate.load.loader import LoadReport

SAMPLE_EVENTS = 50_000
SAMPLE_DAYS = 8
SAMPLE_SEED = 1
SAMPLE_FOLDER = "clickgate-sample"

NEXT_STEPS = """Try next:
  clickgate sql "select * from {dm}.daily_kpi order by date"
  clickgate sql "select * from {dm}.revenue_daily order by date"
  clickgate docs        the models, their columns and the lineage
  clickgate status      what has landed, the last run and the checks
  clickgate down        stops the engine
For your own files, use a new home: CLICKGATE_HOME=other-folder clickgate load PATH"""


def sample_world() -> "World":
    from clickgate.generate import plan_world

    return plan_world(SAMPLE_EVENTS, SAMPLE_DAYS, SAMPLE_SEED)


def load_sample(client: Client, folder: Path) -> "LoadReport":
    """Its tables, each from the folder that is named after the kind, and its events."""
    from clickgate.load.loader import load

    if sample_marker().parent.is_dir():
        sample_marker().touch()
    for kind in KINDS:
        if (folder / kind).is_dir():
            load(client, [folder / kind], table_mapping(kind))
    return load(client, sorted(folder.glob("day=*")))


def refuse_real_data(client: Client, topics: Sequence[str] = ()) -> None:
    """STG is append-only, so sample events must never get in among real ones."""
    for stream in ALL_STREAMS:
        others = client.query(
            f"select origin from {database('stg')}.{stream}_raw "
            f"where origin not like '%/{SAMPLE_FOLDER}/%' "
            "and origin not in {own:Array(String)} limit 1",
            {"own": ["inserted into dds.event", "erasure", *topics]},
        ).result_rows
        if others:
            raise Refused(
                f"This warehouse holds data from {others[0][0]}, and sample events would mix with "
                "it for good. Set CLICKGATE_HOME or CLICKGATE_DB_PREFIX to use another one."
            )


def headline_figures(client: Client) -> dict[str, int]:
    dm = database("dm")
    figures = client.query(
        f"""
        select
            (select count() from {dm}.events) as events,
            uniqExact(user_id) as users,
            count() as sessions,
            countIf(is_bounce) as bounces,
            countIf(is_converted) as conversions
        from (select user_id, is_bounce, is_converted from {dm}.sessions)
        """
    )
    return next(figures.named_results())
