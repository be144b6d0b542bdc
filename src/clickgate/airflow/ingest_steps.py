"""The tasks of ingest. Paths, mapping files and credentials are those of the worker."""

import logging
from datetime import date

from airflow.sdk import Context, get_current_context, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from clickgate.airflow.defaults import STG, client
from clickgate.airflow.steps import require_project
from clickgate.common.errors import Refused
from clickgate.dq.groups import parse_date
from clickgate.load.feeds import days_from, feed_names, read_feed
from clickgate.warehouse import schema

log = logging.getLogger(__name__)


@task
def list_feeds() -> list[str]:
    warehouse = client()
    schema.ensure(warehouse)
    require_project(warehouse)
    try:
        return feed_names()
    except Refused as refusal:
        raise AirflowFailException(str(refusal)) from None


@task(map_index_template="{{ task.op_kwargs['name'] }}")
def load_feed(name: str) -> int:
    from clickgate.load import loader

    warehouse = client()
    try:
        feed = read_feed(name)
        mapping = feed.read_mapping()
        loader.prepare(warehouse, mapping, feed.mapping)
        places = feed.places(_days(get_current_context()))
        report = loader.load(warehouse, places, mapping, account=feed.account)
        log.info("%s", "\n".join([str(report), *sorted(report.notes)]))
        report.raise_refusals()
    except Refused as refusal:
        # Not retried: the same files would give the same answer.
        raise AirflowFailException(f"Feed {name}: {refusal}") from None
    return report.lines.total()


def _days(context: Context) -> list[date] | None:
    first, last = context["params"]["from"], context["params"]["to"]
    if first or last:
        return days_from(first and parse_date(first), last and parse_date(last))
    run = context["dag_run"]
    return [run.logical_date.date()] if run.run_type == "backfill" and run.logical_date else None


@task(outlets=[STG])
def wake_pipeline() -> None:
    """By the ledger, since a feed that failed may have landed some of its files."""
    from clickgate.load.history import has_landed_since

    run = get_current_context()["dag_run"]
    if not has_landed_since(client(), run.start_date or run.run_after):
        raise AirflowSkipException("Nothing new has landed.")
