"""The rendered DAGs, parsed in a process of their own as Airflow would."""

import json
import shutil
import subprocess
import sys
from collections import Counter

import pytest

from tests.support.warehouse import ROOT, Warehouse

DESCRIBE = """
import json, sys
from airflow.dag_processing.dagbag import DagBag

effects = []
watched = ("subprocess.Popen", "socket.connect", "sqlite3.connect")
sys.addaudithook(lambda event, args: event in watched and effects.append(f"{event} {args[:2]}"))
bag = DagBag(sys.argv[1])
dags = {
    dag.dag_id: {
        "habits": [dag.catchup, dag.max_active_runs, bool(dag.doc_md)],
        "timetable": repr(dag.timetable),
        "tasks": {
            task.task_id: {
                "type": task.task_type,
                "node": getattr(task, "node_name", None),
                "upstream": sorted(task.get_flat_relative_ids(upstream=True)),
                "rule": task.trigger_rule.value,
                "retries": task.retries,
                "backoff": bool(task.retry_exponential_backoff),
                "timeout": bool(task.execution_timeout),
                "pool": task.pool,
                "mode": getattr(task, "mode", None),
                "outlets": [asset.name for asset in task.outlets],
            }
            for task in dag.tasks
        },
    }
    for dag in bag.dags.values()
}
with open(sys.argv[2], "w") as out:
    json.dump({"errors": bag.import_errors, "dags": dags, "effects": effects}, out)
"""


ADDED = "dbt_project/models/dm/added.sql"


def parse(folder):
    own = {"AIRFLOW_HOME": str(folder / "airflow"), "CLICKGATE_PROJECT": str(folder)}
    command = [sys.executable, "-c", DESCRIBE, ROOT / "dags", folder / "out.json"]
    subprocess.run(command, env=Warehouse(folder).environment | own, check=True)
    found = json.loads((folder / "out.json").read_text())
    assert found["errors"] == {}
    return found


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A project to which a user has added a mart."""
    folder = tmp_path_factory.mktemp("dags")
    for name in ("dbt_project", "profiles"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("dbt_packages"))
    (folder / ADDED).write_text("select count() as n from {{ ref('users') }}")
    return folder


@pytest.fixture(scope="module")
def parses(folder):
    """Two parses, and the manifest's nodes."""
    first, second = parse(folder), parse(folder)
    manifest = json.loads((folder / "airflow/clickgate/parse/manifest.json").read_text())
    return first, second, manifest["nodes"].values()


@pytest.fixture(scope="module")
def tasks(parses):
    return parses[0]["dags"]["etl_pipeline"]["tasks"]


def test_an_unchanged_project_is_parsed_with_no_process_and_no_connection(parses):
    first, second, _ = parses

    assert any("dbt" in effect for effect in first["effects"])
    assert [effect for effect in second["effects"] if "dbt" in effect or "connect" in effect] == []


def is_gate(node):
    return node["config"].get("severity", "").lower() == "error"


def test_each_model_and_each_error_test_has_its_task(parses, tasks):
    shown = Counter(task["node"] for task in tasks.values() if task["node"])

    assert shown == Counter(
        n["name"] for n in parses[2] if n["resource_type"] in ("model", "seed") or is_gate(n)
    )
    assert tasks["dbt_build"]["type"] == "DbtBuildLocalOperator"


def test_the_graph_leads_through_the_gates_to_publish(parses, tasks):
    marts = {name for name in tasks if name.startswith("dm.")}
    gates = {name for name in tasks if name.startswith("gate.")}

    assert "gate.orphan_events" in gates and "dm.added" in marts
    for mart in marts:
        assert gates <= set(tasks[mart]["upstream"])
        # Or whichever ends first, a skipped gate or the red one, would decide the marts' state.
        assert marts & set(tasks[mart]["upstream"]) or tasks[mart]["rule"] == "none_failed"
    assert {name for name, task in tasks.items() if task["outlets"]} == {"publish"}
    assert marts | {"dm_quality.marts_agree"} <= set(tasks["publish"]["upstream"])


def test_production_habits(parses, tasks):
    for name, dag in parses[0]["dags"].items():
        assert dag["habits"] == [False, 1, True], name
        for task_id, task in dag["tasks"].items():
            only_waits_or_tells = task["type"] in ("Alert", "TriggerDagRunOperator")
            is_check = task["type"] == "DQRunner" or task_id.startswith(
                ("gate.", "dm_quality.", "publish")
            )
            assert task["timeout"] and task["backoff"], task_id
            assert (task["retries"] == 0) == (is_check or only_waits_or_tells), task_id
            assert (task["pool"] == "clickhouse") != only_waits_or_tells, task_id
            assert task["mode"] in (None, "reschedule"), task_id
    timetable = parses[0]["dags"]["etl_pipeline"]["timetable"]
    assert "*/15 * * * *" in timetable and "clickgate_stg" in timetable


def test_a_broken_project_keeps_its_pipeline_and_its_last_graph(folder, tasks):
    for sql in ("select * from {{ ref('added') }}", "select {{ ref('users') from"):
        (folder / ADDED).write_text(sql)
        assert parse(folder)["dags"]["etl_pipeline"]["tasks"] == tasks

    (folder / "airflow/clickgate/nodes.pickle").unlink()
    never_parsed = parse(folder)
    bare = never_parsed["dags"]["etl_pipeline"]["tasks"]
    assert bare["alert"]["upstream"] == ["dbt_build", "precheck", "publish", "wait_for_stg"]
    assert bare["publish"]["upstream"] == ["dbt_build", "precheck", "wait_for_stg"]
    assert [effect for effect in never_parsed["effects"] if "dbt" in effect] == []
