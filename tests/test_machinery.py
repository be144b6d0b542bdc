"""Change logs, keys and kept releases, on the small project."""

import json

import pytest

from tests.support.lines import Batch, uid
from tests.support.own_models import add_files
from tests.support.small_project import assert_small_marts_are_right, set_vars
from tests.support.tripwire import Tripwire

pytestmark = pytest.mark.usefixtures("small_project")

RUNNING = """{{ config(meta={'rebuild_by': 'date', 'is_separable': true}) }}
select date, sum(sessions) over (order by date) as n from {{ scoped(ref('daily_kpi'), 'date') }}"""


def visit_on(warehouse, folder, *days):
    batch = Batch()
    for day in days:
        batch.visit(day, f"2025-01-{day:02} 10:00:00")
    warehouse.run("load", written := batch.write(folder))
    return written


def state_of(warehouse, name):
    query = "select state from meta.node_results final where name = {name:String}"
    return json.loads(warehouse.value(query, name=name))


@pytest.mark.parametrize("slice_rows", [1, 1000])
def test_a_wrong_vouch_gives_the_whole_result_from_the_first_key_on(
    warehouse, small_project, tmp_path, slice_rows
):
    add_files(small_project, {"models/dm/running.sql": RUNNING})
    set_vars(small_project, slice_rows=slice_rows)
    total = 0
    for days in ([2], [3], [4, 5, 6], [1]):
        visit_on(warehouse, tmp_path, *days)
        warehouse.run("build")
        total += len(days)
        assert warehouse.rows("select n from dm.running order by date") == [
            (n + 1,) for n in range(total)
        ]
    assert state_of(warehouse, "running")["stands_alone"] is False
    assert state_of(warehouse, "daily_kpi")["stands_alone"] is True


def test_a_table_gets_its_index_as_it_grows_and_outlives_the_loss_of_it(
    warehouse, small_project, tmp_path
):
    set_vars(small_project, small_table_rows=3)
    folders = [visit_on(warehouse, tmp_path, 1)]
    warehouse.run("build")
    assert "meta.index_sessions" not in warehouse.tables("meta")

    folders.append(visit_on(warehouse, tmp_path, 2, 3, 4))
    assert "rebuilt" not in warehouse.run("build", "--verbose").stderr
    warehouse.client.command("drop table meta.index_sessions")
    folders.append(Batch().event("late", 2, "2025-01-02 11:00:00").write(tmp_path))
    warehouse.run("load", folders[-1])
    warehouse.run("build")

    assert_small_marts_are_right(warehouse, folders)


@pytest.mark.any_server
def test_a_write_by_hand_during_a_build_is_never_published(warehouse, tmp_path):
    folders = [visit_on(warehouse, tmp_path, 1, 2, 3, 4, 5)]
    warehouse.run("build")
    folders.append(Batch().event("late", 2, "2025-01-02 11:00:00").write(tmp_path))
    warehouse.run("load", folders[-1])
    before = warehouse.snapshot("dm")

    with Tripwire(warehouse.server) as wire:
        stray = f"insert into dm_draft.sessions (session_id) values ('{uid('stray')}')"
        wire.arm(r"insert into \S+changes_event", lambda: warehouse.client.command(stray))
        told = warehouse.run("dbt", "build", **wire.environment).stdout

    assert "sessions was changed by hand" in told and warehouse.snapshot("dm") == before
    warehouse.run("build")
    assert_small_marts_are_right(warehouse, folders)


def test_a_log_keeps_its_last_hundred_versions(warehouse, tmp_path):
    folders = [visit_on(warehouse, tmp_path, 1)]
    warehouse.run("build")
    folders.append(visit_on(warehouse, tmp_path, 2))
    warehouse.run("build")
    state = state_of(warehouse, "event")
    older = [f"{number:08}:1:1" for number in range(118)]
    warehouse.client.command(
        "insert into meta.node_results select * replace ({state:String} as state, now64(6) as written_at) "
        "from meta.node_results final where name = 'event'",
        {"state": json.dumps(state | {"history": older + state["history"]})},
    )
    warehouse.client.command(
        "insert into meta.changes_event (_version) values ('00000020'), ('00000021'), ('given up')"
    )

    folders.append(visit_on(warehouse, tmp_path, 3))
    assert "rebuilt" not in warehouse.run("build", "--verbose").stderr

    history = state_of(warehouse, "event")["history"]
    logged = {version for (version,) in warehouse.rows("select _version from meta.changes_event")}
    assert len(history) == 100 and logged == {"00000021", history[-2][:8], history[-1][:8]}
    assert_small_marts_are_right(warehouse, folders)


def test_rollback_reaches_yesterday_and_the_time_before_an_edit(warehouse, small_project, tmp_path):
    set_vars(small_project, releases_kept=1)
    shown = {}

    def release(number):
        visit_on(warehouse, tmp_path, number)
        warehouse.run("build")
        shown[number] = warehouse.snapshot("dm")

    release(1)
    release(2)
    warehouse.client.command(
        "alter table dq.publications update published_at = published_at - interval 1 day where 1"
    )
    release(3)
    add_files(small_project, {"seeds/goals.csv": "geo_country\nIS\n"})
    release(4)
    release(5)

    listed = warehouse.run("releases").stdout.splitlines()[1:]
    assert [line.split()[0] for line in listed] == ["5", "3", "2"]
    for number in (2, 3):
        warehouse.run("rollback", "--to", number)
        assert warehouse.snapshot("dm") == shown[number]


def test_dbts_configs_of_a_test_hold(warehouse, small_project, tmp_path):
    configs = {
        "limited": "limit=2",
        "as_view": "store_failures_as='view'",
        "not_stored": "store_failures_as='ephemeral'",
        "summed": "fail_calc='sum(events) * 10'",
        "tolerant": "warn_if='> 3'",
    }
    sql = "{{{{ config(severity='warn', {}) }}}} select events from {{{{ ref('sessions') }}}}"
    add_files(small_project, {f"tests/{n}.sql": sql.format(c) for n, c in configs.items()})
    visit_on(warehouse, tmp_path, 1, 2, 3)
    warehouse.run("build")

    found = warehouse.rows("select check_name, status, failing_rows from dq.check_results")
    assert set(found) >= {
        *(("limited", "warn", 2), ("as_view", "warn", 3), ("not_stored", "warn", 3)),
        *(("summed", "warn", 30), ("tolerant", "pass", 0)),
    }
    engines = dict(warehouse.rows("select name, engine from system.tables where database = 'dq'"))
    assert engines["as_view"] == "View" and "not_stored" not in engines
    assert (warehouse.count("dq.limited"), warehouse.count("dq.tolerant")) == (2, 3)


def test_a_project_of_another_format_is_refused_by_plain_dbt(warehouse, small_project):
    told = warehouse.run("dbt", "build", "--vars", "{project_format: 1}", code=2).stdout

    assert "`clickgate upgrade`" in told and warehouse.tables("ods") == []
