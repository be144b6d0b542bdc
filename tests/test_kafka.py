import json
import os
import re
import subprocess
import threading
import time

import pytest
from confluent_kafka import ConsumerGroupTopicPartitions, TopicPartition

from clickgate.common.settings import STREAMS
from clickgate.generate import create_world
from clickgate.kafka.consumers import consumers
from tests.support.airflow import wait_for
from tests.support.kafka import kafka_topics, needs_real_broker
from tests.support.lines import Batch, uid
from tests.support.oracle import assert_marts_are_right
from tests.support.small_project import make_erasable
from tests.support.traces import traces
from tests.support.tripwire import Tripwire

RESTART_BROKER = os.environ.get("CLICKGATE_TEST_RESTART_KAFKA")
SASL_BROKER = os.environ.get("CLICKGATE_TEST_KAFKA_SASL")


@pytest.fixture
def kafka():
    with kafka_topics() as topics:
        yield topics


def lines_of(folder):
    return {
        stream: [
            line
            for file in sorted(folder.rglob(f"{stream}_events.jsonl"))
            for line in file.read_text().splitlines()
            if line
        ]
        for stream in STREAMS
    }


def await_landing(warehouse, lines_by_stream):
    def has_landed():
        return all(
            set(lines)
            <= {raw for (raw,) in warehouse.rows(f"select distinct raw from stg.{s}_raw")}
            for s, lines in lines_by_stream.items()
        )

    wait_for(has_landed, 180)


def connect_with_long_blocks(warehouse, environment):
    """A block then lasts five seconds, not one, and so outlasts a command."""
    usual = b"kafka_flush_interval_ms = '1000'"
    long = b"kafka_flush_interval_ms = 5000, kafka_poll_timeout_ms = 1000"
    with Tripwire(warehouse.server, rewrite=lambda body: body.replace(usual, long)) as wire:
        warehouse.run("kafka", "connect", **environment | wire.environment)
    assert "= 5000" in warehouse.value("show create table kafka.device")


def await_new_block(warehouse):
    state = "select last_used, is_currently_used from system.kafka_consumers where table = 'device'"
    ((last_used, _),) = warehouse.rows(state)
    wait_for(lambda: (now := warehouse.rows(state)[0])[0] > last_used and now[1], 60)


def test_files_sent_through_kafka_give_the_right_marts(warehouse, kafka, tmp_path):
    create_world(tmp_path, events=1500, days=3, is_dirty=True)
    warehouse.run("kafka", "connect", **kafka.environment)
    kafka.send({"geo": [b"\xff\x00\n\n\x80", b"{"]})
    limited = warehouse.run("kafka", "produce", tmp_path, "--limit", 7, **kafka.environment)
    warehouse.run("kafka", "produce", tmp_path, **kafka.environment)
    await_landing(warehouse, lines_of(tmp_path))
    wait_for(lambda: f"{kafka.topics['browser']} 0," in warehouse.run("status").stdout, 60)
    warehouse.run("kafka", "disconnect")
    warehouse.run("build")

    assert limited.stdout.count(": 7 delivered") == 4 and warehouse.tables("kafka") == []
    assert_marts_are_right(warehouse, [tmp_path])
    binary = (
        "select origin, error_reason from ods.geo_by_click_errors where hex(raw) = 'FF000A0A80'"
    )
    assert warehouse.rows(binary) == [(kafka.topics["geo"], "invalid_utf8")]
    assert warehouse.count("stg.geo_raw where broker_at is null or origin_partition is null") == 0


def test_an_event_waits_for_its_click_until_the_grace_period_ends(warehouse, kafka):
    ahead, behind = Batch(), Batch()
    for number in range(120):
        ahead.browser(number, number)
        behind.device(number).geo(number).location(number)
    ahead.event("never", "never")
    warehouse.run("kafka", "connect", **kafka.environment)
    kafka.send(ahead.lines)
    await_landing(warehouse, ahead.lines)
    warehouse.run("build")
    assert "waiting for their click: 121" in warehouse.run("status").stdout
    assert warehouse.count("dds.event") == 0

    locations = {"location": behind.lines.pop("location")}
    kafka.send(behind.lines)
    await_landing(warehouse, behind.lines)
    warehouse.run("build")
    assert (warehouse.count("dm.events"), warehouse.count("dds.event_waiting")) == (120, 1)

    # The events were published while they waited for their locations, and are judged even so.
    red = warehouse.run("build", "--vars", "{grace_period_minutes: 0.02}", code=1).stdout
    assert "RED orphan_events: 1 failing row;" in red and "RED missing_location: 120" in red

    late = Batch().geo("never").lines | locations
    kafka.send(late)
    await_landing(warehouse, late)
    warehouse.run("build", "--vars", "{grace_period_minutes: 0.02}")
    assert warehouse.count("dm.events where page_url_path = '/home'") == 121


# CI runs this mark before it names a broker, which also covers the built-in cluster.
@pytest.mark.any_server
def test_a_topic_of_flat_records_takes_a_mapping(warehouse, kafka):
    topic = kafka.topics["geo"]
    warehouse.run("kafka", "connect", "--topic", topic, "--mapping", "segment", **kafka.environment)
    call = {"type": "page", "anonymousId": "a", "timestamp": "2025-01-01 10:00"}
    request = {"batch": [call | {"anonymousId": name} for name in "bc"]}
    kafka.send({"geo": [b"\xff", json.dumps(call), json.dumps(request)]})
    wait_for(lambda: warehouse.count("stg.browser_raw") == 4, 180)
    wait_for(lambda: warehouse.count("stg.device_raw") == 3, 60)

    pages = "stg.browser_raw where JSONExtractString(raw, 'event_type') = 'pageview'"
    assert warehouse.count(pages) == 3
    places = "select landed_at, origin_partition, origin_position from stg.{}_raw order by all"
    assert warehouse.rows(places.format("record")) == warehouse.rows(places.format("browser"))


def test_lines_go_to_partitions_by_key_and_empty_messages_are_counted(warehouse, kafka, tmp_path):
    batch = Batch()
    for number in range(40):
        batch.add("browser", {"properties": {"event_id": uid(-number)}, "event_id": uid(number)})
        batch.add("browser", {"event_id": uid(number).upper().replace("-", "")})
        # ClickHouse may commit a tombstone only with the partition's next message.
        batch.geo(number).device(number)
    warehouse.run("kafka", "connect", **kafka.environment)
    kafka.send({"geo": [None, b"", "{}", None], "device": [None]})
    warehouse.run("kafka", "produce", batch.write(tmp_path), **kafka.environment)
    await_landing(warehouse, batch.lines)

    places = warehouse.rows(
        "select distinct toUUID(JSONExtractString(raw, 'event_id')), origin_partition from stg.browser_raw"
    )
    assert len(places) == 40 and len({partition for _, partition in places}) > 1
    counts = ", ".join(
        f"{kafka.topics[stream]} {count}"
        for stream, count in {"browser": 0, "device": 1, "geo": 3, "location": 0}.items()
    )
    wait_for(lambda: f"empty, erased): {counts}" in warehouse.run("status").stdout, 60)


def test_an_erased_customer_lands_from_no_topic(warehouse, small_project, kafka, tmp_path):
    make_erasable(small_project)
    email, flat = "ann@example.org", kafka.topics["geo"]
    known = Batch().event("e", "c").device("c", "phone", user_custom_id=email)
    warehouse.run("load", known.write(tmp_path))
    other = kafka.environment | {"KAFKA_TOPIC_GEO": "unused"}
    connect_with_long_blocks(warehouse, other)
    warehouse.run("kafka", "connect", "--topic", flat, "--mapping", "segment", **other)
    warehouse.run("erase", "--user", email, "--yes")
    # As format 1.0 left it: a customer number's plain hash, and a view that does not look for it.
    for statement in (
        "insert into stg.erased_keys select sipHash128('c42')",
        "alter table kafka.device_to_stg modify query select raw from kafka.device",
        "drop table stg.format_revision",
    ):
        warehouse.client.command(statement)
    # The messages below would join this block, which began with the old view.
    await_new_block(warehouse)
    warehouse.run("up")

    def lines(customer, device="new device"):
        batch = Batch().device(customer, device, user_custom_id=customer)
        call = {"type": "track", "event": "Order Completed", "properties": {"total": len(customer)}}
        call |= {"anonymousId": "new", "userId": customer, "timestamp": 1735725600}
        return {"device": batch.lines["device"], "geo": [json.dumps(call)]}

    url = "https://shop.example/?next=%2F%3Fto%3D"
    kafka.send(Batch().location("x", page_url=f"{url}Ann%40example.org").lines)
    for sent in (lines(email.title()), lines("C42"), lines("d'ann@example.org", "phone")):
        kafka.send(sent)

    def is_read():
        status = warehouse.run("status").stdout.partition("gave no row")[2]
        return all(f"{topic} 2" in status for topic in (kafka.topics["device"], flat))

    def values(stream, *path):
        field = f"JSONExtractString(raw, {', '.join(map(repr, path))})"
        return sorted(value for (value,) in warehouse.rows(f"select {field} from stg.{stream}_raw"))

    wait_for(lambda: warehouse.count("stg.device_raw") >= 2 and is_read(), 60)
    # Her phone is another's now.
    kafka.send(Batch().device("later", "phone").lines)
    wait_for(
        lambda: warehouse.count("stg.device_raw") == 3 and any(values("location", "page_url")), 60
    )
    assert values("device", "user_custom_id") == ["", *["d'ann@example.org"] * 2]
    assert re.fullmatch(
        rf"{re.escape(url)}erased-\w+@redacted.invalid", max(values("location", "page_url"))
    )
    assert warehouse.count("stg.record_raw") == 1
    orders = [json.loads(event)["properties"] for event in values("table", "erased_event")]
    assert sorted(json.loads(order)["total"] for order in orders) == [3, len(email)]


@needs_real_broker
@pytest.mark.skipif(not SASL_BROKER, reason="CLICKGATE_TEST_KAFKA_SASL is not set")
def test_the_password_is_in_no_definition(warehouse, kafka):
    login = kafka.environment | {
        "KAFKA_BOOTSTRAP_SERVERS": SASL_BROKER,
        "KAFKA_SECURITY_PROTOCOL": "sasl_plaintext",
        "KAFKA_SASL_MECHANISM": "PLAIN",
        "KAFKA_SASL_USERNAME": "shop",
        "KAFKA_SASL_PASSWORD": "kafka-t0psecret",
    }
    kafka.send(lines := Batch().visit("a").lines)
    warehouse.run("kafka", "connect", **login)
    await_landing(warehouse, lines)

    places = traces(warehouse, "kafka-t0psecret")
    assert [place.rpartition("/")[2] for place in places] == ["kafka_login.sql"]
    warehouse.run("kafka", "disconnect")
    assert traces(warehouse, "kafka-t0psecret") == {}


def test_a_broker_that_is_gone_never_stops_the_engine(own_engine, kafka):
    gone = kafka.environment | {"KAFKA_BOOTSTRAP_SERVERS_FOR_CLICKHOUSE": "127.0.0.1:1"}
    own_engine.run("kafka", "connect", **gone)
    own_engine.kill_engine()
    own_engine.run("up")

    wait_for(lambda: "Kafka error on" in own_engine.run("status").stdout, 60)
    own_engine.run("down")
    assert own_engine.run("sql", "select count() from stg.geo_raw").stdout == "0\n"


@needs_real_broker
def test_no_event_is_lost_or_doubled_by_crashes_and_replays(own_engine, kafka, tmp_path):
    """On the shipped models, whose grace period lets a build pass while one topic lags."""
    warehouse = own_engine
    create_world(tmp_path, events=3000, days=2)
    lines = lines_of(tmp_path)
    warehouse.run("kafka", "connect", **kafka.environment)

    def part(start, end):
        return {stream: own[start:end] for stream, own in lines.items()}

    def trickle():
        for start in range(0, 2000, 40):
            kafka.send(part(start, start + 40))
            time.sleep(0.7)

    producer = threading.Thread(target=trickle)
    producer.start()
    wait_for(lambda: warehouse.count("stg.browser_raw"))
    doomed = warehouse.fork("build")
    wait_for(lambda: warehouse.tables("ods"))
    warehouse.kill_engine()
    doomed.communicate()
    building = warehouse.fork("build")
    if RESTART_BROKER:
        subprocess.run(RESTART_BROKER, shell=True, check=True)
    producer.join()
    assert building.communicate() and building.returncode == 0
    await_landing(warehouse, part(0, 2000))

    # Created again under a live consumer, and filled past the offset that it had reached.
    topic = kafka.topics["browser"]
    kafka.admin.delete_topics([topic])[topic].result()
    kafka.create(topic)
    kafka.send({"browser": lines["browser"][::-1]})
    kafka.send({stream: own for stream, own in part(2000, None).items() if stream != "browser"})
    # Whether the consumer skips them depends on how soon it looks. If it does, plain dbt stops.
    plain = warehouse.run("dbt", "run", "--select", "browser_line", code=None)
    landed = {raw for (raw,) in warehouse.rows("select raw from stg.browser_raw")}
    assert lines["browser"][-1] in landed or "was created again, and its first" in plain.stdout
    assert "was created again" in warehouse.run("build", code=None).stderr
    await_landing(warehouse, lines)

    (geo,) = (c for c in consumers(warehouse.client) if c.topic == kafka.topics["geo"])
    warehouse.run("kafka", "disconnect")
    landed = warehouse.count("stg.geo_raw")
    rewind = [
        ConsumerGroupTopicPartitions(geo.group, [TopicPartition(geo.topic, p, 0) for p in (0, 1)])
    ]

    def is_rewound():
        # The broker refuses until the consumer's session has timed out.
        answer = kafka.admin.alter_consumer_group_offsets(rewind)[geo.group].result()
        return not any(partition.error for partition in answer.topic_partitions)

    wait_for(is_rewound, 60)
    warehouse.run("kafka", "connect", **kafka.environment)
    wait_for(lambda: warehouse.count("stg.geo_raw") >= landed + 3000, 120)

    warehouse.run("build")
    assert_marts_are_right(warehouse, [tmp_path])
