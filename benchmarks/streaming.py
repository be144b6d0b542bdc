"""How fast STG drains a backlog in Kafka, and how long one new event takes to reach a mart."""

import os
import statistics
import time
from functools import partial
from pathlib import Path

from clickhouse_connect.driver import Client

from benchmarks import measure
from benchmarks.measure import DAYS, REPEATS, clickgate, timed
from clickgate.common.settings import STREAMS
from tests.support.kafka import REAL_BROKER, Kafka, kafka_topics
from tests.support.lines import Batch, uid


def run(events: int, work: Path) -> None:
    if not REAL_BROKER:
        print("\nStreaming is not measured: KAFKA_BOOTSTRAP_SERVERS is not set.")
        return
    messages = events * len(STREAMS)
    clickgate("generate", work / "world", "--events", events, "--days", DAYS)
    with kafka_topics() as kafka, measure.fresh_warehouse(work / "home") as client:
        os.environ.update(kafka.environment)
        produce_s = timed(client, partial(clickgate, "kafka", "produce", work / "world"))

        def drain() -> None:
            clickgate("kafka", "connect")
            _await_lines(client, messages)

        drain_s = timed(client, drain)
        clickgate("build")
        to_mart = [timed(client, partial(_one_visit, client, kafka, n)) for n in range(REPEATS)]
    measure.print_figures(
        f"{messages:,} messages",
        {
            "produce, thousand messages/s": messages / 1000 / produce_s,
            "Kafka to STG, thousand messages/s": messages / 1000 / drain_s,
            "produce to mart, s": statistics.median(to_mart),
        },
    )


def _one_visit(client: Client, kafka: Kafka, number: int) -> None:
    landed = _lines(client)
    kafka.send(Batch().visit(number).lines)
    _await_lines(client, landed + len(STREAMS))
    clickgate("build")
    assert client.command(f"select count() from dm.events where event_id = '{uid(number)}'") == 1


def _lines(client: Client) -> int:
    return sum(int(str(client.command(f"select count() from stg.{s}_raw"))) for s in STREAMS)


def _await_lines(client: Client, lines: int) -> None:
    while _lines(client) < lines:
        time.sleep(0.2)
