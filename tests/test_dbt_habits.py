"""What dbt users do without thinking about it."""

import json
import shutil

from tests.support.lines import Batch, uid
from tests.support.own_models import STOCK_MODELS, add_files, assert_stock_models_are_right
from tests.support.small_project import make_erasable
from tests.support.warehouse import LAYERS

DBT_BUILD = ("dbt", "build", "--exclude-resource-type", "unit_test")


def test_stock_materializations_stay_behind_the_gate(warehouse, small_project, tmp_path):
    add_files(small_project, STOCK_MODELS)
    history = []

    def build_on_new_data(command):
        day = f"2025-01-{len(history) + 1:02} 10:00:00"
        warehouse.run("load", Batch().visit(day, day).write(tmp_path))
        warehouse.run(*command)
        history.append(len(history) + 1)
        assert_stock_models_are_right(warehouse, history)

    build_on_new_data(["build"])
    build_on_new_data(DBT_BUILD)
    engines = dict(
        warehouse.rows("select name, engine_full from system.tables where database = 'dm'")
    )
    assert engines["own_table"].startswith("Replacing") and "TTL" in engines["own_table"]
    assert engines["own_view"] == engines["totals"] == ""

    before = warehouse.snapshot("dm")
    orphans = Batch().event("orphan", "lost").event("too", "lost").write(tmp_path)
    warehouse.run("load", orphans)
    assert "has not run on the present data" in warehouse.run("dbt", "run").stdout
    warehouse.run("dbt", "snapshot")
    assert warehouse.count("dm_draft.own_incremental") == 4
    warehouse.run("dbt", "test", "--select", "orphan_events", code=1)
    assert "orphan_events is red" in warehouse.run("publish", code=1).stderr
    assert warehouse.snapshot("dm") == before

    # The orphans are taken out, and must not live on in what has a history.
    warehouse.run("unload", orphans, "--yes")
    build_on_new_data(["build"])

    (small_project / "dbt_project/models/dm/own_contract.sql").write_text("select 'x' as sessions")
    assert "contract" in warehouse.run("dbt", "run", "-s", "own_contract", code=1).stdout


OWN_CHECKS = {
    "models/crm.yml": """
sources:
  - name: crm
    tables:
      - name: accounts
        columns: [{ name: account_id, data_tests: [unique: { name: one_account }] }]
models:
  - name: accounts
    columns:
      - name: account_id
        data_tests:
          - relationships:
              name: known_account
              arguments: { to: "source('crm', 'accounts')", field: account_id }
              config: { where: account_id < 100 }
          - machinery.incremental_relationships:
              arguments: { to: "source('crm', 'accounts')", field: account_id }
              config: { severity: warn }
  - name: aside
    columns: [{ name: n, data_tests: [unique: { name: nothing_to_do_with_it }] }]""",
    "models/dm/accounts.sql": "select account_id from {{ source('crm', 'accounts') }}",
    "models/dds/aside.sql": "select arrayJoin([1, 2]) as n",
    "tests/no_secret_place.sql": "select session_id from {{ ref('sessions') }} where geo_country = 'XX'",
}


def test_an_error_test_of_the_users_is_a_gate(warehouse, small_project, tmp_path):
    add_files(small_project, OWN_CHECKS)
    sql = warehouse.client.command
    sql("create database crm")
    sql("create table crm.accounts order by account_id as select 1 as account_id")
    warehouse.run("load", Batch().visit("a").write(tmp_path))
    warehouse.run("build")
    before = warehouse.snapshot("dm")

    warehouse.run("load", Batch().visit("b").geo("b", geo_country="XX").write(tmp_path))
    red = warehouse.run("build", code=1)
    assert uid("b") in red.stdout and "keep the last data" in red.stderr
    assert warehouse.snapshot("dm") == before and warehouse.count("dm_draft.sessions") == 2

    warehouse.run("dq", "accept", "no_secret_place", "--reason", "the tester")
    add_files(small_project, {"models/dds/aside.sql": "select arrayJoin([1, 1]) as n"})
    beside = warehouse.run("build", code=1).stderr
    assert "Red: nothing_to_do_with_it. The marts do not depend on that" in beside
    assert warehouse.count("dm.sessions") == 2
    before = warehouse.snapshot("dm")

    # No model run can publish what the source's test has not seen.
    sql("insert into crm.accounts values (1)")
    warehouse.run("dbt", "run", "--select", "accounts")
    warehouse.run("load", Batch().visit("c").geo("c", geo_country="XX").write(tmp_path))
    red = warehouse.run("build", code=1).stdout
    assert "RED one_account" in red and "no_secret_place: 1 failing row;" in red
    assert warehouse.snapshot("dm") == before


DAYS = """{{ config(meta={'rebuild_by': 'date'}) }}
    with days as (select * from {{ scoped(ref('daily_kpi'), 'date') }})"""
INEXACT = {
    "spine": f"""{DAYS} select date, ifNull(sessions, 0) as n
        from (select toDate('2025-01-01') + number as date from numbers(9)) as spine
        left join days using (date)""",
    "running": f"{DAYS} select date, sum(sessions) over (order by date) as n from days",
    "of_all": f"{DAYS} select date, (select sum(sessions) from days) as n from days",
    "next_day": f"{DAYS} select arrayJoin([days.date, days.date + 1]) as date, sessions as n from days",
    "clock": f"{DAYS} select date, toUnixTimestamp64Micro(now64(6)) as n from days",
    "overwritten": """{{ config(materialized='incremental', incremental_strategy='insert_overwrite',
        partition_by='part') }} select 1 as part, sum(sessions) as n from {{ ref('daily_kpi') }}""",
    "child": "select n from {{ ref('overwritten') }}",
}


def test_a_model_that_cannot_be_built_by_key_is_built_whole(warehouse, small_project, tmp_path):
    add_files(small_project, {f"models/dm/{name}.sql": sql for name, sql in INEXACT.items()})
    first = Batch()
    for day in (1, 2, 4):
        first.visit(day, f"2025-01-0{day} 10:00:00")
    warehouse.run("load", first.write(tmp_path))
    warehouse.run("build")
    then = warehouse.value("select max(n) from dm.clock")
    warehouse.run("load", Batch().visit("late", "2025-01-02 11:00:00").write(tmp_path))
    warehouse.run("build")

    def figures(mart):
        return [n for (n,) in warehouse.rows(f"select n from dm.{mart} order by date, n")]

    assert figures("spine") == [1, 2, 0, 1, 0, 0, 0, 0, 0]
    assert (figures("running"), figures("of_all")) == ([1, 3, 4], [4, 4, 4])
    assert figures("next_day") == [1, 1, 2, 2, 1, 1]
    assert min(figures("clock")) > then and warehouse.value("select n from dm.child") == 4


OWN_SNAPSHOT = """{% snapshot visitors %}
    {{ config(schema='history', unique_key='session_id', strategy='check', check_cols='all') }}
    select session_id, events from {{ ref('sessions') }}
{% endsnapshot %}"""


def test_dev_reads_production_and_writes_none_of_it(warehouse, small_project, tmp_path):
    add_files(make_erasable(small_project), {"snapshots/visitors.sql": OWN_SNAPSHOT})
    warehouse.run("load", Batch().visit("a").write(tmp_path))
    warehouse.run("build", DBT_WRITE_JSON="true")
    state = tmp_path / "state"
    state.mkdir()
    shutil.copy(warehouse.home / "dbt/target/manifest.json", state)
    deferred = ("dbt", "run", "-s", "daily_kpi", "--target", "dev", "--defer", "--state", state)
    warehouse.run(*deferred)
    warehouse.run("load", Batch().visit("b").write(tmp_path))
    warehouse.run("build")
    warehouse.run(*deferred)
    assert warehouse.value("select sessions from dm_dev.daily_kpi") == 2

    warehouse.run("load", Batch().visit("c").write(tmp_path))
    add_files(small_project, {"seeds/goals.csv": "geo_country\nDE\n"})
    before = warehouse.snapshot(*LAYERS, leaving_out=["released_at", "figures"])
    warehouse.run("build", "--target", "dev", "--vars", "{stg_retention_days: 1}")

    assert warehouse.value("select conversions from dm_dev.daily_kpi") == 3
    assert warehouse.snapshot(*LAYERS, leaving_out=["released_at", "figures"]) == before
    assert "--target dev" in warehouse.run("dbt", "run", "--empty", code=2).stdout

    warehouse.run("dbt", "source", "freshness", DBT_WRITE_JSON="true")
    checked = json.loads((warehouse.home / "dbt/target/sources.json").read_text())["results"]
    assert [source["status"] for source in checked] == ["pass"] * 4

    warehouse.run("erase", "--user", uid("user a"), "--yes")
    assert warehouse.count("dm_dev.sessions") == warehouse.count("ods_dev.browser_line") == 2
    assert warehouse.count("history.visitors") == warehouse.count("history_dev.visitors") == 2
