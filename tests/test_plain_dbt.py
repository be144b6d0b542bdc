"""The demo, and what stock dbt, its docs and Prometheus make of the warehouse afterwards."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from clickhouse_connect.driver.exceptions import DatabaseError

from tests.support import docs_site
from tests.support.airflow import wait_for
from tests.support.browser import needs_browser, open_page
from tests.support.kafka import kafka_topics
from tests.support.lines import INSERT_ORPHAN, Batch
from tests.support.oracle import assert_marts_are_right
from tests.support.prometheus import Exporter, needs_prometheus, panel_queries, scraping

ODD_GOAL = "</script><b>x</b> {{ 1 + 1 }} [a](b) *c* `d` &amp;"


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


def test_below_the_marts_the_reader_sees_only_why_and_when_lines_were_rejected(demo):
    login = demo.exports("--reader")
    reader = demo.connect(username=login["CLICKHOUSE_USER"], password=login["CLICKHOUSE_PASSWORD"])
    for table in demo.tables("stg", "ods", "dds", "dm_draft", "dm_releases", "meta"):
        with pytest.raises(DatabaseError, match="ACCESS_DENIED"):
            reader.query(f"select * from {table}")
    columns = "select distinct name from system.columns where database in ('stg', 'ods', 'dds')"

    assert set(reader.query(columns).result_columns[0]) == {"error_reason", "landed_at"}


@pytest.fixture(scope="module")
def docs(demo, tmp_path_factory):
    """The site's address, for a project with a goal of its own."""
    shop = tmp_path_factory.mktemp("docs") / "shop"
    demo.run("init", shop)
    with (shop / "seeds/goals.csv").open("a") as goals:
        goals.write(f"{ODD_GOAL},page,/a*|/b*\n")
    server = demo.start("docs", CLICKGATE_PROJECT=shop)
    yield server.stdout.readline().strip()
    server.kill()


def test_the_docs_name_each_value_and_seed_of_a_mart_column(demo, docs):
    manifest = docs_site.manifest_of(docs)
    described = docs_site.mart_descriptions(manifest)
    texts = "select table, name from system.columns where database = 'dm' and type like '%String%'"
    closed = [(mart, name) for mart, name in demo.rows(texts) if name not in docs_site.FREE_TEXT]

    assert ("sessions", "channel") in closed
    for mart, name in closed:
        # A campaign's own figures are described by their form.
        named = f"{name} != '' and {name} not like '% for %'"
        held = demo.value(f"select groupUniqArrayIf({name}, {named}) from dm.{mart}")
        assert held and set(held) <= docs_site.named_values(described[mart, name]), (mart, name)
    for (mart, name), text in described.items():
        assert docs_site.SEEDS_BEHIND.get(name, set()) <= docs_site.linked_seeds(text), (mart, name)
    seeds = {n["name"] for n in manifest["nodes"].values() if n["resource_type"] == "seed"}
    assert docs_site.linked_seeds(" ".join(described.values())) == seeds
    assert "`lapsed_after_days` (now 30)" in described["users", "segment"]


@needs_browser
def test_the_docs_lead_from_a_column_to_its_rules_and_back_to_stg(demo, docs):
    with open_page() as page:

        def column(mart, name):
            page.get_by_title(mart, exact=True).filter(visible=True).click()
            page.get_by_role("heading", name=mart).wait_for()
            page.locator(".column-row", has=page.get_by_text(name, exact=True)).click()
            return page.locator(".column-expanded:visible")

        def run_example(table):
            return demo.rows(page.locator("code-block code", has_text=table).inner_text())

        page.goto(docs)
        page.get_by_role("heading", name="The gate").wait_for()
        for level in ("Database", "ClickHouse", "dm"):
            page.locator(".app-menu").get_by_text(level, exact=True).filter(visible=True).click()
        assert ODD_GOAL in column("goal_conversions", "goal").inner_text()
        channel = column("sessions", "channel")
        assert "Paid Shopping" in channel.inner_text()

        channel.get_by_role("link", name="channel_rules").click()
        rule = page.get_by_role("row").filter(has_text="(direct)").get_by_role("cell")
        rule.first.wait_for()
        assert rule.all_inner_texts() == ["10", "Direct", "", "(direct)", "(none)|(not set)", ""]
        assert len(run_example("seeds.channel_rules")) == demo.count("seeds.channel_rules")
        for table in ("record_raw", "loaded_files"):
            page.goto(f"{docs}#!/overview")
            page.get_by_role("link", name=f"stg.{table}").click()
            assert len(run_example(f"stg.{table}")) == demo.count(f"stg.{table}")

        page.goto(f"{docs}#!/overview?g_v=1&g_i=%2Bdaily_kpi")
        page.reload()
        drawn = page.wait_for_function(
            """() => {
                const holder = [...document.querySelectorAll('div')].find(div => div._cyreg);
                const ids = holder?._cyreg.cy.nodes(':visible').map(node => node.id());
                return ids?.length && ids;
            }"""
        ).json_value()

    path = ["stg.browser_raw", "browser_event", "event", "release", "sessions", "daily_kpi"]
    assert set(path) <= {node.split(".", 2)[2] for node in drawn}


def test_the_demo_stays_out_of_real_data(demo, tmp_path):
    demo.run("load", Batch().visit("real").write(tmp_path))

    assert "would mix" in demo.run("demo", code=2).stderr


@pytest.fixture
def unread_topic(demo):
    """It has three messages, and ClickHouse has been given an address at which nothing listens."""
    with kafka_topics() as kafka, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = {"KAFKA_BOOTSTRAP_SERVERS_FOR_CLICKHOUSE": f"127.0.0.1:{deaf.getsockname()[1]}"}
        kafka.send({"geo": ["{}"] * 3})
        demo.run("kafka", "connect", **kafka.environment | nowhere)
        yield kafka.topics["geo"]
        demo.run("kafka", "disconnect")


@needs_prometheus
def test_prometheus_fills_each_panel_and_alerts(demo, unread_topic, project_copy, tmp_path):
    """It leaves the demo red."""
    own = {"CLICKGATE_PROJECT": project_copy}
    folder = Batch().add("browser", "{}").add("browser", "<html>").write(tmp_path)
    (project_copy / "sources.yml").write_text(f"feeds: [{{name: web, path: '{folder}'}}]")
    demo.run("load", **own)

    with Exporter(demo, **own) as exporter, scraping(exporter, tmp_path) as prometheus:
        green = exporter.scrape()
        assert prometheus.firing() == set()
        assert green["check_broken", "rejected_rows", "gate"] == 0
        unread = demo.count("stg.browser_raw") - demo.count("ods.browser_line")
        assert green["unprocessed_rows", "browser"] == unread >= 2
        assert green["kafka_lag_messages", unread_topic] == 3
        assert green["feed_age_seconds", "web"] < 600 and green["feed_overdue", "web"] == 0
        assert 1 < green["build_duration_seconds",] < 3600
        for table in ("ods.browser_event", "dds.click", "dm.events", "dm.sessions"):
            assert green["released_rows", *table.split(".")] == demo.count(table)

        # One gate fails, and one cannot be computed.
        demo.client.command(INSERT_ORPHAN)
        demo.client.command("drop table ods.table_line")
        nodes = ["browser_line", "browser_event_errors", "orphan_events", "rejected_rows"]
        demo.run("dbt", "build", "--indirect-selection", "empty", "--select", *nodes, code=1)
        red = {("ClickgateGateRed", "orphan_events"), ("ClickgateGateRed", "rejected_rows")}
        wait_for(lambda: prometheus.firing() == red, 60)
        found = exporter.scrape()
        assert [found["check_errored", name, "gate"] for name in nodes[2:]] == [0, 1]
        assert ("check_value", "rejected_rows") not in found
        assert found["rejected_rows", "invalid_json", "browser"] == 1 and found["run_failed",] == 1
        assert [found["kafka_fault", at, unread_topic] for at in ("broker", "consumer")] == [0, 1]
        told = demo.run("status", "--check", code=1).stderr
        assert "rejected_rows could not be computed" in told

        queries = panel_queries(exporter.address)
        assert [query for query in queries if not prometheus.query(query[1])] == []
        assert prometheus.query(dict(queries)["Red gates"]) == [({}, 2)]

        exporter.stop()
        wait_for(lambda: prometheus.firing() == {("ClickgateMetricsAbsent", None)}, 60)
        assert prometheus.query('ALERTS{alertname="ClickgateDown"}')
