"""The Kafka lines of `clickgate status`."""

from clickhouse_connect.driver import Client

from clickgate.errors import ClickgateError
from clickgate.kafka.broker import Broker
from clickgate.kafka.consumers import Consumer, consumers
from clickgate.settings import database


def describe(client: Client) -> list[str]:
    connected = consumers(client)
    if not connected:
        return ["Kafka: not connected"]
    try:
        lags = ", ".join(map(_lag, connected))
    except ClickgateError as error:
        lags = f"unknown. {error}"
    errors = client.query(
        "select table, any(splitByChar('\\n', exceptions.text[-1])[1]) from system.kafka_consumers "
        "where database = {kafka:String} and exceptions.time[-1] > now() - interval 5 minute "
        "group by table order by table",
        {"kafka": database("kafka")},
    ).result_rows
    return [f"Kafka lag: {lags}", *(f"Kafka error on {name}: {text}" for name, text in errors)]


def _lag(consumer: Consumer) -> str:
    lags = Broker.from_environment(consumer.address).lag(consumer.group, [consumer.topic])
    return f"{consumer.topic} " + (f"{lags[consumer.topic]:,}" if lags else "does not exist")
