import re
import shutil
from pathlib import Path

from tests.support.lines import Batch, uid
from tests.support.own_models import add_files
from tests.support.small_project import add_shipped, make_erasable, set_vars
from tests.support.tripwire import Tripwire
from tests.support.warehouse import LAYERS

TOTALS = "select (select count() from dm.sessions), (select sum(sessions) from dm.daily_kpi)"
RESTATED = "select toString(day), figure, toInt64(old), toInt64(new), cause from dq.restatements"


def words(output):
    return [line.split() for line in output.splitlines()]


def two_days():
    return Batch().visit("a", page="/about").visit("b").visit("c", "2025-01-02 10:00:00")


def test_a_goal_of_the_shipped_project_is_seen_published_and_rolled_back(
    warehouse, tmp_path, monkeypatch
):
    shop = tmp_path / "shop"
    warehouse.run("init", shop)
    monkeypatch.setitem(warehouse.environment, "CLICKGATE_PROJECT", str(shop))
    warehouse.run("load", two_days().write(tmp_path))
    warehouse.run("build")
    first = warehouse.snapshot("dm")
    assert "No earlier release" in warehouse.run("rollback", code=2).stderr

    (shop / "seeds/goals.csv").write_text("goal,match_on,pattern\nhome,page,/home\n")
    built = warehouse.run("build", "--no-publish").stderr
    assert "2025-01-01: conversions goes from 0 to 1." in built and "2025-01-02:" not in built
    assert warehouse.snapshot("dm") == first
    assert "The draft is not published" in warehouse.run("status").stdout
    shown = words(warehouse.run("diff").stdout)
    assert ["conversion_touches", "0", "2", "+2"] in shown and ["sessions", "3", "3"] in shown
    assert ["2025-01-02", "Direct", "conversions", "0", "1", "+1"] in shown

    warehouse.run("publish")
    assert warehouse.value("select sum(conversions) from dm.daily_kpi") == 2
    assert sorted(warehouse.rows(RESTATED)) == [
        (f"2025-01-0{day}", figure, 0, 1, "definition")
        for day in (1, 2)
        for figure in ("conversions", "conversions in Direct")
    ]

    warehouse.run("rollback")
    assert warehouse.snapshot("dm") == first
    assert [line[0:4:3] for line in words(warehouse.run("releases").stdout)[1:]] == [
        ["2", "kept"],
        ["1", "published"],
    ]

    warehouse.run("backup", tmp_path / "backup")
    warehouse.reset().run("restore", tmp_path / "backup")
    assert warehouse.snapshot("dm") == first


def test_a_rollback_holds_through_builds_and_a_restore(own_engine, small_project, tmp_path):
    warehouse = own_engine
    warehouse.run("load", two_days().write(tmp_path))
    warehouse.run("build")
    first = warehouse.snapshot("dm")
    add_files(small_project, {"seeds/goals.csv": "geo_country\nDE\n"})
    warehouse.run("build")
    assert warehouse.value("select sum(conversions) from dm.daily_kpi") == 3

    warehouse.run("rollback")
    warehouse.run("load", Batch().visit("late").write(tmp_path))
    assert "not published" in warehouse.run("build").stderr
    assert "publish nothing until" in warehouse.run("status", "--check", code=1).stdout
    assert warehouse.snapshot("dm") == first

    warehouse.run("backup", tmp_path / "backup")
    assert "not empty" in warehouse.run("backup", tmp_path / "backup", code=2).stderr
    assert "already holds data" in warehouse.run("restore", tmp_path / "backup", code=2).stderr
    draft, stored = warehouse.snapshot("dm_draft"), warehouse.snapshot("stg")
    warehouse.run("down")
    shutil.rmtree(warehouse.home)
    warehouse.use_server()
    assert "holds no backup" in warehouse.run("restore", small_project, code=2).stderr
    warehouse.run("restore", tmp_path / "backup")
    assert (warehouse.snapshot("dm"), warehouse.snapshot("stg")) == (first, stored)
    assert "holds the build lock" not in warehouse.run("build").stderr
    assert (warehouse.snapshot("dm"), warehouse.snapshot("dm_draft")) == (first, draft)

    warehouse.run("publish")
    assert warehouse.rows(TOTALS) == [(4, 4)]
    assert ("2025-01-01", "sessions", 2, 3, "data and definition") in warehouse.rows(RESTATED)
    warehouse.run("rollback")
    assert warehouse.snapshot("dm") == first


def test_a_backup_has_expired_lines_and_snapshots(warehouse, small_project, tmp_path):
    (small_project / "dbt_project/snapshots").mkdir()
    (small_project / "dbt_project/snapshots/past.sql").write_text(
        "{% snapshot past %}{{ config(schema='dds', unique_key='id', strategy='check', check_cols='all') }}"
        "select 1 as id, count() as events from {{ ref('event') }}{% endsnapshot %}"
    )
    for stream, (line,) in Batch().visit("old").lines.items():
        row = "select {line:String}, now64(6) - interval 40 day"
        warehouse.client.command(
            f"insert into stg.{stream}_raw (raw, landed_at) {row}", {"line": line}
        )
    warehouse.run("build", "--vars", "{stg_retention_days: 30}")
    warehouse.run("load", Batch().visit("new").write(tmp_path))
    warehouse.run("backup", tmp_path / "backup")

    warehouse.reset().run("restore", tmp_path / "backup")
    warehouse.run("build")

    assert (warehouse.count("stg.browser_raw"), warehouse.count("dm.sessions")) == (1, 2)
    assert warehouse.rows("select events from dds.past order by 1") == [(1,), (2,)]


def test_kept_releases_are_few_and_erasure_reaches_them(warehouse, small_project, tmp_path):
    add_shipped(make_erasable(small_project), "large_restatements")
    set_vars(small_project, gates=["large_restatements"], releases_kept=2)
    # A total that has no id, and yet names her.
    by_type = "select event_type, count() as events from {{ ref('event') }} group by event_type"
    add_files(small_project, {"models/dm/by_type.sql": by_type})
    extra = small_project / "dbt_project/models/dm/extra.sql"
    batch = two_days().device("a", "user a", user_custom_id="ann@example.org")
    batch.browser("a", "a", event_type="wrote to ann@example.org")
    warehouse.run("load", batch.write(tmp_path))
    warehouse.run("build")

    warehouse.run("load", Batch().visit("late").write(tmp_path))
    assert "sessions goes from 2 to 3" in warehouse.run("build", code=1).stdout
    warehouse.run("dq", "accept", "large_restatements", "--reason", "a late file")
    extra.write_text("select count() as n from {{ ref('sessions') }}")
    warehouse.run("build")
    assert ("2025-01-01", "sessions", 2, 3, "data") in warehouse.rows(RESTATED)
    paths = "select path from system.parts where active and table like 'sessions%' and database = 'dm_releases'"
    if not warehouse.environment.get("CLICKHOUSE_HOST"):
        files = [Path(path, "data.bin") for (path,) in warehouse.rows(paths)]
        assert any(file.stat().st_nlink > 1 for file in files)

    set_vars(small_project, gates=[])
    extra.unlink()
    warehouse.run("erase", "--user", "ann@example.org", "--yes")
    assert "dm.extra" not in warehouse.tables("dm")
    assert "can go to 3 or 2." in warehouse.run("rollback", "--to", 1, code=2).stderr
    warehouse.run("rollback", "--to", 2)

    everything = b"".join(row for rows in warehouse.snapshot(*LAYERS).values() for row in rows)
    assert not re.search(f"{uid('a')}|{uid('user a')}|ann@example".encode(), everything)
    assert (warehouse.count("dm.sessions"), warehouse.count("dm.extra")) == (3, 1)


def test_no_kill_leaves_the_marts_mixed(own_engine, small_project, tmp_path):
    warehouse = own_engine
    warehouse.run("load", Batch().visit("a").write(tmp_path))
    warehouse.run("build")
    warehouse.run("load", Batch().visit("b").write(tmp_path))
    warehouse.run("build", "--no-publish")

    with Tripwire(warehouse.server) as wire:
        for statement, sessions in {
            r"scratch_\S+_sessions_\S+ attach partition": 1,
            r"insert into \S+publications": 1,
            r"exchange tables": 2,
        }.items():
            process = warehouse.fork("publish", **wire.environment)
            wire.arm(statement, process.kill)
            process.communicate()
            warehouse.give_up_runs()
            assert wire.tripped.is_set() and warehouse.rows(TOTALS) == [(sessions, sessions)]
    warehouse.run("up")
    assert warehouse.count("dq.restatements where figure = 'sessions'") == 1

    def half_of_it(body):
        """What an engine that dies within the statement has done."""
        if b"exchange tables" not in body:
            return body
        return body[: body.index(b",", body.index(b"`dm`.`daily_kpi`"))]

    with Tripwire(warehouse.server, half_of_it) as wire:
        wire.arm("exchange tables", warehouse.kill_engine)
        warehouse.run("rollback", code=3, **wire.environment)
    read = warehouse.run("sql", TOTALS)
    assert "partly published" in read.stderr and read.stdout.split() == ["1", "1"]
