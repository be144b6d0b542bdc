"""ClickHouse's Kafka tables, each with a view that lands its messages in STG."""

import json
import os
from dataclasses import dataclass

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str

from clickgate.errors import ClickgateError
from clickgate.kafka.broker import Broker
from clickgate.settings import database


@dataclass(frozen=True)
class Consumer:
    topic: str
    group: str
    # As this machine reaches the broker, which ClickHouse may know by another name.
    address: str
    last_error: str | None


def connect(client: Client, broker: Broker) -> None:
    """Safe to repeat: the group's committed offsets say where to go on."""
    for stream, topic in broker.topics.items():
        consume(client, broker, topic, stream, f"{stream}_raw")


def consume(client: Client, broker: Broker, topic: str, name: str, stg_table: str) -> None:
    kafka = database("kafka")
    group = f"{_group_prefix(client)}.{topic}"
    options = {
        "kafka_broker_list": broker.address_for_clickhouse,
        "kafka_topic_list": topic,
        "kafka_group_name": group,
        # Whole messages, unparsed. A view that throws would get the same block again for ever.
        "kafka_format": "RawBLOB",
        "kafka_flush_interval_ms": "1000",
        **{variable.lower(): value for variable, value in broker.security.items()},
    }
    note = json.dumps({"topic": topic, "group": group, "address": broker.address})
    client.command(f"create database if not exists {kafka}")
    client.command(f"drop view if exists {kafka}.{name}_to_stg sync")
    client.command(f"drop table if exists {kafka}.{name} sync")
    client.command(
        f"create table {kafka}.{name} (raw String) engine = Kafka "
        f"settings {', '.join(f'{key} = {format_str(value)}' for key, value in options.items())} "
        f"comment {format_str(note)}"
    )
    client.command(
        f"""create materialized view {kafka}.{name}_to_stg to {database("stg")}.{stg_table} as
        select
            raw,
            _topic as origin,
            toInt32(_partition) as origin_partition,
            _offset as origin_position,
            _timestamp_ms as broker_at
        from {kafka}.{name}"""
    )


def _group_prefix(client: Client) -> str:
    """By default one per warehouse: two that shared a group would each get half the messages."""
    query = "select toString(uuid) from system.databases where name = {stg:String}"
    own = f"clickgate-{client.query(query, {'stg': database('stg')}).first_row[0][:8]}"
    return os.environ.get("KAFKA_CONSUMER_GROUP") or own


def disconnect(client: Client) -> None:
    client.command(f"drop database if exists {database('kafka')} sync")


def consumers(client: Client) -> list[Consumer]:
    rows = client.query(
        """
        select comment, last_error
        from system.tables
        left join (
            select table, any(exceptions.text[-1]) as last_error from system.kafka_consumers
            where database = {kafka:String} and exceptions.time[-1] > now() - interval 5 minute
            group by table
        ) as errors on name = errors.table
        where database = {kafka:String} and engine = 'Kafka'
        order by name
        """,
        {"kafka": database("kafka")},
    ).result_rows
    return [
        Consumer(**json.loads(note), last_error=(error or "").partition("\n")[0] or None)
        for note, error in rows
    ]


def lags(connected: list[Consumer]) -> dict[str, int]:
    found: dict[str, int] = {}
    for consumer in connected:
        found |= Broker.from_environment(consumer.address).lag(consumer.group, [consumer.topic])
    return found


def describe(client: Client) -> list[str]:
    connected = consumers(client)
    if not connected:
        return ["Kafka: not connected"]
    try:
        lag = lags(connected)
        topics = ", ".join(
            f"{c.topic} {lag[c.topic]:,}" if c.topic in lag else f"{c.topic} does not exist"
            for c in connected
        )
    except ClickgateError as error:
        topics = f"unknown. {error}"
    errors = [f"Kafka error on {c.topic}: {c.last_error}" for c in connected if c.last_error]
    return [f"Kafka lag: {topics}", *errors]
