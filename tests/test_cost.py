"""What a build reads and leaves out, and what it tells. One history, which the tests take further in order."""

import re

import pytest

from clickgate.common.settings import STREAMS
from clickgate.generate import continue_world, create_world
from clickgate.mapping.kinds import KINDS
from tests.support.lines import Batch, uid
from tests.support.small_project import set_vars
from tests.support.tripwire import Tripwire

HISTORY = 150_000
MOST_STATEMENTS = 630
LAST_RUN = "(select argMax(run_id, checked_at) from dq.check_results)"
VERSIONS = "select name, version from meta.node_results final"
VOLATILE = {"flag_is_down", *(f"freshness_{stream}" for stream in STREAMS)}


def load_days(warehouse, day):
    world = warehouse.folder / "world"
    warehouse.run("load", *world.glob(f"day={day}*"))
    for kind in KINDS:
        if files := sorted(world.glob(f"{kind}/{day}*.csv")):
            warehouse.run("load", *files, "--as", kind)


@pytest.fixture(scope="module")
def warehouse(module_warehouse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cost")
    module_warehouse.run("init", folder / "shop")
    module_warehouse.environment["CLICKGATE_PROJECT"] = str(folder / "shop")
    (folder / "shop/dbt_project/tests/flag_is_down.sql").write_text("select * from crm.flag")
    module_warehouse.client.command("create database crm")
    module_warehouse.client.command("create table crm.flag (is_up Bool) engine = Memory")
    create_world(folder / "world", events=HISTORY, days=30)
    set_vars(folder / "shop", reporting_currency="EUR")
    module_warehouse.folder = folder
    load_days(module_warehouse, "")
    ann = Batch().visit("ann", "2025-01-03 10:00:00").add("device", "broken")
    module_warehouse.run("load", ann.write(folder))
    module_warehouse.first = module_warehouse.run("build").stderr
    yield module_warehouse
    del module_warehouse.environment["CLICKGATE_PROJECT"]


def build(warehouse, *options):
    """What it told, the rows that it read, and its statements."""
    read = "select value from system.events where event = 'SelectedRows'"
    before = warehouse.value(read)
    with Tripwire(warehouse.server) as wire:
        told = warehouse.run("build", *options, **wire.environment).stderr
    return told, warehouse.value(read) - before, wire.statements


def models_run(statements):
    """Those that had work to do."""
    return set(re.findall(r"/\* clickgate \S+ model\.clickgate\.(\w+)", "\n".join(statements)))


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

    assert checks_run(warehouse) == VOLATILE and not models_run(statements)
    assert rows < HISTORY
    assert "New lines: none." in told and warehouse.count("dq.release") == 2
    # A warning that was not checked again still stands.
    assert "Warning: rejected_lines" in told


def test_a_sign_in_claims_an_old_visit_and_recounts_no_day(warehouse, tmp_path):
    batch = Batch().device("ann", "user ann", user_custom_id="ann").add("device", "broken")
    warehouse.run("load", batch.write(tmp_path))
    versions = dict(warehouse.rows(VERSIONS))

    told, rows, statements = build(warehouse)

    assert warehouse.count(
        f"dm.sessions where user_id = '{uid('user ann')}' and person_id != user_id"
    )
    assert "New lines: device 2. Rejected: 1." in told
    assert "Past days that changed: none." in told
    changed = dict(warehouse.rows(VERSIONS)).items() - versions.items()
    assert {"people", "daily_kpi"} & dict(changed).keys() == {"people"}
    assert not [text for text in statements if " seed.clickgate." in text]
    # There are nine tables with a row for each event or line.
    assert rows < 9 * HISTORY


def test_a_late_event_names_the_day_that_it_changed(warehouse, tmp_path):
    before = warehouse.value("select pageviews from dm.daily_kpi where date = '2025-01-03'")
    warehouse.run("load", Batch().event("late", "ann", "2025-01-03 10:05:00").write(tmp_path))

    told, rows, _ = build(warehouse)

    assert f"changed: 1.\n  2025-01-03: pageviews from {before} to {before + 1}\n" in told
    assert rows < 9 * HISTORY


def test_a_new_day_with_its_orders_takes_few_statements(warehouse):
    day = continue_world(warehouse.folder / "world", 10_000)
    load_days(warehouse, day.name.removeprefix("day="))

    told, _, statements = build(warehouse)

    assert "browser 10,000" in told and {"orders", "ad_spend"} <= models_run(statements)
    assert len(statements) <= MOST_STATEMENTS


def edit(warehouse, mart, old, new):
    file = warehouse.folder / f"shop/dbt_project/models/dm/{mart}.sql"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_an_edit_runs_only_what_it_affects(warehouse):
    edit(warehouse, "page_transitions", "count() as", "-1 as own, count() as")

    _, _, statements = build(warehouse)

    assert models_run(statements) == {"page_transitions"} and checks_run(warehouse) == VOLATILE
    assert warehouse.value("select any(own) from dm.page_transitions") == -1


def test_a_selection_is_published_once_the_rest_is_up_to_date(warehouse):
    edit(warehouse, "page_transitions", "-1 as own", "-2 as own")
    edit(warehouse, "funnel", "    steps.step,", "    steps.step, -3 as own,")

    told, _, statements = build(warehouse, "--select", "page_transitions")
    assert models_run(statements) == {"page_transitions"} and "funnel has not run" in told
    assert warehouse.value("select any(own) from dm.page_transitions") == -1

    build(warehouse, "-s", "funnel+")
    assert warehouse.value("select any(own) from dm.page_transitions") == -2
    assert "matches no" in warehouse.run("build", "-s", "nothing", code=2).stderr


def test_a_window_across_keys_in_a_shipped_model_gives_the_whole_result(warehouse, tmp_path):
    """`people` vouches for its join, and `daily_kpi` has none."""
    rank = "row_number() over (order by first_seen_at, visitors.person_id) as nth"
    edit(warehouse, "people", "    visitors.*,", f"    visitors.*, {rank},")
    edit(warehouse, "daily_kpi", "count() as", "sum(count()) over (order by date) as n, count() as")
    warehouse.run("build")
    warehouse.run("load", Batch().visit("early", "2025-01-01 00:00:01").write(tmp_path))
    warehouse.run("build")

    people = "select nth = row_number() over (order by first_seen_at, person_id) from dm.people"
    days = "select n = sum(sessions) over (order by date) from dm.daily_kpi"
    assert set(warehouse.rows(people)) == set(warehouse.rows(days)) == {(True,)}


def test_a_check_on_a_table_from_elsewhere_always_runs(warehouse):
    warehouse.client.command("insert into crm.flag values (1)")

    red = warehouse.run("build", code=1)

    assert "RED flag_is_down" in red.stdout and checks_run(warehouse) == VOLATILE
