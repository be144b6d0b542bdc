import pytest

from tests.support import small_project as small
from tests.support.lines import INSERT_ORPHAN, ORPHAN_CLICK, Batch, uid

ORPHANS = "select check_value from dm.dq_summary where check_name = 'orphan_events'"


@pytest.mark.any_server
def test_no_partial_run_gets_around_a_gate(warehouse, small_project, tmp_path):
    warehouse.run("load", Batch().visit("a").event("lost", "late click").write(tmp_path))
    warehouse.run("build", "--full-refresh", code=1)
    warehouse.run("load", Batch().geo("late click").write(tmp_path))
    assert "Nothing is published" in warehouse.run("dbt", "run").stdout
    assert warehouse.tables("dm") == []

    warehouse.run("build")
    before = warehouse.snapshot("dm")
    warehouse.run("sql", small.INSERT_ORPHAN)
    warehouse.run("load", Batch().visit("b").write(tmp_path))
    warehouse.run("build", code=1)
    assert "orphan_events is red" in warehouse.run("dbt", "run", "-s", "release+").stdout
    assert (warehouse.count("dm_draft.sessions"), warehouse.snapshot("dm")) == (4, before)

    # The gates turn green, while a table after them still has the orphan.
    warehouse.run("dbt", "build", "-s", "event", "--full-refresh")
    assert "Nothing is published" in warehouse.run("dbt", "build", "-s", "daily_kpi+").stdout
    assert warehouse.snapshot("dm") == before

    warehouse.run("build")
    assert warehouse.rows("select * from dm.totals") == [(3, 3)]


@pytest.mark.any_server
def test_an_orphan_holds_every_mart_until_its_click_comes_or_a_full_refresh(warehouse, tmp_path):
    warehouse.run("load", Batch().visit("a").event("lost", "late click").write(tmp_path))
    assert uid("late click") in warehouse.run("build", code=1).stdout
    assert warehouse.tables("dm") == []

    # A row inserted by hand that passes the gate reaches the marts.
    passing = INSERT_ORPHAN.replace(ORPHAN_CLICK, uid("a")).replace("'aaaaaaaa-", "'bbbbbbbb-")
    warehouse.run("sql", passing)
    warehouse.run("load", Batch().geo("late click").write(tmp_path))
    warehouse.run("build")
    found = f"select toString(user_id) from dm.events where event_id = '{uid('lost')}'"
    assert warehouse.value(found) == uid("late click")
    assert warehouse.value("select sessions from dm.users order by sessions desc") == 2

    before = warehouse.snapshot("dm")
    warehouse.run("sql", INSERT_ORPHAN)
    warehouse.run("load", Batch().visit("b").write(tmp_path))
    red = warehouse.run("build", code=1)
    assert "RED orphan_events: 1 failing row;" in red.stdout and ORPHAN_CLICK in red.stdout
    assert "Nothing is published: orphan_events is red.\n" in red.stderr
    assert (warehouse.snapshot("dm"), warehouse.count("dm_draft.events")) == (before, 3)

    warehouse.run("build", "--full-refresh")
    assert warehouse.count("dm.events") == 3 and warehouse.value(ORPHANS) == 0
    assert warehouse.count(f"dm.events where event_id = '{uid('b')}'") == 1

    # And the other gates can fail too.
    warehouse.client.command("insert into dds.click select * from dds.click limit 1")
    warehouse.client.command("delete from ods.geo_by_click where 1")
    warehouse.client.command(f"delete from dds.event where click_id = '{uid('a')}'")
    warehouse.run("dbt", "test", "--select", "tag:integrity", code=1)
    red = warehouse.rows("select distinct check_name from dq.check_results where status = 'fail'")
    assert {"unique_click", "lines_add_up_geo", "events_add_up"} <= {name for (name,) in red}
