"""The promises to users: what a release stored opens whole, and their edits outlive `upgrade`."""

import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from clickgate.project.scaffold import ORIGINALS
from tests.support.lines import Batch, uid
from tests.support.warehouse import ROOT, Warehouse

# Add each release here.
FIRST, NEWEST = RELEASES = ["0349c93", "63b6b8c"]
ERASED = "eve@example.org"
KEPT = ("stg", "dq")
RECORDS = ["acceptances", "accepted_rows", "erasures", "release", "check_results", "restatements"]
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


def is_documented(old, layer, table):
    """The page for maintainers names the inner tables too."""
    pages = [old.release / "README.md", *old.release.glob("docs/*.md")]
    manual = "".join(page.read_text() for page in pages if page.stem != "architecture")
    return layer not in ("ods", "dds") or re.search(rf"`({layer}\.)?{table}`", manual)


def assert_nothing_is_lost(old):
    now = {(layer, table): own for layer, table, own in old.columns_now()}
    for layer, table, own in old.columns:
        if not is_documented(old, layer, table):
            continue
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
    commit, release, shop = request.param, folder / "release", folder / "shop"
    check_out(commit, release)
    released = {"PYTHONPATH": release / "src", "CLICKGATE_PROJECT": shop}
    warehouse = Warehouse(folder / "home")

    def run(*arguments, **options):
        return warehouse.run(*arguments, **released | options)

    try:
        assert str(release) in run("env", CLICKGATE_PROJECT="").stdout
        run("init", shop)
        (shop / "dbt_project/models/dm/entry_pages.sql").write_text(OWN_MART)
        for name, (before, after) in OWN_EDITS.items():
            text = (shop / name).read_text()
            assert before in text, name
            (shop / name).write_text(text.replace(before, after))
        warehouse.use_server(**released)
        land_long_ago(warehouse)
        streams = Batch().visit("kept", page="/confirmation").event("orphan", "lost")
        streams.visit("erased").device("erased", "user erased", user_custom_id=ERASED)
        order = {"event_type": "purchase", "properties": {"order_id": "hers", "revenue": 7}}
        streams.event("her order", "erased", **order)
        run("load", streams.write(folder))
        screen = {"type": "screen", "name": "Cart"}
        run("load", calls(folder, "early", screen), "--mapping", "segment")
        run("build", code=1)
        run("dq", "accept", "orphan_events", "--reason", "lost for good")
        config = shop / "dbt_project/dbt_project.yml"
        config.write_text(config.read_text().replace("retention_days: 0", "retention_days: 30"))
        run("erase", "--user", ERASED, "--yes")
        assert warehouse.count("stg.expired_days") == warehouse.count("dds.event_quarantine") == 1

        def columns_now():
            return warehouse.rows(COLUMNS, records=RECORDS)

        columns = columns_now()
        rows = stored_rows(warehouse, columns, is_history)
        assert totals(warehouse) == (3, 5, 2, 20)
        run("down")
        warehouse.environment["CLICKGATE_PROJECT"] = str(shop)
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


def test_an_old_project_is_refused_in_one_way_and_its_home_can_be_read(old):
    warehouse, before = old.warehouse, files_of(old.shop)
    commands = ["build", "build --target dev", "publish", "rollback", "erase --user x --yes", "env"]
    commands += ["dbt run", "dq run volume", "unload x --yes", "dashboard", "airflow"]

    (refusal,) = {
        warehouse.run(*words.split(), code=2).stderr.splitlines()[-1] for words in commands
    }

    assert refusal.count("`clickgate upgrade`") == 1 and str(old.shop) in refusal
    assert files_of(old.shop) == before
    assert warehouse.run("sql", "select sum(sessions) from dm.daily_kpi").stdout == "3\n"
    assert "Events in quarantine: 1" in warehouse.run("status").stdout
    assert ("published" in warehouse.run("releases").stdout) == (old.commit != FIRST)
    if old.commit == NEWEST:
        warehouse.use_server(CLICKGATE_PROJECT=ROOT)
        assert refusal in first_task_of_the_pipeline(old).stderr


def first_task_of_the_pipeline(old):
    server = old.warehouse.server
    login = {"login": server.user, "password": server.password, "port": server.port}
    own = {
        "AIRFLOW_HOME": str(old.folder / "airflow"),
        "AIRFLOW_CONN_CLICKHOUSE_DEFAULT": json.dumps(
            login | {"conn_type": "clickhouse", "host": server.host}
        ),
    }
    dag = f"runpy.run_path({str(old.shop / 'dags/etl_pipeline.py')!r})['dag']"
    script = f"import runpy; {dag}.get_task('precheck').python_callable()"
    return subprocess.run(
        [sys.executable, "-c", script],
        env=old.warehouse.environment | own,
        capture_output=True,
        text=True,
    )


def test_upgrade_keeps_the_users_changes_and_the_home(old, tmp_path):
    warehouse, shop = old.warehouse, old.shop
    later = calls(old.folder, "later")
    loaded = warehouse.run("load", later, "--mapping", "segment")
    more = Batch().visit("erased", page="/again").visit("more", page="/confirmation")
    more.event("erased again", "elsewhere").device("elsewhere", "new", user_custom_id=ERASED)
    more.location("more", "/confirmation", page_url=f"https://shop.example/?for={ERASED}")
    assert "7 kept out, 1 landed redacted" in warehouse.run("load", more.write(old.folder)).stdout

    told = warehouse.run("upgrade").stdout

    for name in OWN_EDITS:
        is_same = (old.release / name).read_bytes() == (ROOT / name).read_bytes()
        assert f"{name}: {'kept as you have it' if is_same else 'merged'}" in told
    assert "up to date" in warehouse.run("upgrade").stdout
    warehouse.run("init", tmp_path / "new")
    differing = {
        str(file.relative_to(tmp_path / "new"))
        for file, content in files_of(tmp_path / "new").items()
        if (shop / file.relative_to(tmp_path / "new")).read_bytes() != content
    }
    assert differing - {".gitignore"} == {*OWN_EDITS, "dbt_project/dbt_project.yml"}

    built = warehouse.run("build", "--no-publish")
    assert "conversions goes from 1 to 2" in built.stderr
    assert re.search("Typed in +conversions", warehouse.run("diff").stdout)
    warehouse.run("publish")
    warehouse.use_server()

    assert totals(warehouse) == (5, 8, 4, 40)
    # The first release erased orders too.
    hers = warehouse.rows("select revenue, person_id from dm.orders where order_id = 'hers'")
    assert hers == [(7, None)] * (old.commit != FIRST)
    assert ERASED not in str(warehouse.snapshot("stg"))
    expired = f"select site from dm.sessions where session_id = '{uid('expired')}'"
    assert warehouse.value(expired) == "shop.example"
    assert_edits_hold(warehouse)
    assert_nothing_is_lost(old)
    for output in (loaded, built):
        assert "`clickgate remap segment`" in output.stderr
    if old.commit == FIRST:
        assert_its_raw_lines_can_be_read_anew(old)


def assert_its_raw_lines_can_be_read_anew(old):
    warehouse, sessions = old.warehouse, totals(old.warehouse)[0]
    warehouse.run("load", Batch().geo("lost").write(old.folder))
    warehouse.run("remap", "segment")
    assert "remap" not in warehouse.run("build").stderr
    assert (totals(warehouse)[0], warehouse.count("dds.event_quarantine")) == (sessions + 1, 0)
    assert warehouse.value("select sum(views) from dm.top_pages_daily where page_url_path = 'Cart'")

    parser = old.shop / "dbt_project/models/ods/geo_line.sql"
    parser.write_text(parser.read_text().replace("as geo_timezone", "as renamed"))
    refused = warehouse.run("dbt", "run", "--select", "geo_line", code=1)
    assert "without its column geo_timezone" in refused.stdout


def test_a_clash_or_a_conflict_changes_nothing_until_it_is_resolved(tmp_path):
    check_out(FIRST, tmp_path / "release")
    shop, run = tmp_path / "shop", Warehouse(tmp_path / "home").run
    run("init", shop, PYTHONPATH=tmp_path / "release/src")
    test = shop / "dbt_project/tests/marts_agree.sql"
    test.write_text(test.read_text().replace("severity='warn'", "severity='ERROR'"))
    lock = shop / "dbt_project/macros/runs/lock.sql"
    lock.write_text(lock.read_text() + "{# mine #}")
    # At the new file's own path, in another folder, and as another kind of node.
    clashes = [
        "dbt_project/models/dm/orders.sql",
        "dbt_project/models/people.sql",
        "seeds/credits.csv",
    ]
    for name in clashes:
        (shop / name).write_text("select 1 as one")
    (broken := shop / "dbt_project/models/own.sql").write_text("select * from {{ ref('nowhere') }}")
    draft, before = test.with_suffix(".sql.merge"), files_of(shop)

    told = run("upgrade", shop, code=2).stderr
    assert re.findall(r"(?m)^  (.*)", told) == clashes and "Rename yours" in told
    assert files_of(shop) == before
    for name in clashes:
        (shop / name).unlink()
        del before[shop / name]
    assert "marts_agree.sql.merge" in run("upgrade", shop, code=2).stderr
    draft.write_text(test.read_text().replace("'ERROR'", "'error'"))
    assert "nowhere" in run("upgrade", shop, code=2).stderr
    assert before.items() <= files_of(shop).items() and not (shop / ORIGINALS).exists()

    broken.unlink()
    test.write_text(test.read_text() + "-- Added meanwhile.\n")
    assert "lock.sql: removed, WITH YOUR" in run("upgrade", shop).stdout
    assert "severity='error'" in test.read_text() and "meanwhile" in test.read_text()
    assert next(shop.glob("before-upgrade/*/**/lock.sql")).read_bytes() == before[lock]
    assert not draft.exists()


def test_a_project_of_a_later_release_is_neither_run_nor_taken_back(warehouse, tmp_path):
    warehouse.run("init", shop := tmp_path / "shop")
    config = shop / "dbt_project/dbt_project.yml"
    config.write_text(config.read_text().replace("project_format: ", "project_format: 1"))

    for command in ("build", "upgrade"):
        refusal = warehouse.run(command, code=2, CLICKGATE_PROJECT=shop).stderr
        assert "Install a newer Clickgate" in refusal


def test_a_home_of_format_1_4_opens_whole_while_its_engine_still_runs(own_engine, tmp_path):
    check_out(NEWEST, tmp_path / "release")
    warehouse, released = own_engine, {"PYTHONPATH": tmp_path / "release/src"}
    warehouse.run("load", Batch().visit("a").write(tmp_path), **released)
    warehouse.run(
        "sql", "create table own engine = MergeTree order by n as select 7 as n", **released
    )
    before = warehouse.use_server(**released)
    stored = warehouse.snapshot("default", "stg")
    del stored["stg.format_revision"], stored["stg.format_version"]

    now = warehouse.use_server()

    assert (before.user, now.user) == ("default", "clickgate")
    assert (now.port, now.password) == (before.port, before.password)
    assert stored["default.own"] == [b"7"]
    assert stored.items() <= warehouse.snapshot("default", "stg").items()
