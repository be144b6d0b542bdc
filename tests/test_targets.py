"""No server can run here. These give the embedded engine a server's settings, or stand in front of it."""

import re
import subprocess
import sys

import pytest
import yaml
from clickhouse_connect.driver.exceptions import DatabaseError

from tests.support.lines import Batch, uid
from tests.support.portability import assert_portable, live_a_life
from tests.support.small_project import make_erasable
from tests.support.tripwire import Tripwire
from tests.support.warehouse import LAYERS, ROOT

DDL = re.compile(r"\s*(/\*.*?\*/)?\s*(create|drop|exchange|rename)\s", re.IGNORECASE | re.DOTALL)
ONE_SHARD = b"(select *, 1 as _shard_num from system.tables)"
ON_CLUSTER = re.compile(rb'on cluster "shop"', re.IGNORECASE)


def test_the_cluster_target_makes_and_drops_replicated_tables_on_every_replica(
    warehouse, small_project, tmp_path
):
    make_erasable(small_project)
    for layer in LAYERS:
        warehouse.client.command(f"drop database if exists {layer}")
    rendered, statements, deletes = [], [], []

    def on_one_node(body):
        rendered.append(body.decode(errors="replace") or "select")
        body = body.replace(b'clusterAllReplicas("shop", system.tables)', ONE_SHARD)
        if re.search(rb"sync replica|delete (from|where)", body):
            deletes.append(body.decode())
        if b"sync replica" in body:
            warehouse.client.raw_query(f"explain ast {body.decode()}")
            return b"select 1"
        if not DDL.match(body.decode(errors="replace")) and not ON_CLUSTER.search(body):
            return body
        statements.append(body.decode())
        return ON_CLUSTER.sub(b"", body).replace(b"Replicated", b"")

    with Tripwire(warehouse.server, on_one_node) as wire:
        cluster = wire.environment | {"CLICKHOUSE_CLUSTER": "shop"}
        live_a_life(warehouse, tmp_path, CLICKGATE_THREADS=1, **cluster)

    assert_portable(warehouse.client, rendered, is_cluster=True)
    before = next(n for n, text in enumerate(deletes) if "delete from" in text)
    assert re.search(r'replica on cluster "shop" \S+changes_sessions', deletes[before - 1])
    sent = [text for text in wire.statements if "delete from" in text]
    assert sent and all("allow_nondeterministic_mutations=1" in text for text in sent)
    assert {DDL.match(s)[2].lower() for s in statements if DDL.match(s)} == {
        "create",
        "drop",
        "exchange",
        "rename",
    }
    # dbt keeps a test's failures on the replica that it is connected to.
    for statement in [text for text in statements if " test.clickgate." not in text[:100]]:
        assert ON_CLUSTER.search(statement.encode()), statement
        assert not re.search(
            r"engine\s*=\s*(?!Replicated)\w*MergeTree", statement, re.IGNORECASE
        ), statement
        assert not re.search(r"order by tuple\(\) as ", statement), statement
        warehouse.client.raw_query(f"explain ast {statement}")


SERVER_SETTINGS = """<clickhouse>
    <max_table_size_to_drop>1</max_table_size_to_drop>
    <max_partition_size_to_drop>1</max_partition_size_to_drop>
    <merge_tree><non_replicated_deduplication_window>100</non_replicated_deduplication_window></merge_tree>
</clickhouse>"""


def test_a_server_that_limits_drops_and_drops_equal_blocks(own_engine, small_project, tmp_path):
    """Its 50 GB are one byte here, and its tables drop repeated blocks as replicated ones do."""
    warehouse = own_engine
    (warehouse.home / "engine/config.d").mkdir(parents=True)
    (warehouse.home / "engine/config.d/server.xml").write_text(SERVER_SETTINGS)
    warehouse.run("sql", "create table twice (n UInt8) engine = MergeTree order by n")
    repeat = "insert into default.twice values (1)"
    for _ in range(2):
        warehouse.connect().command(repeat)
    assert warehouse.count("twice") == 1
    with pytest.raises(DatabaseError, match="TABLE_SIZE_EXCEEDS_MAX_DROP_SIZE_LIMIT"):
        warehouse.connect().command("drop table twice")
    warehouse.run("sql", repeat)
    warehouse.run("dbt", "run-operation", "run_query", "--args", f"{{sql: '{repeat}'}}")
    assert warehouse.count("twice") == 3

    warehouse.run("load", Batch().visit("a").visit("b").write(tmp_path))
    warehouse.run("build")
    warehouse.run("load", Batch().geo("a", geo_country="FR").write(tmp_path))
    warehouse.run("build")

    query = f"select geo_country from dm.sessions where session_id = '{uid('a')}'"
    assert (warehouse.value(query), warehouse.scratch_tables()) == ("FR", [])


def test_compose_gives_a_dag_parse_more_time_than_its_import():
    settings = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["x-airflow"]["environment"]

    assert int(settings["AIRFLOW__DAG_PROCESSOR__DAG_FILE_PROCESSOR_TIMEOUT"]) > int(
        settings["AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT"]
    )


def test_the_pipeline_needs_no_ddl_init_but_the_warehouses_project(warehouse, tmp_path):
    for layer in LAYERS:
        warehouse.client.command(f"drop database if exists {layer}")
    server = warehouse.server
    airflow = {
        "AIRFLOW_HOME": str(tmp_path),
        "AIRFLOW_CONN_CLICKHOUSE_DEFAULT": f"clickhouse://{server.user}:{server.password}@{server.host}:{server.port}",
    }
    first_task = "from clickgate.airflow import steps; steps.precheck.function()"

    def precheck():
        command = [sys.executable, "-c", first_task]
        return subprocess.run(
            command, env=warehouse.environment | airflow, capture_output=True, text=True
        )

    assert precheck().returncode == 0
    assert warehouse.count("stg.format_version") and warehouse.count("meta.maintained_lists")
    warehouse.client.command("insert into dq.projects (folder) values ('/shop')")
    assert "project is /shop" in precheck().stderr
