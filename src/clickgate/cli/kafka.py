"""`clickgate kafka …`"""

from pathlib import Path
from typing import Annotated

import typer

from clickgate import project, warehouse
from clickgate.common.errors import Refused
from clickgate.common.terminal import results, say
from clickgate.kafka import consumers
from clickgate.kafka.broker import Broker, check_topic_name
from clickgate.mapping import store
from clickgate.mapping.reading import read_mapping

app = typer.Typer(
    help="Stream from, or send files to, KAFKA_BOOTSTRAP_SERVERS.", no_args_is_help=True
)


@app.command()
def connect(
    topic: Annotated[str | None, typer.Option(help="A topic of flat events, instead.")] = None,
    mapping_name: Annotated[
        str | None, typer.Option("--mapping", help="That topic's mapping.")
    ] = None,
) -> None:
    """Have ClickHouse land the four topics in STG, from now on and across restarts."""
    if bool(topic) != bool(mapping_name):
        raise Refused("--topic and --mapping go together.")
    broker = Broker.from_environment()
    broker.check()
    client = warehouse.connect()
    project.remember_first(client)
    if topic and mapping_name:
        check_topic_name(topic)
        mapping = read_mapping(mapping_name)
        if mapping.kind:
            raise Refused(f"{mapping_name} reads {mapping.kind}, and a topic can only have events.")
        store.refuse_if_changed(client, mapping, mapping_name)
        consumers.connect_mapped(client, broker, topic, store.with_loaded_ids(client, mapping))
    else:
        consumers.connect(client, broker)
    say(f"Reading {topic or ', '.join(broker.topics.values())}. `clickgate status` shows the lag.")


@app.command()
def disconnect() -> None:
    """Stop reading. What has landed stays, and a later connect goes on from there."""
    consumers.disconnect(warehouse.connect())
    say("Disconnected from Kafka.")


@app.command()
def produce(
    paths: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    limit: Annotated[int, typer.Option(min=0, help="Lines per stream. 0 means all.")] = 0,
) -> None:
    """Send event files to their topics, a message per line."""
    from clickgate.kafka import producer
    from clickgate.load import sending
    from clickgate.load.discovery import find_sources

    broker = Broker.from_environment()
    sources, refusals = find_sources(paths)
    if refusals:
        raise Refused("\n".join(f"Refused {refusal}" for refusal in refusals))
    sending.check_readable(sources)
    broker.check()
    for stream, topic in reversed(broker.topics.items()):
        if own := [source for source in sources if source.stream == stream]:
            delivery = producer.produce(broker, stream, sending.lines_of(own), limit)
            results.print(f"{topic}: {delivery.messages:,} delivered")
