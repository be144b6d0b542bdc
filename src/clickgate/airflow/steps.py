"""The plain Python tasks of the DAGs."""

import logging
import tempfile
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sdk import get_current_context, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException
from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.airflow.defaults import client, run_id, server
from clickgate.airflow.emptiness import is_empty
from clickgate.airflow.manifest import require_parsed
from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.dq.results import latest_results, warning
from clickgate.erasure.erase import finish_erasure
from clickgate.kafka.consumers import follow_recreated_topics
from clickgate.pipeline import demo, releases
from clickgate.tables import lists
from clickgate.warehouse import schema
from clickgate.warehouse.thinning import thin_history

log = logging.getLogger(__name__)


def refuse_real_data(warehouse: Client, topics: Sequence[str] = ()) -> None:
    try:
        demo.refuse_real_data(warehouse, topics)
    except Refused as refusal:
        raise AirflowFailException(str(refusal)) from refusal


def require_project(warehouse: Client) -> None:
    if own := project.forgotten(warehouse):
        raise AirflowFailException(
            f"This warehouse's project is {own}, and this Airflow would use the sample shop's. "
            "Set CLICKGATE_PROJECT on the DAG processor and the workers."
        )


@task
def create_schema() -> None:
    schema.ensure(client())
    lists.store(client())


@task
def verify_schema() -> None:
    if missing := schema.missing_tables(client()):
        raise AirflowFailException(f"Missing tables: {', '.join(missing)}.")


@task
def precheck() -> None:
    """What `clickgate build` does before it starts dbt."""
    warehouse = client()
    schema.ensure(warehouse)
    lists.store(warehouse)
    follow_recreated_topics(warehouse)
    thin_history(warehouse)
    require_project(warehouse)
    try:
        require_parsed()
    except Refused as refusal:
        # On one line, which is what an alert quotes.
        raise AirflowFailException(" ".join(str(refusal).split())) from None
    if (project.root() / project.MARKER).is_file():
        project.remember(warehouse)
    finish_erasure(server(), warehouse)


@task.short_circuit
def wait_for_stg() -> bool:
    """Leaves an empty warehouse to a later run. To wait in this one would hold up the next."""
    if is_empty(client()):
        log.info("Nothing has landed yet, so there is nothing to build.")
        return False
    return True


@task(retries=0, trigger_rule="none_failed")
def validate() -> None:
    """Green only if this run has published. `dbt build` does that as its last step."""
    # Here, since the other DAGs need no Cosmos.
    from clickgate.airflow.dbt_build import outcomes

    warehouse = client()
    for check in latest_results(warehouse):
        if check.status == "warn":
            log.warning("%s", warning(warehouse, check))
    if releases.is_held(warehouse) and outcomes(get_current_context()):
        raise AirflowSkipException(releases.describe_current(warehouse))
    own = f"select count() from {database('dq')}.release where startsWith(run_id, {{id:String}})"
    if not warehouse.command(own, {"id": run_id(get_current_context())}):
        raise AirflowFailException("Nothing was published. The first red task says why.")
    log.info("%s", releases.describe_current(warehouse))


@task
def sample_days_loaded() -> int:
    """Read from the warehouse, so that it does not matter which worker loaded them."""
    days = client().query(
        "select maxOrNull(toDateOrNull(extract(origin, {day:String}))) "
        f"from {database('stg')}.loaded_files",
        {"day": f"/{demo.SAMPLE_FOLDER}/day=([0-9-]+)/"},
    )
    last_day: date | None = days.result_rows[0][0]
    if last_day is None:
        raise AirflowFailException("There is no sample world yet. Run the DAG world_init.")
    return (last_day - demo.sample_world().day(0)).days + 1


@task
def load_sample_days(first: int, count: int) -> int:
    warehouse = client()
    schema.ensure(warehouse)
    refuse_real_data(warehouse)
    world = demo.sample_world()
    while len(world.events_by_day) < first + count:
        world.add_day()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, demo.SAMPLE_FOLDER)
        for index in range(first, first + count):
            world.write_day(folder, index)
        return demo.load_sample(warehouse, folder).lines.total()


def run_pipeline() -> TriggerDagRunOperator:
    """Starts etl_pipeline, and is green only if that run is."""
    return TriggerDagRunOperator(
        task_id="run_etl_pipeline",
        trigger_dag_id="etl_pipeline",
        wait_for_completion=True,
        # Its run would stay queued.
        fail_when_dag_is_paused=True,
        poke_interval=3,
        retries=0,
        # It only waits, and must not hold a slot that the pipeline needs.
        pool="default_pool",
        execution_timeout=timedelta(hours=4),
    )
