import re
import signal
import threading
from contextlib import contextmanager, suppress

import pytest
from clickhouse_connect.driver.exceptions import OperationalError

from clickgate.generate import continue_world, create_world
from tests.support.lines import Batch
from tests.support.own_models import add_files
from tests.support.small_project import assert_small_marts_are_right
from tests.support.tripwire import Tripwire

WATCHED = ("sessions", "daily_kpi", "headline_figures", "totals")
# In this order: what is killed, in which command, and right after which statement.
KILLS = [
    ("engine", "build", r"insert into `ods`.`browser_line`"),
    ("dbt", "dbt seed --full-refresh", r"create table \S+goals"),
    ("dbt", "dbt run --select +event", r"insert into \S+changes_event"),
    ("dbt", "build", r"select \* from `dq`.`orphan_events`|from_field"),
    ("dbt", "build", r"create or replace view \S+pending_release"),
    ("dbt", "dbt run --select daily_kpi --full-refresh", r"create or replace table \S+_daily_kpi"),
    ("dbt", "dbt run --select daily_kpi --full-refresh", r"exchange tables"),
]
# Each kind of write that an update makes, in their order.
WRITES = [
    r"insert into \S+changes_sessions",
    r"insert into \S+index_sessions",
    r"model.clickgate.sessions.*insert into \S+node_results",
    r"delete from \S+sessions",
    r"insert into `dm_draft`.`sessions`",
    r"insert into \S+counts_sessions",
]
# By these a test knows that a first build is under way.
FIRST_WRITE, FIRST_WRITE_OF_A_MART = "rename table", r"rename table \S+_sessions`"

pytestmark = pytest.mark.usefixtures("small_project")


def row_counts(warehouse):
    return {(mart, warehouse.count(f"dm.{mart}")) for mart in WATCHED}


@contextmanager
def polling_reader(warehouse):
    seen, done = set(), threading.Event()

    def poll():
        is_last = False
        while not is_last:
            # One more read at the end, since a build may finish between two.
            is_last = done.wait(0.25)
            try:
                # With the engine dead, there is no answer at all.
                with suppress(OperationalError):
                    seen.update(row_counts(warehouse))
            except Exception as error:
                seen.add(("error", str(error)))

    reader = threading.Thread(target=poll)
    reader.start()
    try:
        yield seen
    finally:
        done.set()
        reader.join()


def test_a_build_killed_anywhere_is_repaired_by_the_next(own_engine, tmp_path):
    warehouse, world = own_engine, tmp_path / "world"
    create_world(world, events=2000, days=3)
    warehouse.run("load", world)
    warehouse.run("build")
    before = row_counts(warehouse)
    continue_world(world)

    with Tripwire(warehouse.server) as wire, polling_reader(warehouse) as seen:

        def interrupt(pattern, *command, kill_engine=False):
            warehouse.give_up_runs()
            process = warehouse.fork(*command, **wire.environment)
            wire.arm(pattern, warehouse.kill_engine if kill_engine else process.kill)
            output = process.communicate()
            assert wire.tripped.is_set() and process.returncode, (pattern, output)
            if kill_engine:
                warehouse.run("up")

        interrupt("attach partition", "load", world, kill_engine=True)
        warehouse.run("load", world)
        for victim, command, pattern in KILLS:
            interrupt(pattern, *command.split(), kill_engine=victim == "engine")
        assert warehouse.scratch_tables()

        repaired = warehouse.run("build")

    assert "holds the build lock" in repaired.stderr
    assert_small_marts_are_right(warehouse, [world])
    assert seen == before | row_counts(warehouse)
    assert warehouse.scratch_tables() == []
    after = warehouse.snapshot("ods", "dds", "dm")
    warehouse.run("build", "--full-refresh")
    assert warehouse.snapshot("ods", "dds", "dm") == after


def test_a_change_that_is_cut_short_at_any_write_is_finished_in_place(warehouse, tmp_path):
    first = Batch()
    for day in range(1, len(WRITES) + 1):
        first.visit(day, f"2025-01-0{day} 10:00:00")
    folders = [first.write(tmp_path)]
    warehouse.run("load", *folders)
    warehouse.run("build")
    tables = "select name, uuid from system.tables where database = 'dm_draft' and name != 'totals'"
    before = warehouse.rows(tables)

    with Tripwire(warehouse.server) as wire:
        for day, write in enumerate(WRITES, start=1):
            # It takes a session to another day, so a row goes and one comes.
            folders.append(
                Batch().event(f"+{day}", day, f"2024-12-0{day} 10:00:00").write(tmp_path)
            )
            warehouse.run("load", folders[-1])
            process = warehouse.fork("build", **wire.environment)
            wire.arm(write, process.kill)
            process.communicate()
            assert wire.tripped.is_set(), write
            warehouse.give_up_runs()

            warehouse.run("build")
            assert_small_marts_are_right(warehouse, folders)
            counted = (
                "select by_0, sum(weight) as n from meta.counts_sessions group by 1 having n != 0"
            )
            days = warehouse.rows("select date, count() from dm.sessions group by date")
            assert sorted(warehouse.rows(counted)) == sorted(days)

    assert warehouse.rows(tables) == before


def test_a_second_build_waits_or_is_refused(warehouse, tmp_path):
    warehouse.run("load", Batch().visit("a").write(tmp_path))
    impatient = []

    def try_meanwhile():
        impatient.append(warehouse.run("build", "--vars", "{lock_wait_s: 1}", code=3))

    with Tripwire(warehouse.server) as wire:
        wire.arm(FIRST_WRITE, try_meanwhile)
        first = warehouse.fork("build", **wire.environment)
        assert wire.tripped.wait(120)
        warehouse.run("build")
        first.communicate()

    assert "Another build holds the lock" in impatient[0].stderr
    assert (first.returncode, warehouse.count("dm.sessions"), warehouse.count("dq.release")) == (
        0,
        1,
        2,
    )


def test_a_build_that_was_paused_past_its_lock_writes_no_more(warehouse, tmp_path):
    warehouse.run("load", Batch().visit("a").write(tmp_path))
    told = []

    def take_over():
        paused.send_signal(signal.SIGSTOP)
        told.append(warehouse.run("status", "--check", code=1).stdout)
        warehouse.run("load", Batch().visit("b").write(tmp_path))
        warehouse.run("build")
        told.append((warehouse.snapshot("ods", "dds", "dm"), len(wire.statements)))
        paused.send_signal(signal.SIGCONT)

    with Tripwire(warehouse.server) as wire:
        wire.arm(FIRST_WRITE_OF_A_MART, take_over)
        paused = warehouse.fork("build", CLICKGATE_THREADS=1, **wire.environment)
        stopped = paused.communicate()[1]

    status, (tables, sent) = told
    assert "Last run: dbt build, dead" in status and "Did not finish" in status
    assert paused.returncode == 3 and "another has taken the build lock" in stopped
    writes = [text for text in wire.statements[sent:] if re.search(r"\*/\s*(?!select)\w", text)]
    assert [text for text in writes if "dq.runs" not in text] == []
    assert warehouse.snapshot("ods", "dds", "dm") == tables
    warehouse.run("status", "--check")


def test_a_stopped_engine_is_named(own_engine, small_project, tmp_path):
    slow = "select sleepEachRow(1) as n from numbers(300) settings max_block_size = 1"
    add_files(small_project, {"models/dds/slow.sql": slow})
    own_engine.run("load", Batch().visit("a").write(tmp_path))
    for command in (["build"], ["sql", "select sleep(3)"]):
        process = own_engine.fork(*command)
        mark = "sleepEachRow" if command == ["build"] else "sleep(3)"
        while mark not in str(own_engine.rows("select query from system.processes")):
            assert process.poll() is None
        if command == ["build"]:
            assert "Last run: dbt build, running" in own_engine.run("status").stdout
        own_engine.kill_engine()
        told = process.communicate()[1]
        own_engine.use_server()

        assert process.returncode == 3 and "Http Driver Exception" not in told
        assert told.splitlines()[-1].startswith("The embedded engine stopped")
