"""A real Superset in Chromium. It runs when CLICKGATE_SUPERSET_ENV names a folder to install it in."""

import os
import sqlite3
from contextlib import closing

import pytest

from clickgate.generate import create_world
from tests.support.airflow import wait_for
from tests.support.browser import needs_browser
from tests.support.superset import TABS, open_dashboard, show_dates, show_tab
from tests.support.warehouse import ROOT

SUPERSET_ENV = os.environ.get("CLICKGATE_SUPERSET_ENV")
CHARTS = len(list(ROOT.glob("dashboards/clickgate/charts/*.yaml")))


def tiles_by_sql(warehouse, condition="true"):
    users, sessions, bounces, conversions = warehouse.rows(
        "select uniqExact(user_id), count(), avg(is_bounce), avg(is_converted) "
        f"from shop_dm.sessions where {condition}"
    )[0]
    rates = {"Bounce rate": f"{bounces:.1%}", "Conversion rate": f"{conversions:.1%}"}
    return ({"Users": f"{users:,}", "Sessions": f"{sessions:,}"} | rates).items()


@needs_browser
@pytest.mark.skipif(
    not SUPERSET_ENV, reason="Superset is left out: CLICKGATE_SUPERSET_ENV is not set"
)
def test_every_chart_draws_and_the_tiles_equal_the_sql(own_engine, tmp_path):
    warehouse = own_engine
    warehouse.environment |= {
        "CLICKGATE_DB_PREFIX": "shop_",
        "CLICKGATE_SUPERSET_ENV": SUPERSET_ENV,
    }
    create_world(tmp_path / "world", events=60_000, days=42, is_dirty=True)
    warehouse.run("load", tmp_path / "world")
    warehouse.run("build")

    with open_dashboard(warehouse) as page:
        drawn = {}
        for tab in reversed(TABS):
            drawn |= show_tab(page, tab)
            assert (
                page.locator(".chart-slice:visible :is([role=alert], .ant-empty)").count() == 0
            ), drawn
            page.screenshot(path=tmp_path / f"{tab}.png")
        assert len(drawn) == CHARTS and {answer.status for answer in page.answers} == {200}
        assert tiles_by_sql(warehouse) <= drawn.items() and drawn["Red gates"] == "0"

        page.get_by_role("combobox", name="Country").click()
        page.locator(".ant-select-item[title=FR]").click()
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Apply").click()
        french = tiles_by_sql(warehouse, "geo_country = 'FR'")
        wait_for(lambda: french <= show_tab(page, TABS[0]).items(), 60)

        show_dates(page, "2025-01-10", "2025-01-20")
        ten_days = tiles_by_sql(warehouse, "date between '2025-01-10' and '2025-01-19'")
        assert ten_days <= show_tab(page, TABS[0]).items()

        assert "already running" in warehouse.run("dashboard").stderr
    with closing(sqlite3.connect(warehouse.home / "superset" / "superset.db")) as metadata:
        counts = [
            metadata.execute(f"select count(*) from {t}").fetchone()[0]
            for t in ("dashboards", "slices")
        ]
    assert counts == [1, CHARTS]
