"""How the reading of Kafka goes, for `clickgate status` and the metrics."""

from contextlib import suppress
from dataclasses import dataclass

from clickhouse_connect.driver import Client

from clickgate.common.errors import ClickgateError
from clickgate.common.settings import database
from clickgate.kafka.broker import Broker, Position
from clickgate.kafka.consumers import Consumer, consumers


@dataclass(frozen=True)
class Topic:
    name: str
    lag: int | None
    # By where the fault lies.
    faults: dict[str, bool]


def topics(client: Client) -> list[Topic]:
    connected = consumers(client)
    errors, positions = _errors(client) if connected else {}, {}
    # The first failure ends it, since each would take a timeout.
    with suppress(ClickgateError):
        for consumer in connected:
            positions[consumer] = _positions(consumer)
    return [
        Topic(
            consumer.topic,
            _lag(positions[consumer]) if positions.get(consumer) else None,
            {
                "broker": consumer not in positions,
                "topic": positions.get(consumer) == {},
                "consumer": consumer.name in errors,
            },
        )
        for consumer in connected
    ]


def describe(client: Client) -> list[str]:
    connected = consumers(client)
    if not connected:
        return ["Kafka: not connected"]
    lags, gaps = [], []
    try:
        for consumer in connected:
            positions = _positions(consumer)
            lag = _lag(positions)
            lags.append(f"{consumer.topic} " + (f"{lag:,}" if positions else "does not exist"))
            gaps.append(f"{consumer.topic} {_without_a_row(client, consumer, positions):,}")
        lines = [
            f"Kafka lag: {', '.join(lags)}",
            f"Kafka messages that gave no row (tombstones, empty, erased): {', '.join(gaps)}",
        ]
    except ClickgateError as error:
        lines = [f"Kafka lag: unknown. {error}"]
    return [*lines, *(f"Kafka error on {name}: {text}" for name, text in _errors(client).items())]


def _positions(consumer: Consumer) -> dict[int, Position]:
    return Broker.from_environment(consumer.address).positions(consumer.group, consumer.topic)


def _lag(positions: dict[int, Position]) -> int:
    return sum(position.end - position.read_to for position in positions.values())


def _errors(client: Client) -> dict[str, str]:
    """By consumer, of the last five minutes."""
    errors = client.query(
        "select table, any(splitByChar('\\n', exceptions.text[-1])[1]) from system.kafka_consumers "
        "where database = {kafka:String} and exceptions.time[-1] > now() - interval 5 minute "
        "group by table order by table",
        {"kafka": database("kafka")},
    ).result_rows
    return dict(errors)  # type: ignore[arg-type]


def _without_a_row(client: Client, consumer: Consumer, positions: dict[int, Position]) -> int:
    """ClickHouse makes no row of a tombstone or an empty message, so only the offsets tell."""
    stg, missing = database("stg"), 0
    has_expired = client.command(f"select count() from {stg}.expired_days")
    for partition, (first, read_to, _) in positions.items():
        landed, oldest = client.query(
            f"select groupBitmap(origin_position), minOrNull(origin_position) from {consumer.target} "
            f"where origin = {{topic:String}} and origin_partition = {partition} "
            f"and origin_position < {read_to} and landed_at >= "
            # A topic that is created again uses its offsets again.
            f"(select max(seen_at) from {stg}.kafka_topics where topic = {{topic:String}})",
            {"topic": consumer.topic},
        ).result_rows[0]
        oldest = read_to if oldest is None else oldest
        missing += read_to - (oldest if has_expired else min(oldest, first)) - landed
    return missing
