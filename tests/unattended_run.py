"""Hourly files in a real bucket, under a real scheduler: python -m tests.unattended_run

It takes too long for CI. It needs SeaweedFS's `weed` on the PATH, and an empty database in
CLICKGATE_TEST_POSTGRES: on SQLite, Airflow locks itself out when it repeats a backfill.
"""

import gzip
import os
import tempfile
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from tests.support.airflow import running_airflow, wait_for
from tests.support.exports import ga4_rows
from tests.support.records import as_json_lines
from tests.support.s3 import running_s3
from tests.support.shop_day import events_of
from tests.support.warehouse import Warehouse

WEEK = [date(2025, 3, day) for day in range(1, 8)]
FEEDS = "feeds: [{name: web, path: 's3://shop/ga4/{date:%Y/%m/%d}/*.gz', mapping: ga4, lookback_days: 1}]"


def deliver(bucket, day, hour, of=None):
    """Six events, with one order."""
    events = [
        replace(e, at=e.at + timedelta(hours=hour - 10), order=f"{e.order}-{hour}")
        for e in events_of(of or day)
    ]
    bucket.put(f"ga4/{day:%Y/%m/%d}/{hour}.json.gz", gzip.compress(as_json_lines(ga4_rows(events))))


def orders(warehouse):
    return warehouse.count("dm.orders") if "dm.orders" in warehouse.tables("dm") else 0


def await_quiet(airflow):
    def is_quiet():
        runs = airflow.call("dags/~/dagRuns?state=running&state=queued")["total_entries"]
        return not runs and all(one["completed_at"] for one in backfills(airflow))

    wait_for(is_quiet, 1800)


def backfills(airflow):
    return airflow.call("backfills?dag_id=ingest")["backfills"]


def run(bucket, scheduled, by_hand):
    for day in WEEK:
        for hour in range(0, 24, 2):
            deliver(bucket, day, hour)
    today = datetime.now(UTC).date()
    with running_airflow(scheduled, CLICKGATE_INGEST_SCHEDULE="* * * * *") as airflow:
        for hour in range(2):
            deliver(bucket, today, hour * 2, of=date(2025, 4, 1))
            wait_for(lambda: orders(scheduled) == hour + 1)  # noqa: B023
            print(f"The marts have followed file {hour + 1}.", flush=True)
        await_quiet(airflow)
    by_hand.run("load", "s3://shop/ga4", "--mapping", "ga4")
    by_hand.run("build")

    with running_airflow(scheduled, CLICKGATE_INGEST_SCHEDULE="0 0 * * *") as airflow:
        wait_for(lambda: airflow.call("dags/ingest")["timetable_summary"] == "0 0 * * *")
        backfill = (
            f"airflow backfill create --dag-id ingest --from-date {WEEK[0]} --to-date {WEEK[-1]} "
            "--max-active-runs 1 --reprocess-behavior completed"
        )
        for number in (1, 2):
            scheduled.run(*backfill.split(), CLICKGATE_INGEST_SCHEDULE="0 0 * * *")
            await_quiet(airflow)
            wait_for(lambda: orders(scheduled) == orders(by_hand))
            await_quiet(airflow)
            runs = airflow.call("dags/ingest/dagRuns?run_type=backfill")["dag_runs"]
            assert len(backfills(airflow)) == number
            assert [run["state"] for run in runs] == ["success"] * len(WEEK)
            assert scheduled.count("stg.record_raw") == by_hand.count("stg.record_raw")
            assert scheduled.marts() == by_hand.marts()
            print(
                f"Backfill {number}: {orders(scheduled)} orders, and the marts of one load.",
                flush=True,
            )
    logs = b"".join(file.read_bytes() for file in scheduled.home.rglob("*.log"))
    assert b"Landed" in logs and bucket.secret.encode() not in logs


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running_s3(Path(folder, "s3")) as s3:
        shop = Path(folder, "shop")
        Warehouse(Path(folder, "by hand")).run("init", shop)
        (shop / "sources.yml").write_text(FEEDS)
        own = s3.environment | {"CLICKGATE_PROJECT": str(shop)}
        own["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"] = os.environ["CLICKGATE_TEST_POSTGRES"]
        warehouses = [Warehouse(Path(folder, name), **own) for name in ("scheduled", "by hand")]
        try:
            run(s3, *warehouses)
        finally:
            for one in warehouses:
                one.run("down")
