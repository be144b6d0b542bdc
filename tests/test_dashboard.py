"""One real Superset in Chromium, on a warehouse that it reaches by CLICKHOUSE_HOST, in this order.

It runs when CLICKGATE_SUPERSET_ENV names a folder to install Superset in.
"""

import codecs
import csv
import io
import json
import os
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta

import pytest

from clickgate.generate import create_world
from clickgate.project.upgrade import FIRST_ORIGINALS
from tests.support import dashboard_figures as figures
from tests.support.browser import needs_browser
from tests.support.lines import INSERT_ORPHAN
from tests.support.superset import NOTICE, TABS, first_password, open_dashboard, running_dashboard
from tests.support.warehouse import ROOT, Warehouse

SUPERSET_ENV = os.environ.get("CLICKGATE_SUPERSET_ENV")
pytestmark = [
    needs_browser,
    pytest.mark.skipif(
        not SUPERSET_ENV, reason="Superset is left out: CLICKGATE_SUPERSET_ENV is not set"
    ),
]

GOAL = "the shopper's \\ :cart, 100%"
CAMPAIGNS = ["<b>été</b>", "=1+1", *(f"soldes d'été {number}" for number in range(120))]
OWN_PASSWORD = "an0ther-Password"
OWN_CHARTS = {"Long visits", "Long visits, placed"}
ALL_DAYS = figures.Filters(date(2025, 1, 1), date(2026, 1, 1))
BUILD = ("build", "--vars", "{reporting_currency: EUR}")


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    owner = Warehouse(tmp_path_factory.mktemp("engine"), CLICKGATE_DB_PREFIX="shop_")
    yield owner
    owner.run("down")


@pytest.fixture(scope="module")
def shop(engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dashboard")
    shop = Warehouse(folder / "home", **engine.server.as_environment())
    shop.project, world = folder / "project", folder / "world"
    shop.run("init", shop.project)
    shop.environment |= {
        "CLICKHOUSE_READER_PASSWORD": engine.exports("--reader")["CLICKHOUSE_PASSWORD"],
        "CLICKGATE_DB_PREFIX": "shop_",
        "CLICKGATE_SUPERSET_ENV": SUPERSET_ENV,
        "CLICKGATE_PROJECT": str(shop.project),
    }
    with (shop.project / "seeds/goals.csv").open("w") as goals:
        goals.write("goal,match_on,pattern,is_conversion\npurchase,event_type,purchase,\n")
        csv.writer(goals, lineterminator="\n").writerow([GOAL, "page", "/cart", "false"])
    (shop.project / "dbt_project/tests/own_gate.sql").write_text("select 1 where false")

    create_world(world, events=60_000, days=42, is_dirty=True)
    # No traffic on one day, and no session that runs into it.
    for day in (26, 27):
        shutil.rmtree(world / f"day=2025-01-{day}")
    (world / "ad_spend/more.csv").write_text(
        "date,source,campaign,spend\n" + "".join(f"2025-01-05,x,{name},1\n" for name in CAMPAIGNS)
    )
    shop.run("load", *world.glob("day=*"))
    for kind in ("orders", "ad_spend", "exchange_rates"):
        shop.run("load", world / kind, "--as", kind)
    shop.run(*BUILD)
    return shop


def rows(shop, query, **parameters):
    return shop.rows(re.sub(r"\b(?=d[mq]\.)", "shop_", query), **parameters)


def named(board, kind, key, name):
    found = board.call("GET", f"{kind}/?q=(page_size:100)").json()["result"]
    (id_,) = [item["id"] for item in found if item[key] == name]
    return f"{kind}/{id_}", board.call("GET", f"{kind}/{id_}").json()["result"]


def edit_as_a_user(board):
    def save(method, path, **body):
        answer = board.call(method, path, **body)
        assert answer.ok, answer.text()
        return answer.json().get("id")

    path, dataset = named(board, "dataset", "table_name", "sessions")
    own = {
        "metrics": {"metric_name": "Long", "expression": "countIf(events > 5)"},
        "columns": {"column_name": "is_long", "expression": "events > 5"},
    }
    kept = ("id", "metric_name", "column_name", "expression")
    lists = {
        kind: [*({key: item[key] for key in kept if key in item} for item in dataset[kind]), new]
        for kind, new in own.items()
    }
    save("PUT", path, **lists)

    path, tile = named(board, "chart", "slice_name", "Revenue")
    params = json.loads(tile["params"])
    save("PUT", path, slice_name="Session revenue (mine)")
    path, dashboard = named(board, "dashboard", "slug", "clickgate")
    own_chart = {
        "viz_type": tile["viz_type"],
        "params": json.dumps(params | {"metric": "Long"}),
        "datasource_id": dataset["id"],
        "datasource_type": "table",
        "dashboards": [dashboard["id"]],
    }
    placed = save("POST", "chart/", slice_name="Long visits, placed", **own_chart)
    layout = json.loads(dashboard["position_json"])
    layout["TAB-0"]["children"].append("ROW-own")
    row = {"background": "BACKGROUND_TRANSPARENT"}
    layout["ROW-own"] = {"type": "ROW", "id": "ROW-own", "children": ["CHART-own"], "meta": row}
    size = {"chartId": placed, "width": 4, "height": 20}
    layout["CHART-own"] = {"type": "CHART", "id": "CHART-own", "children": [], "meta": size}
    metadata = json.loads(dashboard["json_metadata"]) | {"positions": layout}
    save("PUT", path, dashboard_title="Our shop", json_metadata=json.dumps(metadata))
    # As "Save as" does.
    save("POST", "chart/", slice_name="Long visits", **own_chart)
    save("PUT", "me/", password=OWN_PASSWORD)


@pytest.fixture(scope="module")
def board(shop):
    """Of version 0.1, then edited by its user, upgraded and started again."""
    files = shop.project / "dashboards"
    shutil.rmtree(files)
    with zipfile.ZipFile(FIRST_ORIGINALS) as old:
        old.extractall(shop.project, [name for name in old.namelist() if "dashboards/" in name])
    with running_dashboard(shop) as first, open_dashboard(first.url, first_password(shop)) as board:
        edit_as_a_user(board)
    with closing(sqlite3.connect(shop.home / "superset/superset.db")) as stored, stored:
        # That version kept no record of what it had imported.
        stored.execute("delete from key_value where resource = 'app'")
    shutil.rmtree(files)
    shutil.copytree(ROOT / "dashboards", files)
    with running_dashboard(shop) as second, open_dashboard(second.url, OWN_PASSWORD) as board:
        yield board


def assert_every_tab_follows(board, shop, filters, but=()):
    queries = figures.expected_charts(filters)
    for tab in TABS[:-1]:
        for title, shown in board.tab(tab).items():
            if title in {NOTICE, *OWN_CHARTS, *but}:
                queries.pop(title, None)
                continue
            expected = rows(shop, queries.pop(title), goal=filters.goal or "")
            if title == "Against the period before":
                expected = figures.with_changes(expected)
            if shown == "":
                figures.assert_draws(title, board.data(title), expected)
            else:
                figures.assert_shows(title, shown, expected)
    assert not queries


def test_with_no_filter_every_tab_equals_the_marts(board, shop):
    assert_every_tab_follows(board, shop, ALL_DAYS, but=["Against the period before"])

    assert 0 in [day["Sessions"] for day in board.tab(TABS[0]) and board.data("Users and sessions")]
    periods = [row[0] for row in board.charts()["Against the period before"]]
    assert periods == ["2025-02-05 to 2025-02-11", "2025-01-29 to 2025-02-04"]
    money = board.tab("Money")
    books = rows(shop, "select sum(orders), sum(revenue), sum(refunds) from dm.revenue_daily")
    figures.assert_shows(
        "books", [[money[tile] for tile in ("Orders", "Revenue", "Refunds")]], books
    )

    quality = board.tab(TABS[-1])
    # Some are also recorded for a single day.
    checks = rows(shop, "select check_name, max(status) from dq.check_results group by 1")
    assert sorted((row[0], row[2]) for row in quality["Each check, as last run"]) == sorted(checks)
    assert quality["Red gates"] == "0"
    assert quality["Warnings"] == str(sum(status == "warn" for _, status in checks))
    rejected = sum(int(row[2]) for row in quality["Rejected lines, by when they landed"])
    summary = "select sum(check_value) from dm.dq_summary where layer = 'stg' and check_name = 'rows_with_errors'"
    assert [(rejected,)] == rows(shop, summary)


def test_the_csv_has_every_row_and_excel_reads_it(board, shop):
    board.tab("Money")
    chart = board.page.locator('.chart-slice[data-test-chart-name^="Money by campaign"]')
    chart.get_by_label("More Options").click()
    board.page.get_by_role("menuitem", name="Download").hover()
    with board.page.expect_download() as download:
        board.page.get_by_role("menuitem", name="Export to .CSV").click()
    content = download.value.path().read_bytes()

    assert content.startswith(codecs.BOM_UTF8)
    names = {row["Campaign"] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}
    assert names >= {"'=1+1", *CAMPAIGNS} - {"=1+1"}


def test_every_chart_follows_the_filters_or_says_that_it_does_not(board, shop):
    board.show_dates(date(2025, 1, 3), date(2025, 1, 10))
    ((period, _, change, *_),) = board.charts()["Against the period before"]
    assert (period, change) == ("2025-01-03 to 2025-01-09 (no full period before it)", "N/A")

    weeks = figures.Filters(date(2025, 1, 22), date(2025, 2, 8))
    board.show_dates(weeks.first, weeks.end)
    board.tab("Money")
    board.choose(Model="linear")
    assert_every_tab_follows(board, shop, replace(weeks, model="linear"))

    # From another tab, while the tables are drawn and hidden.
    quality = board.tab(TABS[-1])
    assert "No results" in quality["Check history, by when the checks ran"]
    (site,) = rows(shop, "select topK(1)(site)[1] from dm.sessions")[0]
    board.choose(Site=site, Country="DE", Device="Mobile", Channel="Paid Search", Goal=GOAL)
    session = f"site = '{site}' and geo_country = 'DE' and device_type = 'Mobile'"
    narrow = replace(weeks, where=session, channel="channel = 'Paid Search'", goal=GOAL)
    assert_every_tab_follows(board, shop, replace(narrow, model="linear"))

    # A chart of version 0.1 that its user has kept.
    dataset = {"id": named(board, "dataset", "table_name", "sessions")[1]["id"], "type": "table"}
    (rate,) = rows(shop, "select avg(is_converted) from dm.sessions")[0]
    for chosen, expected in (([], rate), ([{"col": "goal", "op": "IN", "val": [GOAL]}], None)):
        query = {"metrics": ["Conversion rate"], "filters": chosen}
        answer = board.call("POST", "chart/data", datasource=dataset, queries=[query]).json()
        assert answer["result"][0]["data"] == [{"Conversion rate": pytest.approx(expected)}]

    board.tab(TABS[-1])
    titles = board.titles().values()
    assert {title for title in titles if "(ignores" not in title} == {NOTICE, "Long visits"}


def test_sql_lab_reads_the_marts_and_nothing_else(board, shop, engine):
    _, database = named(board, "database", "database_name", "Clickgate marts")

    def run(sql, **more):
        query = {"database_id": database["id"], "sql": sql} | more
        return board.call("POST", "sqllab/execute/", **query).json()

    (sessions,) = rows(shop, "select count() from dm.sessions")[0]
    assert run("select count() as n from sessions")["data"] == [{"n": sessions}]
    assert run("select count() as n from shop_dm.sessions")["data"] == [{"n": sessions}]
    for limit in ("limit 1", "limit 3 offset 2", "limit 1 by date"):
        query = f"select toString(date) as day from shop_dm.sessions order by date desc {limit}"
        for page in ({}, {"queryLimit": 1000}):
            assert [(row["day"],) for row in run(query, **page)["data"]] == shop.rows(query)
    assert len(run("select date from sessions limit 50", queryLimit=10)["data"]) == 10
    assert run("select currentUser() as name")["data"] == [{"name": "reader"}]
    for sql, refusal in {
        "select * from shop_stg.geo_raw": "ACCESS_DENIED",
        "select * from sessions where user_id in (select user_id from shop_dds.click)": "ACCESS_DENIED",
        "select * from merge('shop_stg', 'geo')": "no tables",
        f"select file('{engine.home}/engine/password')": "getcwd",
        "drop table sessions": "DDL",
        "select 1 settings readonly = 0": "readonly",
    }.items():
        assert refusal in json.dumps(run(sql).get("errors")), sql
    assert rows(shop, "select count() from dm.sessions") == [(sessions,)]


def assert_has_the_edits(board, shop):
    board.load()
    shown = board.charts()
    (long,) = rows(shop, "select countIf(events > 5) from dm.sessions")[0]
    assert {shown[title] for title in OWN_CHARTS} == {f"{long:,}"} and NOTICE in shown
    assert named(board, "dashboard", "slug", "clickgate")[1]["dashboard_title"] == "Our shop"
    assert named(board, "chart", "slice_name", "Session revenue (mine)")
    columns = named(board, "dataset", "table_name", "sessions")[1]["columns"]
    assert {"is_long", "site"} <= {column["column_name"] for column in columns}


def test_edits_survive_an_upgrade_a_restart_and_a_move_by_export(board, shop, tmp_path):
    number = named(board, "dashboard", "slug", "clickgate")[1]["id"]
    export = board.call("GET", f"dashboard/export/?q=!({number})").body()
    zipfile.ZipFile(io.BytesIO(export)).extractall(shop.project / "dashboards/clickgate")
    assert board.call("DELETE", named(board, "chart", "slice_name", "Users")[0]).ok

    assert "already running" in shop.run("dashboard").stderr
    assert_has_the_edits(board, shop)
    assert "Users" in board.charts()
    login = {"username": "admin", "password": OWN_PASSWORD, "provider": "db"}
    assert board.call("POST", "security/login", **login).ok

    moved = Warehouse(tmp_path, **shop.environment | {"CLICKGATE_HOME": str(tmp_path)})
    with running_dashboard(moved) as other, board.page.context.browser.new_page() as page:
        page.set_viewport_size(board.page.viewport_size)
        assert_has_the_edits(type(board)(page, other.url, first_password(moved)), shop)
    assert "An export takes the place of shipped files" in other.stderr.read()


def test_every_tab_says_when_the_marts_are_stale(board, shop, engine):
    def notice():
        board.load()
        return board.charts()[NOTICE][0][0]

    (published,) = rows(shop, "select toString(max(released_at)) from dq.release")[0]
    figures_before = board.load() or board.charts()["Sessions"]
    assert notice().startswith(f"Checked and published {published[:16]} UTC")

    model = shop.project / "dbt_project/models/dm/own.sql"
    model.write_text("select no_such_column from {{ ref('daily_kpi') }}")
    assert shop.run(*BUILD, code=None).returncode
    assert notice().startswith("Stale: the last build failed") and published[:16] in notice()

    model.unlink()
    (shop.project / "dbt_project/tests/own_gate.sql").write_text("select no_such_column")
    shop.run("sql", INSERT_ORPHAN.replace("dds.", "shop_dds."))
    assert shop.run(*BUILD, code=None).returncode
    assert notice().startswith("Stale: orphan_events, own_gate stopped the last build")
    assert board.charts()["Sessions"] == figures_before
    for tab in TABS[1:]:
        shown = board.tab(tab)
        assert shown[NOTICE][0][0].startswith("Stale") and published[:16] in shown[NOTICE][0][0]
    worst = [(row[0], row[2]) for row in shown["Each check, as last run"][:2]]
    assert (shown["Red gates"], worst) == ("2", [("orphan_events", "fail"), ("own_gate", "error")])

    # A day that has only begun is not held against a whole one.
    (today,) = rows(shop, "select today()")[0]
    for table in ("daily_kpi", "sessions"):
        shop.client.command(
            f"insert into shop_dm.{table} (date) select toDate('{today}') - arrayJoin([0, 1])"
        )
    board.load()
    ((period, _, _, sessions, *_),) = board.charts()["Against the period before"]
    assert (period, sessions) == (f"{today - timedelta(7)} to {today - timedelta(1)}", "1")

    engine.run("down")
    board.load()
    assert "The warehouse does not answer" in board.charts()["Sessions"]
