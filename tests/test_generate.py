import json
from collections import Counter

import pytest

from clickgate.common.errors import Refused
from clickgate.generate import continue_world, create_world
from tests.support.oracle import sessions_of


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.jsonl")}


def test_a_seed_gives_the_same_bytes(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        create_world(tmp_path / name, events=500, days=2, seed=seed, is_dirty=True)

    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


@pytest.mark.parametrize(("events", "days"), [(1, 1), (3, 7), (1001, 3)])
def test_it_writes_exactly_the_events_asked_for(tmp_path, events, days):
    create_world(tmp_path, events, days)
    files = tmp_path.rglob("browser_events.jsonl")

    assert (
        len({json.loads(line)["event_id"] for f in files for line in f.read_text().splitlines()})
        == events
    )


def test_the_traffic_is_plausible(tmp_path):
    create_world(tmp_path, events=40_000, days=10)
    events, sessions = sessions_of([tmp_path])
    by_hour = Counter(session.first.at.hour for session in sessions)

    def conversion(channel):
        own = [session.converted for session in sessions if session.channel == channel]
        return sum(own) / len(own)

    assert 0.9 * events < sum(len(session.events) for session in sessions) < events
    assert 0.1 < sum(not session.is_new for session in sessions) / len(sessions) < 0.5
    assert by_hour[19] > 2 * by_hour[3]
    assert conversion("Email") > 2 * conversion("Paid Social") > 0
    assert all(bool(session.revenue) == session.converted for session in sessions)


def test_the_next_day_keeps_the_past_and_brings_users_back(tmp_path):
    create_world(tmp_path, events=3000, days=3)
    past = contents(tmp_path)
    day = continue_world(tmp_path)

    assert day.name == "day=2025-01-04" and past.items() < contents(tmp_path).items()
    assert any(s.date.day == 4 and not s.is_new for s in sessions_of([tmp_path])[1])


def test_it_does_not_write_over_other_files(tmp_path):
    (tmp_path / "day=2025-01-01").mkdir()
    (tmp_path / "day=2025-01-01" / "geo_events.jsonl").write_text("mine")

    with pytest.raises(Refused, match="did not write"):
        create_world(tmp_path, events=10)
