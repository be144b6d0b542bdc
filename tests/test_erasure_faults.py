"""Erasures under a red gate or a rollback, of expired lines, and that are killed."""

import json
import os
import re

import pytest

from clickgate.generate import create_world
from tests.support.lines import Batch, uid
from tests.support.oracle import assert_marts_are_right
from tests.support.small_project import make_erasable
from tests.support.traces import traces
from tests.support.tripwire import Tripwire

EMAIL, IP = "Ann@example.org", "203.0.113.7"
HERS = "|".join(
    [EMAIL, IP, "anon-ann", *map(uid, ("phone", "laptop", "c1", "c2", "e1", "e2", "e3"))]
)
WRITE = (
    r"\A[^\n]*?(/\*.*?\*/)?\s*\b(insert|alter|delete|create|drop|truncate|exchange|rename|backup)\b"
)


def anns_lines():
    batch = Batch().event("e1", "c1").event("e2", "c1", page="/confirmation").event("e3", "c2")
    batch.device("c1", "phone", user_custom_id=EMAIL).device("c2", "laptop", user_custom_id=EMAIL)
    return batch.geo("c1", ip_address=IP).geo("c2", ip_address=IP)


def with_broken_lines(batch):
    batch.add("geo", f'{{"ip_address": "{IP}", "cli')
    batch.add("device", f'{{"user_custom_id": "{EMAIL}", "cli')
    return batch.add("browser", batch.lines["browser"][0][:-5])


def test_under_a_red_gate_the_marts_are_corrected(warehouse, tmp_path):
    world, calls = tmp_path / "world", tmp_path / "calls.jsonl"
    create_world(world, events=600, days=2)
    call = {"anonymousId": "anon-ann", "timestamp": "2025-01-01T10:00:00Z"}
    identify = {"type": "identify", "userId": EMAIL}
    calls.write_text(f"{json.dumps(call | {'type': 'page'})}\n{json.dumps(call | identify)}")
    warehouse.run("load", world, with_broken_lines(anns_lines()).write(tmp_path), calls)
    warehouse.run("build")
    warehouse.run("load", Batch().event("orphan", "unknown").write(tmp_path))
    assert {"`dm`.`sessions`", "`ods`.`geo_by_click_errors`"} <= set(traces(warehouse, HERS))

    erased = warehouse.run("erase", "--user", uid("phone"), "--yes")

    assert "clicks 4, events 4, devices 3," in erased.stdout and "A gate is red" in erased.stderr
    assert traces(warehouse, HERS) == {}
    assert_marts_are_right(warehouse, [world])
    assert warehouse.rows("select clicks, events from dq.erasures") == [(4, 4)]

    # Other bytes, so that the files are not simply known as loaded; and one visit that was never seen.
    replay = with_broken_lines(anns_lines())
    replay.event("e4", "c3").device("c3", "phone").geo("c3", ip_address=IP)
    for own in replay.lines.values():
        own.reverse()
    calls.write_text("\n".join(calls.read_text().splitlines()[::-1]))
    told = warehouse.run("load", replay.write(tmp_path), calls).stdout
    warehouse.run("dq", "accept", "orphan_events", "--reason", "test")
    warehouse.run("build")

    assert "Landed 0 records" in told and "19 kept out" in told
    assert_marts_are_right(warehouse, [world])


def test_expired_lines_are_erased_and_forbid_a_full_refresh(warehouse, small_project, tmp_path):
    make_erasable(small_project)
    old = anns_lines().visit("old").browser("mention", "old", event_type=f"wrote to {EMAIL}")
    for stream, lines in old.lines.items():
        rows = "select arrayJoin({lines:Array(String)}), now64(6) - interval 40 day"
        warehouse.client.command(
            f"insert into stg.{stream}_raw (raw, landed_at) {rows}", {"lines": lines}
        )
    warehouse.run("load", Batch().visit("new").write(tmp_path))
    warehouse.run("build", "--vars", "{stg_retention_days: 30}")
    assert (warehouse.count("stg.browser_raw"), warehouse.count("dm.sessions")) == (1, 4)

    assert "would lose history" in warehouse.run("build", "--full-refresh", code=2).stderr
    assert "would lose history" in warehouse.run("dbt", "run", "--full-refresh", code=1).stdout
    assert "events 3" in warehouse.run("erase", "--user", EMAIL, code=2).stdout
    assert warehouse.count("dm.sessions") == 4
    warehouse.run("erase", "--user", EMAIL, "--user", uid("user new"), "--yes")

    assert warehouse.rows("select toString(session_id), events from dm.sessions") == [
        (uid("old"), 2)
    ]
    assert (
        warehouse.count("dds.event where event_type like 'wrote to erased-%@redacted.invalid'") == 1
    )
    assert traces(warehouse, HERS) == {}
    assert "erased before" in warehouse.run("erase", "--user", EMAIL, "--yes").stderr


def kill_at(warehouse, pattern, *command, after=0):
    """Whether the command came that far."""
    with Tripwire(warehouse.server) as wire:
        process = warehouse.fork(*command, **wire.environment)
        wire.arm(pattern, process.kill, after)
        process.communicate()
    warehouse.give_up_runs()
    for claim in warehouse.tables("meta"):
        if "landing_lock" in claim:
            warehouse.client.command(f"drop table {claim}")
    return wire.tripped.is_set(), wire.statements


def two_releases(warehouse, folder):
    warehouse.run("load", anns_lines().visit("b").write(folder))
    warehouse.run("build")
    later = (
        Batch().browser("mention", "b", event_type=f"wrote to {EMAIL}").geo("c1", geo_country="FR")
    )
    warehouse.run("load", later.write(folder))
    warehouse.run("build")


def assert_is_finished(warehouse):
    assert traces(warehouse, HERS) == {}
    assert warehouse.rows("select toString(session_id) from dm.sessions") == [(uid("b"),)]
    assert (warehouse.count("dds.event"), warehouse.count("dq.erasures")) == (2, 1)
    assert "erasure" not in warehouse.run("status").stdout


def test_a_killed_erasure_is_finished_by_the_next_build(warehouse, small_project, tmp_path):
    make_erasable(small_project)
    two_releases(warehouse, tmp_path)
    warehouse.run("rollback")

    assert kill_at(warehouse, r"insert into stg.erasing\b", "erase", "--user", EMAIL, "--yes")[0]
    for refused in (["dbt", "run"], ["publish"]):
        told = warehouse.run(*refused, code=None)
        assert told.returncode and "`clickgate build` finishes it" in told.stdout + told.stderr
    for step in (r"alter table stg.\w+_raw", r"delete from `ods`", r"alter table `dm`"):
        assert kill_at(warehouse, step, "build")[0], step
        assert "An erasure is unfinished" in warehouse.run("status", "--check", code=1).stdout
        assert warehouse.count("dq.erasures") == 0

    assert "totals count them until" in warehouse.run("build").stderr
    assert_is_finished(warehouse)


@pytest.mark.skipif(
    not os.environ.get("CLICKGATE_TEST_EVERY_KILL"), reason="It takes many minutes."
)
def test_a_kill_after_each_write(warehouse, small_project, tmp_path):
    make_erasable(small_project)
    erase = ("erase", "--user", EMAIL, "--yes")
    two_releases(warehouse, tmp_path)
    _, statements = kill_at(warehouse, r"\A\Z", *erase)
    writes = [n for n, text in enumerate(statements) if re.search(WRITE, text, re.I | re.S)]
    recorded = next(n for n in writes if re.search(r"(?i)insert into stg.erasing\b", statements[n]))

    for number in writes[writes.index(recorded) :]:
        two_releases(warehouse.reset(), tmp_path)
        kill_at(warehouse, ".", *erase, after=number)
        is_named = "An erasure is unfinished" in warehouse.run("status").stdout
        assert is_named or not warehouse.count(f"ods.geo_line where click_id = '{uid('c1')}'"), (
            number
        )
        warehouse.run("build")
        if not is_named:
            # Through the proxy it took the engine for a server, and left its old parts and query log.
            continue
        assert_is_finished(warehouse)
    print(f"{len(writes) - writes.index(recorded)} kills")
