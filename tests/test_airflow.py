"""One warehouse and one real scheduler, taken from empty to green, red and recovered, in this order.

The shipped project goes green. The small one, with a fifth of its tasks, then takes its place.
"""

import json
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import psutil
import pytest

from tests.support.airflow import Webhook, running_airflow, wait_for
from tests.support.kafka import REAL_BROKER, kafka_topics
from tests.support.lines import ORPHAN_CLICK, Batch, uid
from tests.support.oracle import assert_marts_are_right
from tests.support.own_models import STOCK_MODELS, add_files, assert_stock_models_are_right
from tests.support.small_project import (
    INSERT_ORPHAN,
    add_shipped,
    assert_small_marts_are_right,
    write_small_project,
)
from tests.support.warehouse import ROOT

GATE = "gate.orphan_events"
MONITOR = "data_quality_monitor"
OWN_TABLE = "models/dm/own_table.sql"
# As ClickHouse reports a lost connection, until the test ends that.
LOSES_CONNECTION = """
    having not throwIf((select count() from default.outage) > 0, 'Lost', toInt16(210))
    settings allow_custom_error_code_in_throwif = 1"""
SOON_RETRIED = """
from datetime import timedelta
for task in dag.tasks:
    task.retry_delay = timedelta(seconds=2)
"""
# One of each group that the monitor runs.
MONITORED = {
    "tests/min_daily_volume.sql": """
        {{ config(severity='warn', tags=['volume']) }} {{ test_min_daily_volume(ref('event')) }}""",
    "tests/fresh.sql": "{{ config(tags=['freshness']) }} select 1 where false",
    "tests/parsed.sql": "{{ config(tags=['parsing']) }} select 1 where false",
}


@pytest.fixture(scope="module")
def webhook():
    with Webhook() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def kafka():
    with kafka_topics() as topics:
        yield topics


@pytest.fixture(scope="module")
def shop(module_warehouse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("airflow") / "shop"
    module_warehouse.run("init", folder)
    module_warehouse.environment["CLICKGATE_PROJECT"] = str(folder)
    yield folder
    del module_warehouse.environment["CLICKGATE_PROJECT"]


@pytest.fixture(scope="module")
def airflow(module_warehouse, shop, webhook, kafka, tmp_path_factory, airflow_database):
    dags = tmp_path_factory.mktemp("dags")
    for file in [*(ROOT / "dags").glob("*.py"), Path(__file__).parent / "dags" / "operators.py"]:
        shutil.copy(file, dags)
    # Each timer's last tick runs at the start, and its next one after these tests.
    cron = f"0 {(datetime.now(UTC).hour + 12) % 24} * * *"
    monitor = dags / f"{MONITOR}.py"
    monitor.write_text(monitor.read_text().replace("7 * * * *", cron))
    with (dags / "etl_pipeline.py").open("a") as pipeline:
        pipeline.write(SOON_RETRIED)
    environment = webhook.environment | kafka.environment | airflow_database
    environment |= {"CLICKGATE_SCHEDULE": cron, "CLICKGATE_INGEST_SCHEDULE": cron}
    environment["AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME"] = 0.3
    environment["AIRFLOW__CORE__DAGS_FOLDER"] = dags
    environment["AIRFLOW__CLICKGATE__DQ_LOG_URL"] = (
        "https://logs.invalid/{run_id}?{time_from}&{time_to}"
    )
    with running_airflow(module_warehouse, **environment) as running:
        yield running


@pytest.fixture(scope="module")
def airflow_database():
    """SQLite, unless CLICKGATE_TEST_POSTGRES names an empty database."""
    url = os.environ.get("CLICKGATE_TEST_POSTGRES")
    return {"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": url} if url else {}


def published(airflow):
    return airflow.call("assets/events?source_dag_id=etl_pipeline")["total_entries"]


def test_it_listens_on_loopback_only(airflow):
    processes = psutil.Process(airflow.pid).children(recursive=True)
    sockets = [c for c in psutil.net_connections() if c.pid in {p.pid for p in processes}]

    assert {c.laddr.ip for c in sockets if c.status == "LISTEN"} == {"127.0.0.1"}


def drop_schema(warehouse):
    for layer in ("stg", "dq", "meta"):
        warehouse.client.command(f"drop database {layer}")


def test_a_first_start_raises_no_alert(airflow, module_warehouse, webhook):
    for dag in (MONITOR, "ingest", "etl_pipeline"):
        run = airflow.assert_green(airflow.finish(airflow.newest_run(dag)))
        assert airflow.call(run)["run_type"] == "scheduled"

    ran = {task for task, state in airflow.states(run).items() if state != "skipped"}
    assert ran == {"precheck", "wait_for_stg", "alert"}
    assert (published(airflow), webhook.take()) == (0, [])
    assert (module_warehouse.count("dq.runs"), module_warehouse.tables("dm")) == (0, [])


def test_nor_does_a_bare_server_or_a_feed_with_no_file_yet(
    airflow, module_warehouse, webhook, shop
):
    (shop / "later").mkdir()
    (shop / "sources.yml").write_text("feeds: [{name: later, path: later}]")
    drop_schema(module_warehouse)
    airflow.assert_green(airflow.trigger(MONITOR, max_marts_age_minutes=0))
    airflow.assert_green(airflow.trigger("ingest"))

    assert webhook.take() == []


def test_a_paused_pipeline_fails_a_loader_and_unbuilt_data_alerts(
    airflow, module_warehouse, webhook
):
    drop_schema(module_warehouse)
    airflow.assert_green(airflow.trigger("ddl_init"))
    airflow.set_paused("etl_pipeline", True)
    run = airflow.trigger("world_init")
    airflow.set_paused("etl_pipeline", False)

    (alert,) = webhook.take()
    assert airflow.failed(run) == {"run_etl_pipeline"} and "etl_pipeline is paused" in alert
    assert module_warehouse.count("stg.browser_raw") and not module_warehouse.tables("dm")

    airflow.assert_green(airflow.trigger(MONITOR))
    assert webhook.take() == []
    airflow.assert_green(airflow.trigger(MONITOR, max_marts_age_minutes=0))
    (alert,) = webhook.take()
    assert alert.count("New: ") == 1 and "the marts have never been built" in alert


def test_the_sample_world_goes_green(airflow, module_warehouse, webhook, tmp_path):
    warehouse = module_warehouse
    run = airflow.newest_run("world_init")
    airflow.assert_green(airflow.clear(run, ["run_etl_pipeline"], downstream=True))
    assert [message.splitlines()[0] for message in webhook.take()] == ["world_init recovered"]

    warehouse.run("generate", tmp_path, "--events", 50_000, "--days", 8)
    assert_marts_are_right(warehouse, [tmp_path], books=tmp_path, currency="EUR")
    checks = "select count() from dq.check_results group by run_id, check_name, check_date"
    assert set(warehouse.rows(checks)) == {(1,)}
    assert (published(airflow), warehouse.count("dq.release")) == (1, 1)


def test_each_operator_argument(airflow, module_warehouse):
    run = airflow.trigger("operators", logical_date="2025-01-08T12:00:00Z")
    states = airflow.states(run)

    assert {task: state for task, state in states.items() if state != "success"} == {
        "publish": "skipped",
        **dict.fromkeys([task for task in states if task.startswith("fails_on")], "failed"),
    }
    by_date = airflow.xcom(run, "range")
    assert list((json.loads(by_date) if isinstance(by_date, str) else by_date).values()) == [
        0,
        -1,
        -2,
        -2,
    ]
    assert airflow.xcom(run, "dq_check_status_volume") is airflow.xcom(run, "skipped") is None
    assert "{'2025-01-08': 1}" in airflow.log(run, "dq_check_status_volume")

    run_id = airflow.xcom(run, "dq_runner_volume")
    assert f"https://logs.invalid/{run_id}?20" in airflow.log(run, "dq_runner_volume")
    checked = (
        "select value from dq.check_results where run_id = {id:String} and check_name like 'min%'"
    )
    assert module_warehouse.value(checked, id=run_id) == module_warehouse.count(
        "dm.events where event_date = '2025-01-08' and event_type in ('pageview', 'purchase')"
    )
    detached = airflow.xcom(run, "detached")
    wait_for(
        lambda: module_warehouse.count(f"dq.runs where run_id = '{detached}' and state = 'green'")
    )


def test_the_next_day_goes_green_in_another_project(
    airflow, module_warehouse, webhook, shop, tmp_path
):
    warehouse = module_warehouse
    write_small_project(shop)
    # Both projects have a seed `goals`, with other columns.
    warehouse.client.command("drop table seeds.goals")
    add_shipped(shop, "daily_volume")
    add_files(shop, STOCK_MODELS | MONITORED)
    airflow.parse_again("etl_pipeline", until_task="dm.own_view")
    airflow.assert_green(airflow.trigger("world_next_day"))

    warehouse.run("generate", tmp_path, "--events", 50_000, "--days", 8)
    warehouse.run("generate", tmp_path, "--next-day")
    assert_small_marts_are_right(warehouse, [tmp_path])
    assert_stock_models_are_right(warehouse, [warehouse.count("dds.event")])
    assert (published(airflow), warehouse.count("dq.release"), webhook.take()) == (2, 2, [])


def ingest_a_visit(airflow, warehouse, webhook, shop):
    """From one feed, beside a broken one. Gives the pipeline's run that it woke."""
    (shop / "clickgate-sample").mkdir()
    Batch().visit("new").write(shop / "clickgate-sample").rename(
        shop / "clickgate-sample/2025-01-01"
    )
    Batch().visit("not yet").write(shop / "clickgate-sample").rename(
        shop / "clickgate-sample/2025-01-02"
    )
    (shop / "sources.yml").write_text(
        "feeds: [{name: gone, path: gone, overdue_after_hours: 0.001}, {name: later, path: later},"
        " {name: web, path: 'clickgate-sample/{date}'}]"
    )
    lines, days = warehouse.count("stg.browser_raw"), {"from": "2024-12-31", "to": "2025-01-01"}
    run = airflow.trigger("ingest", **days)

    assert (
        airflow.call(run)["state"] == "failed" and warehouse.count("stg.browser_raw") == lines + 1
    )
    assert "Feed gone: " in webhook.take()[0]
    woken = "dags/etl_pipeline/dagRuns?run_type=asset_triggered"
    (pipeline,) = wait_for(lambda: airflow.call(woken)["dag_runs"])
    return f"dags/etl_pipeline/dagRuns/{pipeline['dag_run_id']}"


def test_an_orphan_fails_the_gate_alone(airflow, module_warehouse, webhook, shop):
    warehouse = module_warehouse
    green = airflow.call("dags/etl_pipeline/dagRuns?order_by=-id")["dag_runs"][0]["dag_run_id"]
    before = warehouse.snapshot("dm")
    warehouse.run("sql", INSERT_ORPHAN)
    red = airflow.finish(ingest_a_visit(airflow, warehouse, webhook, shop))

    states = airflow.states(red)
    assert airflow.call(red)["state"] == "failed"
    assert {task for task, state in states.items() if state == "failed"} == {"dbt_build", GATE}
    assert {states[task] for task in [*before, "publish"]} == {"upstream_failed"}
    log = airflow.log(red, GATE)
    assert ORPHAN_CLICK in log and "dq accept" in log
    assert '{"full_refresh": true}' in log and "--full-refresh" not in log
    (alert,) = webhook.take()
    for told in (
        GATE,
        "value 1",
        f"{airflow.url}/dags/etl_pipeline/runs/",
        f"succeeded: in run {green}",
    ):
        assert told in alert

    # In the earlier, green run, nothing in the graph holds a cleared task back.
    earlier = f"dags/etl_pipeline/dagRuns/{green}"
    airflow.clear(earlier, ["dm.own_incremental"])
    assert "orphan_events is red" in airflow.log(earlier, "dm.own_incremental")
    assert warehouse.count("dm_draft.own_incremental") == warehouse.count("dm.own_incremental") + 2
    assert (warehouse.snapshot("dm"), published(airflow)) == (before, 2)


def test_a_bad_ref_raises_an_alert_that_names_the_model(airflow, module_warehouse, webhook, shop):
    before = module_warehouse.snapshot("dm")
    add_files(shop, {OWN_TABLE: STOCK_MODELS[OWN_TABLE].replace("'sessions'", "'sesions'")})
    # While a rollback is in force, a good run publishes nothing either.
    sql = module_warehouse.client.command
    sql("insert into dq.publications (number, action, is_done) values (999, 'rollback', 1)")
    run = airflow.trigger("etl_pipeline")
    sql("delete from dq.publications where number = 999")

    (alert,) = webhook.take()
    assert airflow.call(run)["state"] == "failed"
    assert "Task precheck: " in alert and OWN_TABLE in alert and "'sesions'" in alert
    assert airflow.task(run, "precheck")["try_number"] == 1
    assert module_warehouse.snapshot("dm") == before


def test_bad_sql_alerts_at_once_and_clearing_its_task_ends_a_full_refresh(
    airflow, module_warehouse, webhook, shop
):
    warehouse, mart = module_warehouse, "dm.own_table"
    before = warehouse.snapshot("dm")
    add_files(shop, {OWN_TABLE: STOCK_MODELS[OWN_TABLE].replace("count()", "sum(no_column)")})
    run = airflow.trigger("etl_pipeline", full_refresh=True)

    (alert,) = webhook.take()
    assert airflow.failed(run) == {"dbt_build", mart}
    assert [airflow.task(run, task)["try_number"] for task in ("dbt_build", mart)] == [1, 1]
    assert f"Task {mart}: own_table" in alert and "no_column" in alert
    assert (warehouse.snapshot("dm"), published(airflow)) == (before, 2)

    add_files(shop, {OWN_TABLE: STOCK_MODELS[OWN_TABLE] + LOSES_CONNECTION})
    warehouse.client.command("create or replace table default.outage engine = Memory as select 1")
    webhook.status = 500
    airflow.clear(run, [mart], downstream=True, wait=False)
    wait_for(lambda: airflow.task(run, mart)["state"] in ("up_for_retry", "failed", "success"))
    warehouse.client.command("truncate table default.outage")
    airflow.assert_green(airflow.finish(run))
    webhook.status = 200

    assert airflow.task(run, mart)["try_number"] == 3
    assert {task for task, state in airflow.states(run).items() if state != "success"} == {
        "dbt_build"
    }
    # What followed the mart was built with it, and its own task had only to say so.
    assert not warehouse.count("dq.runs where endsWith(run_id, '/dm.own_view')")
    assert warehouse.value("select sessions from dm.own_view") == warehouse.count("dm.sessions")
    assert [message.splitlines()[0] for message in webhook.take()] == ["etl_pipeline recovered"]
    new = set(warehouse.snapshot("dm")["dm.sessions"]) ^ set(before["dm.sessions"])
    assert ([row[:36].decode() for row in new], published(airflow)) == ([uid("new")], 3)
    add_files(shop, STOCK_MODELS)
    warehouse.client.command("drop table default.outage")


def test_the_monitor_speaks_only_when_something_changes(airflow, webhook):
    airflow.assert_green(airflow.trigger(MONITOR, max_marts_age_minutes=0))
    (alert,) = webhook.take()
    # The sample world has no events yesterday.
    assert "New: min_daily_volume is 0" in alert and "Still: marts_age is" in alert
    assert "New: The feed gone is overdue" in alert and alert.count("feed") == 1

    airflow.clear(airflow.newest_run(MONITOR), ["report_changes"])
    assert webhook.take() == []


def test_kafka_load(airflow, module_warehouse, kafka):
    events = module_warehouse.value("select events from dm.totals")
    streamed = f"stg.geo_raw where origin = '{kafka.topics['geo']}'"
    earlier = Batch().geo("earlier").lines
    module_warehouse.run("kafka", "connect", **kafka.environment)
    kafka.send(earlier)
    wait_for(lambda: module_warehouse.count(streamed))

    # The built-in cluster cannot delete a topic.
    airflow.assert_green(airflow.trigger("kafka_load", limit=80, reset_topics=bool(REAL_BROKER)))
    starts = f"select count() from {streamed} and origin_position = 0 group by origin_partition"
    assert module_warehouse.count(streamed) == 81
    assert max(module_warehouse.rows(starts)) == (2 if REAL_BROKER else 1,)
    assert_stock_models_are_right(module_warehouse, [events - 1, events])
    assert module_warehouse.count("ods.browser_line") == module_warehouse.count("stg.browser_raw")
    module_warehouse.run("kafka", "disconnect")
