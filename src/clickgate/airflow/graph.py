"""Lays the dbt graph out as task groups, with explicit edges through the gate."""

from dataclasses import dataclass
from typing import Any

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, BaseOperator, TaskGroup
from cosmos import ExecutionMode, RenderConfig, TestBehavior
from cosmos.airflow.graph import build_airflow_graph
from cosmos.constants import DbtResourceType, TestIndirectSelection
from cosmos.dbt.graph import DbtNode

from clickgate.airflow.dbt_tasks import BuildLayer, Checks, Model
from clickgate.airflow.manifest import dbt_nodes

MAIN_GATE = "orphan_events"
_BUILT = (DbtResourceType("model"), DbtResourceType("seed"))

Nodes = dict[str, DbtNode]


@dataclass(frozen=True)
class Stages:
    ods: TaskGroup
    ods_quality: BaseOperator
    dds: TaskGroup
    gate: TaskGroup
    dm: TaskGroup
    dm_quality: BaseOperator


def render_dbt(dag: DAG) -> Stages:
    nodes = dbt_nodes()
    built = {key: node for key, node in nodes.items() if node.resource_type in _BUILT}
    tests = [node for node in nodes.values() if node.resource_type == DbtResourceType.TEST]

    # By descent rather than by folder, so that a model is in the right place wherever its file is.
    marts = _with_descendants(built, schemas={"dm", "dq"})
    later = _with_descendants(built, schemas={"dds", "dm", "dq"})
    ods = {key: node for key, node in built.items() if key not in later}
    dds = {key: node for key, node in later.items() if key not in marts}

    on_marts = [_test_name(test) for test in tests if marts.keys() & test.depends_on]
    ods_measures = [
        _test_name(test)
        for test in tests
        if not later.keys() & test.depends_on and test.config["severity"].lower() == "warn"
    ]
    before_release = {_test_name(test) for test in tests} - {*on_marts, *ods_measures}
    with TaskGroup("gate", dag=dag) as gate:
        Checks(node_names=[MAIN_GATE], blocks=True, task_id=MAIN_GATE)
        Checks(node_names=sorted(before_release - {MAIN_GATE}), blocks=True, task_id="other_checks")
    return Stages(
        ods=_layer(dag, "ods", ods),
        ods_quality=Checks(node_names=ods_measures, blocks=False, task_id="ods_quality", dag=dag),
        dds=_layer(dag, "dds", dds),
        gate=gate,
        dm=_layer(dag, "dm", marts),
        dm_quality=Checks(node_names=on_marts, blocks=True, task_id="dm_quality", dag=dag),
    )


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
    stored = [n.resource_name for n in nodes.values() if n.config["materialized"] != "ephemeral"]
    build = BuildLayer(node_names=stored, task_id="dbt_build", task_group=group)

    def model_task(node: DbtNode, **_: Any) -> BaseOperator:
        if node.resource_name not in stored:
            return EmptyOperator(task_id=node.resource_name, task_group=group)
        return Model(
            node_name=node.resource_name,
            layer_task_id=build.task_id,
            task_id=node.resource_name,
            task_group=group,
        )

    tasks = build_airflow_graph(
        nodes=nodes,
        dag=dag,
        task_group=group,
        execution_mode=ExecutionMode.LOCAL,
        task_args={},
        test_indirect_selection=TestIndirectSelection.EMPTY,
        dbt_project_name="clickgate",
        render_config=RenderConfig(
            test_behavior=TestBehavior.NONE, node_converters=dict.fromkeys(_BUILT, model_task)
        ),
    )
    build >> [task for task in tasks.values() if not task.upstream_task_ids]
    return group


def _test_name(test: DbtNode) -> str:
    """Without the hash that a generic test's id ends in."""
    return test.unique_id.split(".")[2]
