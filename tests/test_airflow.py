"""One warehouse and one real scheduler, taken through green, red and recovered, in this order."""

import json
import os
import shutil
from pathlib import Path

import psutil
import pytest

from tests.support.airflow import Webhook, running_airflow, wait_for
from tests.support.kafka import REAL_BROKER, kafka_topics
from tests.support.lines import INSERT_ORPHAN, ORPHAN_CLICK, Batch, uid
from tests.support.oracle import assert_marts_are_right
from tests.support.own_models import STOCK_MODELS, add_files, assert_stock_models_are_right
from tests.support.warehouse import ROOT

GATE = "gate.orphan_events"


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
    add_files(folder, STOCK_MODELS)
    yield folder
    del module_warehouse.environment["CLICKGATE_PROJECT"]


@pytest.fixture(scope="module")
def airflow(module_warehouse, shop, webhook, kafka, tmp_path_factory, airflow_database):
    dags = tmp_path_factory.mktemp("dags")
    for file in [*(ROOT / "dags").glob("*.py"), Path(__file__).parent / "dags" / "operators.py"]:
        shutil.copy(file, dags)
    environment = webhook.environment | kafka.environment | airflow_database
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


def test_the_sample_world_goes_green(airflow, module_warehouse, webhook, tmp_path):
    warehouse = module_warehouse
    for layer in ("stg", "dq", "meta"):
        warehouse.client.command(f"drop database {layer}")
    for dag in ("ddl_init", "world_init", "world_next_day"):
        airflow.assert_green(airflow.trigger(dag))

    warehouse.run("generate", tmp_path, "--events", 50_000, "--days", 8)
    warehouse.run("generate", tmp_path, "--next-day")
    assert_marts_are_right(warehouse, [tmp_path], books=tmp_path, currency="EUR")
    assert_stock_models_are_right(warehouse, [50_000, warehouse.count("dm.events")])
    assert (published(airflow), webhook.take()) == (2, [])
    checks = "select count() from dq.check_results group by run_id, check_name, check_date"
    assert set(warehouse.rows(checks)) == {(1,)}
    assert warehouse.count("dq.release") == 2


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
        "feeds: [{name: gone, path: gone}, {name: web, path: 'clickgate-sample/{date}'}]"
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


def test_an_orphan_fails_the_gate_alone_and_a_full_refresh_recovers(
    airflow, module_warehouse, webhook, shop
):
    warehouse = module_warehouse
    green = airflow.call("dags/etl_pipeline/dagRuns?order_by=-id")["dag_runs"][0]["dag_run_id"]
    before = warehouse.snapshot("dm")
    warehouse.run("sql", INSERT_ORPHAN)
    red = airflow.finish(ingest_a_visit(airflow, warehouse, webhook, shop))

    states = airflow.states(red)
    assert airflow.call(red)["state"] == "failed"
    assert {task for task, state in states.items() if state == "failed"} == {"dbt_build", GATE}
    assert {states[task] for task in [*before, "publish"]} == {"upstream_failed"}
    assert ORPHAN_CLICK in airflow.log(red, GATE) and "dq accept" in airflow.log(red, GATE)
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
    assert warehouse.count("dm_draft.own_incremental") == warehouse.count("dm.events") + 2
    assert (warehouse.snapshot("dm"), published(airflow)) == (before, 2)

    webhook.status = 500
    airflow.assert_green(airflow.trigger("etl_pipeline", full_refresh=True))
    webhook.status = 200
    assert [message.splitlines()[0] for message in webhook.take()] == ["etl_pipeline recovered"]
    new = set(warehouse.snapshot("dm")["dm.events"]) ^ set(before["dm.events"])
    assert ([row[:36].decode() for row in new], published(airflow)) == ([uid("new")], 3)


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


def test_the_monitor_speaks_only_when_something_changes(airflow, webhook):
    airflow.assert_green(airflow.trigger("data_quality_monitor", max_marts_age_minutes=0))
    (alert,) = webhook.take()
    # The sample world has no events yesterday.
    assert "New: min_daily_volume is 0" in alert and "New: marts_age" in alert
    assert "New: The feed gone is overdue" in alert and "feed web" not in alert

    run = airflow.call("dags/data_quality_monitor/dagRuns")["dag_runs"][0]["dag_run_id"]
    airflow.clear(f"dags/data_quality_monitor/dagRuns/{run}", ["report_changes"])
    assert webhook.take() == []


def test_kafka_load(airflow, module_warehouse, kafka):
    events = module_warehouse.count("dm.events")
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
    assert_stock_models_are_right(module_warehouse, [50_000, events - 1, events])
    assert module_warehouse.count("ods.browser_line") == module_warehouse.count("stg.browser_raw")
    module_warehouse.run("kafka", "disconnect")
