"""No replica can run here. This checks what a cluster would be sent, and runs it without replication."""

import re

from tests.support.lines import Batch
from tests.support.tripwire import Tripwire
from tests.support.warehouse import LAYERS

DDL = re.compile(r"\s*(/\*.*?\*/)?\s*(create|drop|exchange|rename)\s", re.IGNORECASE | re.DOTALL)
ONE_SHARD = b"(select *, 1 as _shard_num from system.tables)"
ON_CLUSTER = re.compile(rb'on cluster "shop"', re.IGNORECASE)


def test_the_cluster_target_makes_and_drops_replicated_tables_on_every_replica(warehouse, tmp_path):
    for layer in LAYERS:
        warehouse.client.command(f"drop database if exists {layer}")
    statements = []

    def on_one_node(body):
        body = body.replace(b'clusterAllReplicas("shop", system.tables)', ONE_SHARD)
        if not DDL.match(body.decode(errors="replace")) and not ON_CLUSTER.search(body):
            return body
        statements.append(body.decode())
        return ON_CLUSTER.sub(b"", body).replace(b"Replicated", b"")

    with Tripwire(warehouse.server, on_one_node) as wire:
        cluster = wire.environment | {"CLICKHOUSE_CLUSTER": "shop"}
        warehouse.run("load", Batch().visit("a").write(tmp_path), **cluster)
        warehouse.run("build", **cluster)
        warehouse.run("load", Batch().geo("a", geo_country="FR").write(tmp_path), **cluster)
        warehouse.run("dbt", "run", "--select", "geo_line", "geo_by_click", **cluster)

    assert (
        warehouse.count("dm.events") == 1
        and warehouse.value("select geo_country from ods.geo_by_click") == "FR"
    )
    assert {DDL.match(s)[2].lower() for s in statements if DDL.match(s)} == {
        "create",
        "drop",
        "exchange",
        "rename",
    }
    for statement in statements:
        assert ON_CLUSTER.search(statement.encode()), statement
        assert not re.search(
            r"engine\s*=\s*(?!Replicated)\w*MergeTree", statement, re.IGNORECASE
        ), statement
        assert not re.search(r"order by tuple\(\) as ", statement), statement
        warehouse.client.raw_query(f"explain ast {statement}")
