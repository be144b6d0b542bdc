"""The demo, and what stock dbt makes of the warehouse afterwards."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.browser import needs_browser, open_page
from tests.support.lines import Batch
from tests.support.oracle import assert_marts_are_right


@pytest.fixture(scope="module")
def demo(module_warehouse):
    module_warehouse.figures = module_warehouse.run("demo").stdout.splitlines()[-5:]
    return module_warehouse


def test_the_demo_is_right_and_the_same_the_second_time(demo):
    sample = demo.home / "clickgate-sample"
    assert_marts_are_right(demo, [sample], books=sample, currency="EUR")
    varied = "select max(devices) > 1, sum(refunded) > 0, (select uniq(currency) from dm.orders)"
    assert demo.rows(f"{varied} from dm.people") == [(True, True, 2)]
    assert demo.figures[0].split() == ["events", "50,000"]
    assert demo.run("demo").stdout.splitlines()[-5:] == demo.figures


def test_plain_dbt_build_passes_with_its_unit_tests(demo, tmp_path):
    before, releases = demo.snapshot("dm"), demo.count("dq.release")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    built = subprocess.run(
        ["bash", "-c", 'eval "$(clickgate env)"; dbt build'],
        env=demo.environment | {"PATH": path},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert built.returncode == 0, built.stdout[-8000:]
    results = json.loads((demo.home / "dbt/target/run_results.json").read_text())["results"]
    assert (
        sum(r["unique_id"].startswith("unit_test") and r["status"] == "pass" for r in results) > 10
    )
    assert (demo.snapshot("dm"), demo.count("dq.release")) == (before, releases + 1)
    assert demo.scratch_tables() == [] and list(tmp_path.iterdir()) == []


def test_every_table_and_column_carries_its_description(demo):
    layers = "database in ('ods', 'dds', 'dm')"

    assert demo.rows(f"select name from system.tables where {layers} and comment = ''") == []
    assert (
        demo.rows(f"select table, name from system.columns where {layers} and comment = ''") == []
    )


def test_email_and_ip_stop_at_dds(demo):
    email, ip = demo.rows("select user_custom_id, ip_address from dds.click order by 1")[0]
    marts = b"".join(row for rows in demo.snapshot("dm").values() for row in rows).decode()

    assert email not in marts and ip not in marts


@needs_browser
def test_the_docs_show_the_lineage_from_stg_to_the_marts(demo):
    docs = demo.start("docs")
    try:
        with open_page() as page:
            page.goto(docs.stdout.readline().strip())
            page.get_by_role("heading", name="The gate").wait_for()
            page.goto(page.url.split("#")[0] + "#!/overview?g_v=1&g_i=%2Bdaily_kpi")
            page.reload()
            drawn = page.wait_for_function(
                """() => {
                    const holder = [...document.querySelectorAll('div')].find(div => div._cyreg);
                    const ids = holder?._cyreg.cy.nodes(':visible').map(node => node.id());
                    return ids?.length && ids;
                }"""
            ).json_value()
    finally:
        docs.kill()

    path = ["stg.browser_raw", "browser_event", "event", "release", "sessions", "daily_kpi"]
    assert set(path) <= {node.split(".", 2)[2] for node in drawn}


def test_the_demo_stays_out_of_real_data(demo, tmp_path):
    demo.run("load", Batch().visit("real").write(tmp_path))

    assert "would mix" in demo.run("demo", code=2).stderr
