"""What is kept of the records and logs that every build adds to. Nothing here builds."""

import os
import time
from datetime import UTC, date, datetime, timedelta

import pytest
import yaml

from clickgate.common import logs
from clickgate.dq.groups import statuses
from clickgate.dq.results import latest_results
from clickgate.warehouse import schema
from clickgate.warehouse.thinning import KEPT_WHOLE_DAYS, thin_history
from tests.support.warehouse import ROOT

START = datetime(2025, 1, 1, tzinfo=UTC)
DATASETS = ROOT / "dashboards/clickgate/datasets/Clickgate"
RESULT = "run_id checked_at check_date check_groups check_name is_gate status failing_rows input_versions"


def record(warehouse, hour, *, day=None, is_partial=False, state="green", releases=False, **checks):
    """One run, as the machinery records it."""
    at, run = START + timedelta(hours=hour), f"run {hour}"
    rows = [
        [
            *(run, at, day or at.date(), [name], name, True, status, int(status == "fail")),
            "" if is_partial or status in ("error", "skipped") else "[]",
        ]
        for name, status in checks.items()
    ]
    insert = warehouse.client.insert
    insert("dq.check_results", rows, RESULT.split())
    insert("dq.runs", [[run, run, "test" if is_partial else "build", state, at, at]])
    if releases:
        insert("dq.release", [[at, run, '{"a": "1"}', [("dds", "event", "total_rows", hour)]]])


def verdicts(warehouse):
    return {
        check.name: (check.status, (check.since.replace(tzinfo=UTC) - START) / timedelta(hours=1))
        for check in latest_results(warehouse.client)
    }


def test_the_command_and_the_dashboards_reader_see_the_same_verdicts(warehouse):
    record(warehouse, 0, removed="fail", red="fail", mended="fail", broken="pass", dated="pass")
    record(warehouse, 1, releases=True, red="pass", mended="pass")
    record(warehouse, 2, red="fail", mended="pass", broken="error")
    record(warehouse, 3, red="fail", mended="skipped", broken="skipped")
    record(warehouse, 4, is_partial=True, red="pass", mended="fail", dated="error")

    expected = {
        "red": ("fail", 2),
        "mended": ("pass", 1),
        "broken": ("error", 2),
        "dated": ("pass", 0),
    }
    assert verdicts(warehouse) == expected
    unhealthy = warehouse.run("status", "--check", code=1).stderr
    assert "red is red; broken could not be computed" in unhealthy

    login = warehouse.exports("--reader")
    reader = warehouse.connect(username="reader", password=login["CLICKHOUSE_PASSWORD"])

    def dataset(name):
        sql = yaml.safe_load((DATASETS / f"{name}.yaml").read_text())["sql"]
        return list(reader.query(sql.split("{%")[0] + sql.partition("endif %}")[2]).named_results())

    shown = {row["check_name"]: row["status"] for row in dataset("latest_checks")}
    assert shown == {name: status for name, (status, _) in expected.items()}
    warehouse.client.command("create database dm")
    warehouse.client.command("create view dm.daily_kpi as select today() as date")
    assert dataset("release")[0]["notice"].startswith("Stale: broken, red stopped the last build")


def test_old_repeats_go_and_every_answer_stays(warehouse):
    client, recent = warehouse.client, (KEPT_WHOLE_DAYS + 5) * 24
    for hour in range(48):
        flaky = {5: "fail", 9: "error", 10: "warn", 11: "warn", 47: "skipped"}.get(hour, "pass")
        state = {5: "red", 9: "failed"}.get(hour, "green")
        record(warehouse, hour, state=state, releases=state == "green", flaky=flaky, steady="pass")
    for hour, status in {50: "pass", 51: "no_reference", 52: "no_reference"}.items():
        record(warehouse, hour, day=date(2024, 12, 1), is_partial=True, steady=status)
    # Red since 62, though the date that passed at 61 passes again.
    for hour, status in {60: "fail", 61: "pass", 62: "fail"}.items():
        record(warehouse, hour, day=date(2024, 12, 1 + (status == "fail")), by_day=status)
    record(warehouse, 62, day=date(2024, 12, 1), by_day="pass")
    for hour in (recent, recent + 1):
        record(warehouse, hour, releases=True, fresh="pass", by_day="fail")

    def answers():
        days = (date(2024, 12, 1), date(2025, 3, 1))
        return (
            {name: status for name, (status, _) in verdicts(warehouse).items()},
            verdicts(warehouse)["by_day"],
            [statuses(client, group, *days) for group in ("flaky", "steady", "by_day", "fresh")],
            warehouse.rows(
                "select * from dq.check_results where status in ('fail', 'warn', 'error') order by all"
            ),
            warehouse.rows("select released_at, run_id, figures from dq.release order by 1"),
        )

    before = answers()
    thin_history(client)

    assert answers() == before and before[1] == ("fail", 62)
    left = "select toHour(checked_at) from dq.check_results where check_name = {c:String} order by checked_at"
    assert warehouse.rows(left, c="steady") == [(23,), (23,), (2,), (4,)]
    assert warehouse.rows(left, c="fresh") == [(0,), (1,)]
    assert warehouse.rows("select state from dq.runs order by started_at") == [
        (state,) for state in ("red", "failed", "green", "green")
    ]
    assert warehouse.count("dq.release where versions != ''") == 2
    mutations = warehouse.count("system.mutations")
    thin_history(client)
    assert warehouse.count("system.mutations") == mutations


def test_nothing_is_thinned_before_the_first_release(warehouse):
    warehouse.client.command(
        "insert into dq.runs (invocation_id, state) values ('first', 'running')"
    )

    thin_history(warehouse.client)

    assert warehouse.count("dq.runs") == 1


def test_revision_5_reaches_the_tables_of_dev_targets(warehouse):
    for statement in (
        "alter table meta.node_results drop column state",
        "create database meta_dev_ann",
        "create table meta_dev_ann.node_results as meta.node_results",
        "drop view dq.check_verdicts",
        "truncate table stg.format_revision",
        "insert into stg.format_revision select 4",
    ):
        warehouse.client.command(statement)

    schema.ensure(warehouse.client)

    for layer in ("meta", "meta_dev_ann"):
        names = [row[0] for row in warehouse.rows(f"describe {layer}.node_results")]
        assert names[names.index("inputs") + 1] == "state"
    assert schema.missing_tables(warehouse.client) == []


def test_the_engine_keeps_no_merged_part_and_no_endless_log(own_engine):
    for statement in (
        # The engine's own pause between two sweeps is half a minute.
        "create table t engine = MergeTree order by n settings cleanup_delay_period = 1, "
        "max_cleanup_delay_period = 1, cleanup_delay_period_random_add = 0 as select 1 as n",
        "optimize table t final",
    ):
        own_engine.client.command(statement)
    log = own_engine.home / "engine/engine.log"
    log.write_bytes(b"x" * (logs.MAX_BYTES + 1))

    own_engine.run("sql", "select 1")

    assert (log.stat().st_size, log.with_suffix(".log.1").stat().st_size) == (0, logs.MAX_BYTES + 1)
    deadline = time.monotonic() + 20
    while own_engine.count("system.parts where table = 't' and not active"):
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize("age_days", [logs.KEPT_DAYS - 1, logs.KEPT_DAYS + 1])
def test_task_logs_go_with_their_folders_when_they_are_old(tmp_path, age_days):
    files = [tmp_path / "dag" / run / "task/1.log" for run in ("then", "now")]
    for file in files:
        file.parent.mkdir(parents=True)
        file.touch()
    then = time.time() - age_days * 24 * 3600
    for path in (files[0], *files[0].parents[:3]):
        os.utime(path, (then, then))

    logs.drop_old(tmp_path)

    assert files[1].exists()
    assert (tmp_path / "dag/then").exists() == files[0].exists() == (age_days < logs.KEPT_DAYS)
