"""What a build reads and leaves out, and what it tells. One history, which the tests take further in order."""

import re

import pytest

from clickgate.common.settings import STREAMS
from clickgate.generate import create_world
from tests.support.lines import Batch, uid
from tests.support.tripwire import Tripwire

HISTORY = 150_000
LAST_RUN = "(select argMax(run_id, checked_at) from dq.check_results)"
VOLATILE = {"flag_is_down", *(f"freshness_{stream}" for stream in STREAMS)}


@pytest.fixture(scope="module")
def warehouse(module_warehouse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cost")
    module_warehouse.run("init", folder / "shop")
    module_warehouse.environment["CLICKGATE_PROJECT"] = str(folder / "shop")
    (folder / "shop/dbt_project/tests/flag_is_down.sql").write_text("select * from crm.flag")
    module_warehouse.client.command("create database crm")
    module_warehouse.client.command("create table crm.flag (is_up Bool) engine = Memory")
    create_world(folder / "world", events=HISTORY, days=30)
    module_warehouse.run("load", *folder.glob("world/day=*"))
    ann = Batch().visit("ann", "2025-01-03 10:00:00").add("device", "broken")
    module_warehouse.run("load", ann.write(folder))
    module_warehouse.first = module_warehouse.run("build").stderr
    yield module_warehouse
    del module_warehouse.environment["CLICKGATE_PROJECT"]


def build(warehouse, **options):
    """What it told, the rows that it read, and its statements."""
    read = "select value from system.events where event = 'SelectedRows'"
    before = warehouse.value(read)
    with Tripwire(warehouse.server) as wire:
        told = warehouse.run("build", **wire.environment | options).stderr
    return told, warehouse.value(read) - before, "\n".join(wire.statements)


def kinds_of_node(statements):
    return set(re.findall(r"/\* clickgate \S+ (\w+)\.clickgate", statements))


def checks_run(warehouse):
    query = f"select check_name from dq.check_results where run_id = {LAST_RUN}"
    return {name for (name,) in warehouse.rows(query)}


def test_a_build_gives_its_progress_and_a_summary_and_no_log(warehouse):
    assert "Building: 1 of " in warehouse.first and "START" not in warehouse.first
    assert f"New lines: browser {HISTORY + 1:,}, location" in warehouse.first
    assert "Release 1 is published." in warehouse.first
    assert len(warehouse.first.splitlines()) < 30


def test_with_nothing_new_only_the_clocks_checks_run(warehouse):
    told, rows, statements = build(warehouse)

    assert checks_run(warehouse) == VOLATILE and kinds_of_node(statements) == {"test"}
    assert rows < HISTORY
    assert "New lines: none." in told and warehouse.count("dq.release") == 2
    # A warning that was not checked again still stands.
    assert "Warning: rejected_lines" in told


def test_a_sign_in_claims_an_old_visit_and_recounts_no_day(warehouse, tmp_path):
    batch = Batch().device("ann", "user ann", user_custom_id="ann").add("device", "broken")
    warehouse.run("load", batch.write(tmp_path))

    told, rows, statements = build(warehouse)

    assert warehouse.count(
        f"dm.sessions where user_id = '{uid('user ann')}' and person_id != user_id"
    )
    assert "New lines: device 2. Rejected: 1." in told
    assert "Past days that changed: none." in told
    assert "people_work" in statements and "daily_kpi_work" not in statements
    assert kinds_of_node(statements) == {"model", "test"}
    # There are nine tables with a row for each event or line.
    assert rows < 9 * HISTORY


def test_a_late_event_names_the_day_that_it_changed(warehouse, tmp_path):
    before = warehouse.value("select pageviews from dm.daily_kpi where date = '2025-01-03'")
    warehouse.run("load", Batch().event("late", "ann", "2025-01-03 10:05:00").write(tmp_path))

    told, rows, _ = build(warehouse)

    assert f"changed: 1.\n  2025-01-03: pageviews from {before} to {before + 1}\n" in told
    assert rows < 9 * HISTORY


def test_a_check_on_a_table_from_elsewhere_always_runs(warehouse):
    warehouse.client.command("insert into crm.flag values (1)")

    red = warehouse.run("build", code=1)

    assert "RED flag_is_down" in red.stdout and checks_run(warehouse) == VOLATILE
