"""The tasks of kafka_load. The broker's settings come from the workers' environment."""

import tempfile
from pathlib import Path
from typing import Any

from airflow.sdk import get_current_context, task

from clickgate.airflow.defaults import client
from clickgate.airflow.steps import refuse_real_data
from clickgate.common.settings import database
from clickgate.kafka import consumers
from clickgate.kafka.broker import Broker
from clickgate.pipeline import demo
from clickgate.warehouse import schema


@task
def check_broker() -> None:
    Broker.from_environment().check()


@task
def prepare_topics() -> None:
    """Reset the topics if asked, and see to it that ClickHouse reads them."""
    broker, warehouse = Broker.from_environment(), client()
    schema.ensure(warehouse)
    if not get_current_context()["params"]["source"]:
        refuse_real_data(warehouse, topics=list(broker.topics.values()))
    if get_current_context()["params"]["reset_topics"]:
        # A consumer that stayed would keep its place in a topic that starts again at 0.
        consumers.disconnect(warehouse)
        broker.reset_topics()
    if not set(broker.topics.values()) <= {c.topic for c in consumers.consumers(warehouse)}:
        consumers.connect(warehouse, broker)


@task(map_index_template="{{ task.op_kwargs['stream'] }}", multiple_outputs=False)
def produce(stream: str) -> dict[str, Any]:
    from clickgate.kafka import producer
    from clickgate.load import sending
    from clickgate.load.discovery import find_sources

    params, broker = get_current_context()["params"], Broker.from_environment()
    started_at = client().command("select toString(now64(6, 'UTC'))")
    with tempfile.TemporaryDirectory() as scratch:
        if not params["source"]:
            world = demo.sample_world()
            for day in range(demo.SAMPLE_DAYS):
                world.write_day(Path(scratch), day)
        sources, refusals = find_sources([Path(params["source"] or scratch)])
        if refusals:
            raise ValueError(f"Refused {refusals[0]}")
        own = [source for source in sources if source.stream == stream]
        sending.check_readable(own)
        limit = 0 if params["full_load"] else params["limit"]
        delivery = producer.produce(broker, stream, sending.lines_of(own), limit)
    return {
        "stream": stream,
        "topic": delivery.topic,
        "started_at": started_at,
        "messages": delivery.messages,
        "ranges": [[partition, ends[0], ends[-1]] for partition, ends in delivery.offsets.items()],
    }


@task.sensor(mode="reschedule", poke_interval=10, timeout=900)
def verify_landed(deliveries: list[dict[str, Any]]) -> bool:
    """By landing time too, since a topic that was reset uses its offsets again."""
    warehouse = client()
    return all(
        warehouse.query(
            "select uniqExact(origin_partition, origin_position) "
            f"from {database('stg')}.{sent['stream']}_raw "
            "where origin = {topic:String} and landed_at >= {started_at:DateTime64(6, 'UTC')} "
            "and arrayExists(r -> r[1] = origin_partition and origin_position between r[2] and r[3], "
            "{ranges:Array(Array(Int64))})",
            sent,
        ).result_rows[0][0]
        >= sent["messages"]
        for sent in deliveries
    )
