"""The shape of the dbt graph, which is what makes `dbt build` stop at a red gate."""

import json
import subprocess

import pytest

from clickgate import project
from tests.support.warehouse import Warehouse


def parse(home, **environment):
    paths = {"DBT_TARGET_PATH": str(home), "DBT_LOG_PATH": str(home)}
    return subprocess.run(
        [*project.DBT_COMMAND, "parse"],
        env=Warehouse(home).environment | project.project_environment() | paths | environment,
        capture_output=True,
        text=True,
    )


def nodes_of(home, **environment):
    parsed = parse(home, **environment)
    assert parsed.returncode == 0, parsed.stdout
    return json.loads((home / "manifest.json").read_text())["nodes"]


def leaks(nodes):
    def parents(key):
        return nodes[key]["depends_on"].get("nodes", []) if key in nodes else []

    def ancestors(key):
        return {found for parent in parents(key) for found in {parent} | ancestors(parent)}

    marts = {k for k, n in nodes.items() if n["resource_type"] == "model" and n["schema"] == "dm"}
    gates = {
        key
        for key, node in nodes.items()
        if node["resource_type"] == "test" and node["config"]["severity"].lower() == "error"
    }
    assert marts and any(nodes[gate]["name"] == "orphan_events" for gate in gates)
    found = set()
    for mart in marts:
        # dbt skips only what descends from all that the failing test depends on.
        upstream = ancestors(mart)
        found |= {
            (nodes[mart]["name"], nodes[g]["name"]) for g in gates if set(parents(g)) - upstream
        }
        is_view = nodes[mart]["config"]["materialized"] in (
            "view",
            "ephemeral",
            "materialized_view",
        )
        if is_view and set(parents(mart)) - marts:
            found.add((nodes[mart]["name"], "view"))
    return found


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    return nodes_of(tmp_path_factory.mktemp("target"))


def test_every_gate_blocks_every_mart(nodes):
    assert leaks(nodes) == set()


def test_the_main_gate_is_a_relationships_test_that_stores_its_rows(nodes):
    (gate,) = (node for node in nodes.values() if node["name"] == "orphan_events")

    assert (gate["test_metadata"]["name"], gate["config"]["store_failures"]) == (
        "relationships",
        True,
    )


def test_a_leaking_mart_is_found(project_copy, tmp_path):
    marts = project_copy / "dbt_project/models/dm"
    (marts / "beside.sql").write_text("select * from {{ ref('event') }}")
    (marts / "window.sql").write_text(
        "-- depends_on: {{ ref('release') }}\n"
        "{{ config(materialized='view') }} select * from {{ ref('event') }}"
    )
    found = leaks(nodes_of(tmp_path / "target", DBT_PROJECT_DIR=str(marts.parents[1])))

    assert {("beside", "lines_add_up_geo"), ("window", "view")} <= found


def test_a_typo_in_the_gate_is_an_error(project_copy, tmp_path):
    event = project_copy / "dbt_project/models/dds/event.yml"
    event.write_text(event.read_text().replace("to: ref('click')", "to: ref('clik')"))
    parsed = parse(tmp_path / "target", DBT_PROJECT_DIR=str(project_copy / "dbt_project"))

    assert parsed.returncode == 2 and "clik" in parsed.stdout
