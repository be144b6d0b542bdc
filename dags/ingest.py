"""
### Loads the feeds of `sources.yml`, and wakes `etl_pipeline`

A scheduled run loads every file that is new, of any date. A run of a backfill loads its own day, and
`from` and `to` load a range of days in one run. A feed that fails does not stop the others.
"""

from airflow.sdk import DAG, CronTriggerTimetable, Param

from clickgate.airflow import ingest_steps as steps
from clickgate.airflow.alerts import Alert
from clickgate.airflow.defaults import dag_defaults, ingest_cron

cron = ingest_cron()

with DAG(
    "ingest",
    doc_md=__doc__,
    params={name: Param(None, type=["null", "string"], format="date") for name in ("from", "to")},
    **dag_defaults(schedule=CronTriggerTimetable(cron, timezone="UTC") if cron else None),
):
    loads = steps.load_feed.expand(name=steps.list_feeds())

    # As a teardown it runs after a failed feed too, and leaves the run red.
    loads >> steps.wake_pipeline().as_teardown() >> Alert()
