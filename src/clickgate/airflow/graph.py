"""Lays the dbt graph out as task groups. It shows the gate; publishing is what enforces it."""

from dataclasses import dataclass
from typing import Any

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, BaseOperator, TaskGroup, TriggerRule
from cosmos import ExecutionMode, RenderConfig, TestBehavior
from cosmos.airflow.graph import build_airflow_graph
from cosmos.constants import DbtResourceType, TestIndirectSelection
from cosmos.dbt.graph import DbtNode

from clickgate.airflow.dbt_build import build_operator, node_name
from clickgate.airflow.dbt_tasks import Node
from clickgate.airflow.manifest import dbt_nodes

_BUILT = [DbtResourceType(kind) for kind in ("model", "seed", "snapshot")]

Nodes = dict[str, DbtNode]


@dataclass(frozen=True)
class Layers:
    build: BaseOperator
    ods: TaskGroup
    dds: TaskGroup
    gate: TaskGroup
    dm: TaskGroup
    dm_quality: TaskGroup


def render_layers(dag: DAG) -> Layers:
    nodes = dbt_nodes()
    built = {key: node for key, node in nodes.items() if node.resource_type in _BUILT}
    # By descent rather than by folder, so that a model is in the right place wherever its file is.
    marts = _with_descendants(built, schemas={"dm", "dq"})
    later = _with_descendants(built, schemas={"dds", "dm", "dq"})
    layers = Layers(
        build_operator(dag=dag),
        _layer(dag, "ods", {key: node for key, node in built.items() if key not in later}),
        _layer(dag, "dds", {key: node for key, node in later.items() if key not in marts}),
        TaskGroup("gate", dag=dag),
        _layer(dag, "dm", marts),
        TaskGroup("dm_quality", dag=dag),
    )
    # Whether the build was green or red, as long as it ran.
    for first in layers.ods.roots:
        first.trigger_rule = TriggerRule.ONE_DONE
    # dbt skips a gate that comes after a red one. That must not skip the marts before the red one reports.
    for first in layers.dm.roots:
        first.trigger_rule = TriggerRule.NONE_FAILED
    for key, node in nodes.items():
        if str(node.config.get("severity")).lower() == "error":
            group = layers.dm_quality if marts.keys() & node.depends_on else layers.gate
            # Not retried: the same rows would give the same answer.
            own = {"task_group": group, "retries": 0, "trigger_rule": "none_failed"}
            Node(unique_id=key, task_id=node_name(key)[:200], **own)
    return layers


def _with_descendants(nodes: Nodes, schemas: set[str]) -> Nodes:
    found = {key: node for key, node in nodes.items() if node.config.get("schema") in schemas}
    while more := {
        key: node
        for key, node in nodes.items()
        if key not in found and found.keys() & node.depends_on
    }:
        found |= more
    return found


def _layer(dag: DAG, name: str, nodes: Nodes) -> TaskGroup:
    group = TaskGroup(name, dag=dag)
    if not nodes:
        return group

    def node_task(node: DbtNode, **_: Any) -> BaseOperator:
        if node.config["materialized"] == "ephemeral":
            return EmptyOperator(task_id=node.name, task_group=group)
        return Node(unique_id=node.unique_id, task_id=node.name, task_group=group)

    build_airflow_graph(
        nodes=nodes,
        dag=dag,
        task_group=group,
        execution_mode=ExecutionMode.LOCAL,
        task_args={},
        test_indirect_selection=TestIndirectSelection.EMPTY,
        dbt_project_name="clickgate",
        render_config=RenderConfig(
            test_behavior=TestBehavior.NONE, node_converters=dict.fromkeys(_BUILT, node_task)
        ),
    )
    return group
