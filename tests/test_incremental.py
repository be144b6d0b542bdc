import random
from collections import defaultdict

import pytest

from clickgate.common.settings import STREAMS
from clickgate.generate import create_world
from tests.support.lines import Batch, uid
from tests.support.oracle import assert_marts_are_right
from tests.support.small_project import set_vars
from tests.support.tripwire import Tripwire

BUILT = ("ods", "dds", "dm")
BATCHES = 3
VOLATILE = {"event_waiting", "event_quarantine", "maintained_list"}
WHOLE = {"spend_row", "campaigns", "customer_tie"}
VERSIONS = "select name, version from meta.node_results final where materialized = 'exact_incremental' order by 1"
# Tiny tables go by key too, with their indexes and counts.
BY_KEY = "small_table_rows: 0"


def indexes_and_counts(warehouse):
    def rows(table):
        totals = "select * except (weight), sum(weight) as n from {} group by all having n != 0"
        query = "select * from {}" if "index_" in table else totals
        return set(warehouse.client.raw_query(query.format(table)).splitlines())

    return {
        table: rows(table)
        for table in warehouse.tables("meta")
        if table.startswith(("meta.index_", "meta.counts_"))
    }


def assert_equal_to_a_full_rebuild(warehouse, variables=f"{{{BY_KEY}}}"):
    incremental, kept_up = warehouse.snapshot(*BUILT), indexes_and_counts(warehouse)
    warehouse.run("build", "--full-refresh", "--vars", variables)
    rebuilt = warehouse.snapshot(*BUILT)
    assert incremental.keys() == rebuilt.keys()
    for table, rows in rebuilt.items():
        assert incremental[table] == rows, table
    assert {"meta.index_events", "meta.counts_events"} <= kept_up.keys()
    for table, rows in indexes_and_counts(warehouse).items():
        # An index keeps the places that a key has left.
        assert kept_up[table] >= rows if "index_" in table else kept_up[table] == rows, table


@pytest.mark.parametrize("seed", [1])
def test_shuffled_repeated_and_late_batches_give_the_full_result(warehouse, tmp_path, seed):
    dice = random.Random(seed)
    create_world(tmp_path / "world", events=4000, days=70, seed=seed, is_dirty=True)
    batches = defaultdict(Batch)
    for stream in STREAMS:
        for file in sorted(tmp_path.glob(f"world/*/{stream}_events.jsonl")):
            for line in file.read_text().split("\n"):
                for _ in range(dice.choice([1] * 9 + [2])):
                    batches[dice.randrange(BATCHES)].add(stream, line)
    # Small slices, so that their edges are crossed; and loose gates, so that marts take steps too.
    loose = f"{{{BY_KEY}, slice_rows: 1500, gates: [orphan_events], max_orphan_events: 9999}}"

    for number in range(BATCHES):
        warehouse.run("load", batches[number].write(tmp_path))
        built = warehouse.run("build", "--verbose", "--vars", loose)
        assert ("rebuilt" in built.stderr) == (number == 0)

    assert_marts_are_right(warehouse, [tmp_path / "world"])
    verdicts = "select name, JSONExtractRaw(state, 'stands_alone') from meta.node_results final"
    assert {
        name for name, verdict in warehouse.rows(verdicts) if verdict == "false"
    } == VOLATILE | WHOLE
    assert_equal_to_a_full_rebuild(warehouse)


def sessions(warehouse, user):
    query = "select toString(date), events, exit_page from dm.sessions where user_id = {u:UUID} order by 1, 2"
    return warehouse.rows(query, u=uid(user))


def test_late_lines_and_corrections_reach_every_table(
    warehouse, project_copy, monkeypatch, tmp_path
):
    set_vars(project_copy, small_table_rows=0)
    monkeypatch.setitem(warehouse.environment, "CLICKGATE_PROJECT", str(project_copy))
    first = Batch().visit("moved", "2025-03-01 10:00:00").visit("anchor", "2025-06-01 10:00:00")
    first.event("j1", "j", "2025-06-01 10:00:00").event("j3", "j", "2025-06-01 10:50:00", "/last")
    first.device("j", "joined").browser("bare", "anonymous").geo("anonymous")
    first.event("s", "shared").device("shared", "previous owner")
    warehouse.run("load", first.write(tmp_path))
    warehouse.run("build")
    assert len(sessions(warehouse, "joined")) == 2
    assert sessions(warehouse, "anonymous") == [("2025-01-01", 1, None)]

    # Two red runs, whose changes the marts must still catch up with.
    second = Batch().event("j2", "j", "2025-06-01 10:25:00").event("orphan", "missing")
    second.browser("moved", "moved", "2024-11-01 10:00:00")
    warehouse.run("load", second.write(tmp_path))
    warehouse.run("build", code=1)
    third = (
        Batch().location("bare", "/found").device("anonymous", "known").device("shared", "known")
    )
    warehouse.run("load", third.write(tmp_path))
    warehouse.run("build", code=1)

    # Stamped before everything that was processed, but committed only now.
    insert = "insert into stg.geo_raw (raw, landed_at) select {raw:String}, '2025-07-01'"
    warehouse.client.command(insert, {"raw": Batch().geo("missing").lines["geo"][0]})
    with Tripwire(warehouse.server) as wire:
        midway = Batch().visit("midway").write(tmp_path)
        wire.arm(r"insert into `dds`.`click`", lambda: warehouse.run("load", midway))
        warehouse.run("build", **wire.environment)
        assert wire.tripped.is_set()
    assert sessions(warehouse, "user midway") == []
    assert "browser 1, location 1" in warehouse.run("status").stdout
    warehouse.run("build")

    assert sessions(warehouse, "joined") == [("2025-06-01", 3, "/last")]
    assert sessions(warehouse, "user moved") == [("2024-11-01", 1, "/home")]
    assert sessions(warehouse, "anonymous") == sessions(warehouse, "previous owner") == []
    assert [events for _, events, _ in sessions(warehouse, "known")] == [2]
    assert len(sessions(warehouse, "missing")) == len(sessions(warehouse, "user midway")) == 1
    assert warehouse.count("dm.daily_kpi where date = '2025-03-01'") == 0

    tables = "select name, uuid from system.tables where database in ('ods', 'dds', 'dm') and engine != 'View'"
    before = warehouse.rows(tables), warehouse.rows(VERSIONS)
    with Tripwire(warehouse.server) as wire:
        warehouse.run("dbt", "build", "--exclude-resource-type", "unit_test", **wire.environment)
    assert (warehouse.rows(tables), warehouse.rows(VERSIONS)) == before
    assert wire.statements and not [text for text in wire.statements if "JSONExtract(json" in text]
    assert_equal_to_a_full_rebuild(warehouse)


def test_a_changed_definition_rebuilds_what_it_affects(warehouse, project_copy, tmp_path):
    own = {"CLICKGATE_PROJECT": project_copy}
    models = project_copy / "dbt_project/models/dm"
    (models / "entry_pages.sql").write_text(
        "{{ config(meta={'rebuild_by': 'date'}) }}\n"
        "select date, entry_page, count() as sessions\n"
        "from {{ scoped(ref('sessions'), 'date') }} group by date, entry_page"
    )
    (models / "totals.sql").write_text("select count() as sessions from {{ ref('sessions') }}")
    batch = (
        Batch()
        .event("a", "c", "2025-01-01 23:30:00")
        .event("b", "c", "2025-01-02 00:10:00", "/signup")
    )
    warehouse.run("load", batch.geo("c").write(tmp_path))
    warehouse.run("build", **own)
    assert warehouse.rows("select sessions, conversions from dm.daily_kpi") == [(1, 0), (1, 0)]
    line_table = "select uuid from system.tables where name = 'geo_line'"
    parsed_once = warehouse.value(line_table)

    with (project_copy / "seeds/goals.csv").open("a") as goals:
        goals.write("signup,page,/signup\n")
    entry_pages = models / "entry_pages.sql"
    entry_pages.write_text(
        entry_pages.read_text().replace("count()", "max(events) as most, count()")
    )
    warehouse.run(
        "build", "--vars", "{session_gap_minutes: 45, reporting_timezone: Asia/Tokyo}", **own
    )

    kpi = warehouse.rows("select toString(date), sessions, conversions from dm.daily_kpi")
    assert kpi == [("2025-01-02", 1, 1)]
    assert warehouse.rows("select entry_page, most from dm.entry_pages") == [("/home", 2)]
    assert warehouse.value("select sessions from dm.totals") == 1
    assert warehouse.value(line_table) == parsed_once

    # One mart, built by itself, is published as long as the rest is up to date.
    (models / "beside.sql").write_text("select * from {{ ref('event') }}")
    warehouse.run("dbt", "run", "--select", "beside", **own)
    assert warehouse.count("dm.beside") == 2
