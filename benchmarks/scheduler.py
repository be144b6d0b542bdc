"""A whole build by `clickgate build`, and by a run of etl_pipeline under Airflow's scheduler."""

import statistics
from functools import partial
from pathlib import Path

from benchmarks import measure
from benchmarks.measure import DAYS, REPEATS, clickgate, timed
from tests.support.airflow import running_airflow
from tests.support.warehouse import Warehouse


def run(events: int, work: Path) -> None:
    clickgate("generate", work / "world", "--events", events, "--days", DAYS)
    with measure.fresh_warehouse(work / "home") as client:
        clickgate("load", work / "world")
        build = partial(clickgate, "build", "--full-refresh")
        command_s = statistics.median(timed(client, build) for _ in range(REPEATS))
        with running_airflow(Warehouse(work / "home")) as airflow:

            def run_pipeline() -> None:
                airflow.assert_green(airflow.trigger("etl_pipeline", full_refresh=True))

            airflow_s = statistics.median(timed(client, run_pipeline) for _ in range(REPEATS))
    measure.print_figures(
        f"{events:,} events, built whole",
        {"command, s": command_s, "scheduler, s": airflow_s, "ratio": airflow_s / command_s},
    )
