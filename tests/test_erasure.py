import json
import re

from clickgate.generate import create_world
from clickgate.mapping.reading import read_mapping
from clickgate.mapping.store import remap
from tests.support.lines import Batch, uid
from tests.support.oracle import assert_marts_are_right
from tests.support.small_project import make_erasable
from tests.support.tripwire import Tripwire
from tests.support.warehouse import LAYERS

EMAIL, IP = "Ann@example.org", "203.0.113.7"
TRACES = [EMAIL, IP, "anon-ann", *map(uid, ("phone", "laptop", "c1", "c2", "e1", "e2", "e3"))]


def anns_lines():
    batch = Batch().event("e1", "c1").event("e2", "c1", page="/confirmation").event("e3", "c2")
    batch.device("c1", "phone", user_custom_id=EMAIL).device("c2", "laptop", user_custom_id=EMAIL)
    batch.geo("c1", ip_address=IP).geo("c2", ip_address=IP)
    batch.add("geo", f'{{"ip_address": "{IP}", "cli').add(
        "device", f'{{"user_custom_id": "{EMAIL}", "cli'
    )
    return batch.add("browser", batch.lines["browser"][0][:-5])


def traces(warehouse):
    return {
        (table, trace)
        for table, rows in warehouse.snapshot(*LAYERS).items()
        for trace in TRACES
        if trace.lower().encode() in b"".join(rows).lower()
    }


def test_an_erased_person_is_gone_and_stays_gone(warehouse, tmp_path):
    world, calls = tmp_path / "world", tmp_path / "calls.jsonl"
    create_world(world, events=600, days=2)
    call = {"anonymousId": "anon-ann", "timestamp": "2025-01-01T10:00:00Z"}
    calls.write_text(
        json.dumps(call | {"type": "page"})
        + "\n"
        + json.dumps(call | {"type": "identify", "userId": EMAIL})
    )
    warehouse.run("load", world)
    warehouse.run("build")
    warehouse.run("load", anns_lines().write(tmp_path))
    warehouse.run("load", calls, "--mapping", "segment")
    warehouse.run("build")
    assert {"dm.sessions", "meta.changes_click", "ods.geo_by_click_errors"} <= {
        t for t, _ in traces(warehouse)
    }

    assert (
        "clicks 4, events 4, devices 3,"
        in warehouse.run("erase", "--user", uid("phone"), code=2).stdout
    )
    assert "No click has" in warehouse.run("erase", "--user", "nobody", "--yes", code=2).stderr
    # A red gate must not stand in the way, and neither must a crash.
    warehouse.run("load", Batch().event("orphan", "unknown").write(tmp_path))
    with Tripwire(warehouse.server) as wire:
        erasing = warehouse.fork("erase", "--user", uid("phone"), "--yes", **wire.environment)
        wire.arm(r"device_line` delete", erasing.kill)
        erasing.communicate()
        assert wire.tripped.is_set()
    assert "A gate is red" in warehouse.run("erase", "--user", uid("phone"), "--yes").stderr

    assert traces(warehouse) == set()
    assert_marts_are_right(warehouse, [world])
    assert warehouse.rows("select clicks, events from dq.erasures order by erased_at")[0] == (4, 4)

    # Other bytes, so that the files are not simply known as loaded; and one visit that was never seen.
    replay = anns_lines().event("e4", "c3").device("c3", "phone").geo("c3", ip_address=IP)
    for own in replay.lines.values():
        own.reverse()
    calls.write_text("\n".join(calls.read_text().splitlines()[::-1]))
    warehouse.run("load", replay.write(tmp_path))
    warehouse.run("load", calls, "--mapping", "segment")
    warehouse.run("dq", "accept", "orphan_events", "--reason", "test")
    warehouse.run("build", "--full-refresh")

    assert traces(warehouse) == set()
    assert_marts_are_right(warehouse, [world])


def test_expired_lines_leave_the_marts_whole_and_forbid_a_full_refresh(
    warehouse, small_project, tmp_path
):
    make_erasable(small_project)
    for stream, (line,) in Batch().visit("old").lines.items():
        row = "select {line:String}, now64(6) - interval 40 day"
        warehouse.client.command(
            f"insert into stg.{stream}_raw (raw, landed_at) {row}", {"line": line}
        )
    warehouse.run("load", Batch().visit("new").write(tmp_path))
    warehouse.run("build", "--vars", "{stg_retention_days: 30}")
    assert (warehouse.count("stg.browser_raw"), warehouse.count("dm.sessions")) == (1, 2)

    assert "would lose history" in warehouse.run("build", "--full-refresh", code=2).stderr
    assert "would lose history" in warehouse.run("dbt", "run", "--full-refresh", code=1).stdout
    warehouse.run("erase", "--user", uid("user new"), "--yes")
    assert warehouse.rows("select toString(session_id) from dm.sessions") == [(uid("old"),)]


def tablet_calls(file):
    """Anonymous page views, which only the identify calls give to anyone."""
    calls = [
        {"anonymousId": "family", "timestamp": f"2025-01-0{day}T10:0{minute}:00Z"} | own
        for day, customer in ((1, "ann-1"), (2, "ann1"))
        for minute, own in enumerate(
            (
                {"type": "page", "messageId": uid(f"call {day}")},
                {"type": "identify", "userId": customer},
            )
        )
    ]
    # One request, so that both people's calls are in one record.
    file.write_text(json.dumps({"batch": calls}))
    return file


def test_an_erasure_takes_one_person_of_a_shared_device(warehouse, tmp_path):
    ann, bob, batch = "ann-1", "ann1", Batch()
    visits = {
        "ann before she signs in": ("tablet", None, "01 09:00"),
        "ann signed in": ("tablet", ann, "01 12:00"),
        "bob before he signs in": ("tablet", "guest", "02 09:00"),
        "bob signed in": ("tablet", bob, "02 12:00"),
        "ann within his session": ("tablet", ann, "02 12:10"),
        "bob still in his session": ("tablet", None, "02 12:20"),
        "bob the last to sign in": ("tablet", bob, "03 09:00"),
        "bob afterwards": ("tablet", None, "04 09:00"),
        "bob on his phone": ("his phone", bob, "01 12:00"),
        "ann on her phone": ("her phone", ann.upper(), "01 15:00"),
        "ann there as a guest": ("her phone", "guest", "05 15:00"),
        "a guest": ("elsewhere", "guest", "01 12:00"),
        "bob by a correction": ("his phone", ann, "06 12:00"),
    }
    for name, (device, customer, at) in visits.items():
        batch.event(name, name, f"2025-01-{at}:00").geo(name, ip_address=IP)
        batch.device(name, device, user_custom_id=customer)
    batch.device("bob by a correction", "his phone", user_custom_id=bob)
    batch.device("bob signed in", "tablet")
    batch.event("bob on a click that was hers", "ann on her phone").browser(
        "bob on a click that was hers", "bob on his phone"
    )
    batch.device("bob on his phone", "her phone").device(
        "bob on his phone", "his phone", user_custom_id=bob
    )
    batch.browser("ann's renewal", "ann signed in", "2025-01-03 08:50:00", is_server=True)
    # More clicks than fit in a server's query parameter.
    for number in range(4000):
        batch.device(number, "her phone", user_custom_id=ann)
    warehouse.run("load", batch.write(tmp_path))
    warehouse.run("load", tablet_calls(tmp_path / "calls.jsonl"), "--mapping", "segment")

    assert "ignored_ids.csv" in warehouse.run("erase", "--user", "Guest", "--yes", code=2).stderr
    assert "2 customers" in warehouse.run("erase", "--user", uid("tablet"), code=2).stderr
    sizes = []

    def measure(body):
        sizes.extend([len(body)] * (b'name="param_' in body))
        return body

    with Tripwire(warehouse.server, measure) as wire:
        warehouse.run("erase", "--user", ann, "--yes", **wire.environment)
    assert max(*sizes, *(len(text.split()[0]) for text in wire.statements)) < 128 * 1024

    others = [name for name in (*visits, "bob on a click that was hers") if name[:3] != "ann"]
    his_call = "select toString(event_id) from dm.events where event_ts = '2025-01-02 10:00:00'"
    events = {event for (event,) in warehouse.rows("select toString(event_id) from dm.events")}
    assert events == {*map(uid, others), warehouse.value(his_call)}
    everything = b"".join(row for rows in warehouse.snapshot(*LAYERS).values() for row in rows)
    hers = [ann, uid("her phone"), uid("call 1"), *(uid(v) for v in visits if v.startswith("ann"))]
    assert re.findall("|".join(hers), everything.decode(errors="replace").lower()) == []
    plain = "select arrayJoin([sipHash128('ann-1'), sipHash128('ann1')])"
    assert warehouse.count(f"stg.erased_keys where key in ({plain})") == 0
    assert warehouse.count(f"dq.erasures where unhex(subject_hash) in ({plain})") == 0

    remap(warehouse.client, read_mapping("segment"), "segment")
    assert warehouse.count(f"stg.browser_raw where position(raw, '{uid('call 2')}') > 0") == 1
    later = Batch().event("his", "his").device("his", "tablet", user_custom_id=bob)
    later.event("hers", "hers").device("hers", "tablet", user_custom_id=ann)
    before = warehouse.count("stg.browser_raw")
    warehouse.run("load", later.write(tmp_path))
    assert warehouse.count("stg.browser_raw") == before + 1
    assert warehouse.count(f"stg.browser_raw where raw like '%{uid('his')}%'") == 1
