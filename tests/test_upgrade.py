"""The promises to users: what a release stored still opens, and what was written for it still runs."""

import json
import os
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from clickgate.project.scaffold import ORIGINALS
from tests.support.lines import Batch, uid
from tests.support.warehouse import ROOT, Warehouse

# Add each release here.
RELEASES = ["0349c93"]
KEPT = ("stg", "dq")
RECORDS = ["acceptances", "accepted_rows", "erasures", "release", "check_results"]
OWN_MART = """{{ config(meta={'rebuild_by': 'date'}) }}
select date, entry_page, count() as sessions
from {{ scoped(ref('sessions'), 'date') }} group by date, entry_page"""
OWN_EDITS = {
    "seeds/channel_rules.csv": ("10,Direct,", "10,Typed in,"),
    "dbt_project/models/dm/daily_kpi.sql": ("as revenue\n", "as revenue,\n    42 as own_figure\n"),
    "dbt_project/models/dm/users.sql": ("{{ config(", "-- Ours.\n{{ config("),
    "dbt_project/models/dm/sessions.sql": ("{{ config(", "-- Ours.\n{{ config("),
}
COLUMNS = """select database, table, groupArray((name, type)) from (
    select * from system.columns where database in ('stg', 'ods', 'dds', 'dm', 'seeds')
        or (database = 'dq' and table in {records:Array(String)})
    order by position
) group by all"""


def calls(folder, visitor, *more):
    call = {"anonymousId": visitor, "timestamp": "2025-01-02T10:00:00Z"}
    page = {"type": "page", "context": {"page": {"url": "https://shop.example/home"}}}
    order = {"type": "track", "event": "Order Completed", "properties": {"total": 20}}
    file = folder / f"{visitor}.jsonl"
    file.write_text("".join(f"{json.dumps(call | own)}\n" for own in (page, order, *more)))
    return file


def land_long_ago(warehouse):
    batch = Batch().browser("expired", "expired").device("expired", "user expired").geo("expired")
    batch.location("expired", "/home", page_url="https://shop.example/home").add("geo", "broken")
    for stream, lines in batch.lines.items():
        warehouse.client.command(
            f"insert into stg.{stream}_raw (raw, landed_at) "
            "select arrayJoin({lines:Array(String)}), now64(6) - interval 40 day",
            {"lines": lines},
        )


def stored_rows(warehouse, columns, tables):
    """Only the columns that the release had."""
    return {
        (layer, table): set(
            warehouse.client.raw_query(
                f"select {', '.join(name for name, _ in own)} from {layer}.{table}"
            ).splitlines()
        )
        for layer, table, own in columns
        if tables(layer, table)
    }


def assert_nothing_is_lost(old):
    now = {(layer, table): own for layer, table, own in old.columns_now()}
    for layer, table, own in old.columns:
        assert [column for column in now[layer, table] if column in own] == own, (layer, table)
        # A program that reads a mart by position must not notice either.
        assert layer != "dm" or now[layer, table][: len(own)] == own, table
    rows = stored_rows(old.warehouse, old.columns, is_history)
    for table, before in old.rows.items():
        assert before <= rows[table], table


def is_history(layer, table):
    return layer in KEPT or table.endswith(("_line", "_errors")) or table == "event_quarantine"


def check_out(commit, folder):
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True)
    if archive.returncode and not os.environ.get("CI"):
        pytest.skip(f"The commit {commit} is not in this checkout's history.")
    folder.mkdir()
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


@pytest.fixture(scope="module", params=RELEASES)
def old(request, tmp_path_factory):
    """A home and a project as that release left them. The tests take them further, in order."""
    folder = tmp_path_factory.mktemp("upgrade")
    check_out(request.param, folder / "release")
    shop = folder / "shop"
    released = {"PYTHONPATH": folder / "release" / "src", "CLICKGATE_PROJECT": shop}
    warehouse = Warehouse(folder / "home")

    def run(*arguments, **options):
        return warehouse.run(*arguments, **released | options)

    try:
        assert str(folder / "release") in run("env", CLICKGATE_PROJECT="").stdout
        run("init", shop)
        (shop / "dbt_project/models/dm/entry_pages.sql").write_text(OWN_MART)
        for name, (before, after) in OWN_EDITS.items():
            text = (shop / name).read_text()
            assert before in text, name
            (shop / name).write_text(text.replace(before, after))
        warehouse.use_server(**released)
        land_long_ago(warehouse)
        streams = (
            Batch().visit("kept", page="/confirmation").visit("erased").event("orphan", "lost")
        )
        run("load", streams.write(folder))
        screen = {"type": "screen", "name": "Cart"}
        run("load", calls(folder, "early", screen), "--mapping", "segment")
        run("build", code=1)
        run("dq", "accept", "orphan_events", "--reason", "lost for good")
        config = shop / "dbt_project/dbt_project.yml"
        config.write_text(config.read_text().replace("retention_days: 0", "retention_days: 30"))
        run("erase", "--user", uid("user erased"), "--yes")
        assert warehouse.count("stg.expired_days") == warehouse.count("dds.event_quarantine") == 1

        def columns_now():
            return warehouse.rows(COLUMNS, records=RECORDS)

        columns = columns_now()
        rows = stored_rows(warehouse, columns, is_history)
        run("down")
        warehouse.use_server()
        yield SimpleNamespace(**locals())
    finally:
        warehouse.run("down")


def totals(warehouse):
    query = "select sum(sessions), sum(events), sum(conversions), sum(revenue) from dm.daily_kpi"
    return warehouse.rows(query)[0]


def assert_edits_hold(warehouse):
    assert warehouse.rows("select distinct own_figure from dm.daily_kpi") == [(42,)]
    assert warehouse.rows("select distinct channel from dm.sessions") == [("Typed in",)]
    assert warehouse.value("select sum(sessions) from dm.entry_pages") == totals(warehouse)[0]


def files_of(project):
    return {file: file.read_bytes() for file in project.rglob("*") if file.is_file()}


def test_the_old_project_goes_on_under_todays_command(old):
    warehouse, own = old.warehouse, {"CLICKGATE_PROJECT": old.shop}
    assert totals(warehouse) == (3, 5, 2, 20)
    later = calls(old.folder, "later")

    dry_run = warehouse.run("load", later, "--mapping", "segment", "--dry-run", **own)
    assert "browser: 2 lines of the sample would be accepted" in dry_run.stdout
    loaded = warehouse.run("load", later, "--mapping", "segment", **own)
    assert "`clickgate remap segment`" in loaded.stderr
    warehouse.run("load", Batch().visit("erased", page="/again").write(old.folder), **own)
    warehouse.run("build", **own)

    assert totals(warehouse) == (4, 7, 3, 40)
    assert_edits_hold(warehouse)
    assert "clickgate upgrade" in warehouse.run("build", "--no-publish", code=2, **own).stderr
    assert_nothing_is_lost(old)


def test_the_old_dag_files_and_module_names_still_load(old):
    modules = [
        ".".join(file.relative_to(old.folder / "release/src").with_suffix("").parts)
        for file in (old.folder / "release/src").rglob("[a-z]*.py")
    ]
    names = [f"import {name}" for name in modules if not re.search(r"plugins|engine\.", name)]
    dags = [f"runpy.run_path({str(file)!r})" for file in old.shop.glob("dags/*.py")]
    own = {"CLICKGATE_PROJECT": str(old.shop), "AIRFLOW_HOME": str(old.folder / "airflow")}

    assert len(names) > 50 and len(dags) == 6
    script = "\n".join(["import runpy", *names, *dags])
    subprocess.run([sys.executable, "-c", script], env=old.warehouse.environment | own, check=True)


def test_a_conflict_changes_nothing_until_it_is_resolved(old, tmp_path):
    shop = shutil.copytree(old.shop, tmp_path / "shop", symlinks=True)
    test = shop / "dbt_project/tests/marts_agree.sql"
    test.write_text(test.read_text().replace("severity='warn'", "severity='ERROR'"))
    lock = shop / "dbt_project/macros/runs/lock.sql"
    lock.write_text(lock.read_text() + "{# mine #}")
    (clash := shop / "dbt_project/models/dm/user_agent.sql").write_text("select 1 as one")
    draft, before = test.with_suffix(".sql.merge"), files_of(shop)

    assert "marts_agree.sql.merge" in old.warehouse.run("upgrade", shop, code=2).stderr
    draft.write_text(test.read_text().replace("'ERROR'", "'error'"))
    assert "user_agent" in old.warehouse.run("upgrade", shop, code=2).stderr
    assert before.items() <= files_of(shop).items() and not (shop / ORIGINALS).exists()

    clash.unlink()
    test.write_text(test.read_text() + "-- Added meanwhile.\n")
    assert "lock.sql: removed, WITH YOUR" in old.warehouse.run("upgrade", shop).stdout
    assert "severity='error'" in test.read_text() and "meanwhile" in test.read_text()
    assert next(shop.glob("before-upgrade/*/**/lock.sql")).read_bytes() == before[lock]
    assert not draft.exists()


def test_upgrade_keeps_the_users_changes_and_the_home(old, tmp_path):
    warehouse, project_copy = old.warehouse, old.shop
    own = {"CLICKGATE_PROJECT": project_copy}
    told = warehouse.run("upgrade", **own).stdout
    assert "sessions.sql: merged" in told and "users.sql: kept as you have it" in told
    assert "up to date" in warehouse.run("upgrade", **own).stdout
    warehouse.run("init", tmp_path / "new")
    differing = {
        str(file.relative_to(tmp_path / "new"))
        for file, content in files_of(tmp_path / "new").items()
        if (project_copy / file.relative_to(tmp_path / "new")).read_bytes() != content
    }
    assert differing == {*OWN_EDITS, "dbt_project/dbt_project.yml", ".gitignore"}
    before = totals(warehouse)

    goals = project_copy / "seeds/goals.csv"
    goals.write_text(goals.read_text() + "home,page,/home\n")
    assert "conversions goes from 1 to" in warehouse.run("build", "--no-publish", **own).stderr
    assert "Typed in  conversions" in warehouse.run("diff", **own).stdout
    goals.write_text(goals.read_text().removesuffix("home,page,/home\n"))
    assert "`clickgate remap segment`" in warehouse.run("build", **own).stderr

    assert totals(warehouse) == before
    expired = f"select site from dm.sessions where session_id = '{uid('expired')}'"
    assert warehouse.value(expired) == "shop.example"
    assert_edits_hold(warehouse)
    assert_nothing_is_lost(old)

    warehouse.run("load", Batch().geo("lost").write(old.folder), **own)
    warehouse.run("remap", "segment", **own)
    assert "remap" not in warehouse.run("build", **own).stderr
    assert (totals(warehouse)[0], warehouse.count("dds.event_quarantine")) == (before[0] + 1, 0)
    assert warehouse.value("select sum(views) from dm.top_pages_daily where page_url_path = 'Cart'")

    parser = project_copy / "dbt_project/models/ods/geo_line.sql"
    parser.write_text(parser.read_text().replace("as geo_timezone", "as renamed"))
    refused = warehouse.run("dbt", "run", "--select", "geo_line", code=1, **own)
    assert "without its column geo_timezone" in refused.stdout


def test_a_home_of_format_1_4_opens_whole_while_its_engine_still_runs(own_engine, tmp_path):
    check_out("63b6b8c", tmp_path / "release")
    warehouse, released = own_engine, {"PYTHONPATH": tmp_path / "release/src"}
    warehouse.run("load", Batch().visit("a").write(tmp_path), **released)
    warehouse.run(
        "sql", "create table own engine = MergeTree order by n as select 7 as n", **released
    )
    before = warehouse.use_server(**released)
    stored = warehouse.snapshot("default", "stg")

    now = warehouse.use_server()

    assert (before.user, now.user) == ("default", "clickgate")
    assert (now.port, now.password) == (before.port, before.password)
    assert stored["default.own"] == [b"7"] and warehouse.snapshot("default", "stg") == stored
