import json
from datetime import UTC, datetime, timedelta

from prometheus_client.parser import text_string_to_metric_families

from tests.support.lines import INSERT_ORPHAN, ORPHAN_CLICK, Batch, uid


def visits(count, name="v"):
    batch = Batch()
    for number in range(count):
        batch.visit(f"{name}{number}")
    return batch


def results(warehouse, check):
    query = "select status, value from dq.check_results where check_name = {c:String} order by checked_at"
    return warehouse.rows(query, c=check)


def test_a_broken_or_lost_stream_stays_red_until_accepted_or_mended(warehouse, tmp_path):
    # Published history must not dilute the share of what is new.
    warehouse.run("load", visits(3000, "old").write(tmp_path))
    warehouse.run("build")
    before = warehouse.snapshot("dm")

    broken = visits(5, "new")
    for number in range(100):
        broken.add("browser", f"<html>{number}")
    warehouse.run("load", broken.write(tmp_path))
    for _ in range(2):
        assert (
            "RED rejected_lines_browser: 100 failing rows; value 0.9524, breaks at > 0.05."
            in warehouse.run("build", code=1).stdout
        )
    assert results(warehouse, "rejected_lines_browser") == [("pass", 0), *[("fail", 100 / 105)] * 2]
    assert results(warehouse, "marts_agree")[-1] == ("skipped", None)
    warehouse.run(
        "dq", "accept", "rejected_lines", "--reason", "the proxy's error page; it's known"
    )

    no_location = visits(100, "bare")
    locations = Batch()
    locations.lines["location"] = no_location.lines.pop("location")
    # Under half of the batch, and far more than this warehouse usually lacks.
    warehouse.run("load", no_location.write(tmp_path), visits(150, "whole").write(tmp_path))
    for _ in range(2):
        red = warehouse.run("build", code=1)
        assert "RED missing_location" in red.stdout and "RED rejected" not in red.stdout
    assert warehouse.snapshot("dm") == before

    warehouse.run("load", locations.write(tmp_path))
    warehouse.run("build")
    assert warehouse.count("dm.events where page_url_path = '/home'") == 3255


def test_a_backfill_hides_no_lost_day_and_no_lost_money(warehouse, tmp_path):
    month, lost = Batch(), Batch()
    for day in range(1, 31):
        for number in range(110):
            name, at = f"{day}/{number}", f"2025-01-{day:02} 10:00:00"
            month.browser(name, name, at).geo(name)
            (lost if day == 7 else month).device(name)
            (lost if day == 8 else month).location(name)
            if day == 9:
                month.browser("x", "x", at, event_id="undefined")
    for name, revenue in {"a": "$19.99", "b": "1,234", "c": "19.99"}.items():
        month.event(name, "1/1", event_type="purchase", properties={"revenue": revenue})
    broken = tmp_path / "geo_events.jsonl"
    broken.write_text("{}\n" * 100)
    warehouse.run("load", month.write(tmp_path), broken)

    red = warehouse.run("build", code=1).stdout
    assert "rejected_lines_browser: 110 failing rows; value 0.5," in red
    assert "rejected_lines_geo: 100 failing rows; value 1," in red and f"in={broken}" in red
    assert "unreadable_revenue: 2 failing rows" in red and "revenue=$19.99" in red
    # No mart exists yet, and dds is behind the red gates.
    checked = warehouse.run("dq", "run", "integrity")
    assert "Not checked" in checked.stderr and "UNKNOWN_TABLE" not in checked.stderr
    assert "unreadable_revenue is red" in warehouse.run("status", "--check", code=1).stderr

    warehouse.run("dq", "accept", "rejected_lines", "--reason", "known")
    mended = Batch().browser("a", "1/1", event_type="purchase", properties={"revenue": 19.99})
    warehouse.run("load", mended.write(tmp_path))
    assert "unreadable_revenue: 1 failing row;" in warehouse.run("build", code=1).stdout
    warehouse.run("dq", "accept", "unreadable_revenue", "--reason", "a test order")
    red = warehouse.run("build", code=1).stdout
    assert "missing_device: 110 failing rows; value 1," in red and "in=2025-01-07" in red
    assert "missing_location: 110 failing rows; value 1," in red and "in=2025-01-08" in red

    warehouse.run("load", lost.write(tmp_path))
    warehouse.run("build")
    assert float(warehouse.value("select sum(revenue) from dm.daily_kpi")) == 39.98
    warehouse.run("status", "--check")
    assert "stale" in warehouse.run("status", "--check", "--max-age", 0, code=1).stderr


def test_accepted_orphans_wait_in_quarantine_for_their_click(warehouse, tmp_path):
    warehouse.run("load", Batch().visit("a").event("o1", "c1").write(tmp_path))
    warehouse.run("build", code=1)
    warehouse.run("sql", INSERT_ORPHAN)
    warehouse.run("build", code=1)

    status = warehouse.run("status").stdout
    first_red = warehouse.value(
        "select min(checked_at) from dq.check_results where status = 'fail'"
    )
    for told in (
        "orphan_events",
        "value 2",
        f"Since {first_red:%F %T}",
        uid("c1"),
        "dq accept orphan_events",
    ):
        assert told in status
    metrics = text_string_to_metric_families(
        warehouse.run("status", "--format", "prometheus").stdout
    )
    broken = next(family for family in metrics if family.name == "clickgate_check_broken").samples
    assert [s.labels["check"] for s in broken if s.value and s.labels["mode"] == "gate"] == [
        "orphan_events"
    ]

    assert (
        "nothing to accept"
        in warehouse.run("dq", "accept", "unique_event", "--reason", "x", code=2).stderr
    )
    warehouse.run("dq", "accept", "orphan_events", "--reason", "lost for good", "--by", "on call")
    assert warehouse.rows("select accepted_by, reason, accepted_rows from dq.acceptances") == [
        ("on call", "lost for good", 2)
    ]
    warehouse.run("build")
    assert (warehouse.count("dm.events"), warehouse.count("dds.event_quarantine")) == (1, 2)

    # The same click, but an event that the acceptance did not cover.
    warehouse.run("load", Batch().event("o2", "c1").write(tmp_path))
    assert (
        "orphan_events: 1 failing row;" in warehouse.run("build", "--full-refresh", code=1).stdout
    )
    assert len(results(warehouse, "orphan_events")) == 4

    warehouse.run(
        "load", Batch().device("c1").add("geo", {"click_id": ORPHAN_CLICK}).write(tmp_path)
    )
    warehouse.run("build")
    assert (warehouse.count("dm.events"), warehouse.count("dds.event_quarantine")) == (4, 0)


def test_a_group_has_a_status_for_each_date(warehouse, tmp_path):
    now = datetime.now(UTC)
    batch = Batch().geo("c").device("c")
    for day, events in {
        "2025-01-02": 10,
        "2025-01-09": 12,
        "2025-01-16": 2,
        f"{now - timedelta(7):%F}": 10,
    }.items():
        for number in range(events):
            batch.event(f"{day}/{number}", "c", f"{day} 10:00:00", event_type="it's {{ odd }}")
    warehouse.run("load", batch.event("today", "c", f"{now:%F %T}").write(tmp_path))
    warehouse.run("build")

    def run(*options):
        return int(warehouse.run("dq", "run", "volume", *options).stdout.split("\t")[1])

    assert json.loads(
        warehouse.run("dq", "status", "volume", "--date", "2025-01-09", "--json").stdout
    ) == {"2025-01-09": -2}
    assert run("--date", "2025-01-09", "--where", "event_type=it's {{ odd }}") == 1
    assert run("--date", "2025-01-16") == -1
    # Today has a tenth of last week's events, but it is not over.
    assert run() == 1
    assert "No dbt test" in warehouse.run("dq", "run", "nothing", code=2).stderr

    warehouse.run("dq", "run", "integrity", "--date", "2025-01-09")
    assert warehouse.count("dq.check_results where status = 'error'") == 0
