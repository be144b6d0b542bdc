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

    marts = {k for k, n in nodes.items() if n["schema"] == "dm_draft"}
    gates = {
        key
        for key, node in nodes.items()
        if node["config"].get("severity", "").lower() == "error" and not marts & set(parents(key))
    }
    assert marts and any(nodes[gate]["name"] == "orphan_events" for gate in gates)
    # dbt skips only what descends from all that the failing test depends on.
    return {
        (nodes[mart]["name"], nodes[gate]["name"])
        for mart in marts
        for gate in gates
        if set(parents(gate)) - ancestors(mart)
    }


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    return nodes_of(tmp_path_factory.mktemp("target"))


def test_every_gate_before_the_marts_keeps_them_from_being_built(nodes):
    assert leaks(nodes) == set()


def test_the_main_gate_is_a_relationships_test_that_stores_its_rows(nodes):
    (gate,) = (node for node in nodes.values() if node["name"] == "orphan_events")

    assert (gate["test_metadata"]["name"], gate["config"]["store_failures"]) == (
        "relationships",
        True,
    )


def test_dbts_own_generic_tests_and_models_materializations_stay(tmp_path_factory, nodes):
    manifest = next(tmp_path_factory.getbasetemp().glob("target*/manifest.json"))
    macros = json.loads(manifest.read_text())["macros"].values()
    ours = {m["name"] for m in macros if m["package_name"] in ("clickgate", "machinery")}

    assert {name for name in ours if name.startswith("materialization_")} == {
        "materialization_exact_incremental_clickhouse",
        "materialization_test_clickhouse",
    }
    assert not [name for name in ours if name.endswith(("test_unique", "test_relationships"))]


def test_a_typo_in_the_gate_is_an_error(project_copy, tmp_path):
    event = project_copy / "dbt_project/models/dds/event.yml"
    event.write_text(event.read_text().replace("ref('click')", "ref('clik')"))
    parsed = parse(tmp_path / "target", **project.project_environment(project_copy))

    assert parsed.returncode == 2 and "clik" in parsed.stdout
