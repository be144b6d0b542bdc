"""ClickHouse's Kafka tables, each with a view that lands its messages in STG."""

import json
import os
import time
from dataclasses import asdict, dataclass, replace
from hashlib import sha256

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.binding import format_str

from clickgate.common.errors import ClickgateError, Refused
from clickgate.common.settings import STREAMS, TABLES, database
from clickgate.common.terminal import say
from clickgate.kafka.broker import Broker
from clickgate.mapping import store
from clickgate.mapping.definition import Mapping
from clickgate.mapping.sql import all_lines, mapped_records, stream_lines
from clickgate.redaction.keys import Keys
from clickgate.redaction.rules import Rules
from clickgate.tables import has_table, raw_tables

BLOCK_WAIT_S = 120
_PASSWORD = "kafka_sasl_password"
# Tells dbt that `follow_recreated_topics` has run, which spares it its own, slower look.
FOLLOWS_TOPICS = {"CLICKGATE_FOLLOWS_TOPICS": "true"}


@dataclass(frozen=True)
class Consumer:
    """Kept as the Kafka table's comment. It holds no secret."""

    name: str
    topic: str
    address: str
    address_for_clickhouse: str
    group_prefix: str
    # How often the topic has been created again.
    generation: int = 0
    mapping: str = ""

    @property
    def group(self) -> str:
        return f"{self.group_prefix}.{self.topic}" + f".{self.generation}" * bool(self.generation)

    @property
    def target(self) -> str:
        return f"{database('stg')}.{'record' if self.mapping else self.name}_raw"


def connect(client: Client, broker: Broker) -> None:
    """Safe to repeat: the group's committed offsets say where to go on."""
    for stream, topic in broker.topics.items():
        _start(client, broker, _consumer(client, broker, stream, topic))


def connect_mapped(client: Client, broker: Broker, topic: str, mapping: Mapping) -> None:
    """One topic of flat records. Views on stg.record_raw then make its lines."""
    kafka, stg = database("kafka"), database("stg")
    name = f"records_{sha256(topic.encode()).hexdigest()[:8]}"
    store.remember(client, mapping)
    client.command(f"create database if not exists {kafka}")
    client.command(f"drop table if exists {kafka}.{name} sync")
    own = f"(select * from {stg}.record_raw where origin = {format_str(topic)})"
    # The view that lands a message has split it into its calls.
    lines = all_lines(replace(mapping, calls=""), own)
    for stream in STREAMS:
        client.command(f"drop view if exists {kafka}.{name}_{stream} sync")
        client.command(
            f"create materialized view {kafka}.{name}_{stream} to {stg}.{stream}_raw as "
            + stream_lines(stream, f"({lines})")
        )
    _start(client, broker, replace(_consumer(client, broker, name, topic), mapping=mapping.name))


def disconnect(client: Client) -> None:
    has_login = client.command(
        f"select count() from system.tables where position(engine_full, 'Kafka({_login()})') = 1"
    )
    # The readers first: a view that went before its reader would let messages pass by.
    for consumer in consumers(client):
        client.command(f"drop table if exists {database('kafka')}.{consumer.name} sync")
    client.command(f"drop database if exists {database('kafka')} sync")
    if has_login:
        client.command(f"drop named collection if exists {_login()}")


def consumers(client: Client) -> list[Consumer]:
    notes = client.query(
        "select comment from system.tables "
        "where database = {kafka:String} and engine = 'Kafka' and comment != '' order by name",
        {"kafka": database("kafka")},
    ).result_rows
    return [Consumer(**json.loads(note)) for (note,) in notes]


def follow_recreated_topics(client: Client) -> None:
    """A live consumer keeps its offset in a topic that starts again at 0, and so skips messages."""
    try:
        for consumer in consumers(client):
            broker = Broker.from_environment(consumer.address)
            generation = _generation(client, broker, consumer.topic)
            if generation != consumer.generation:
                say(f"The topic {consumer.topic} was created again. Reading it from its start.")
                _start(client, broker, replace(consumer, generation=generation))
    except ClickgateError as error:
        say(f"Could not look at the topics. {error}", "yellow")


def refuse_while_streaming(client: Client, mapping_name: str) -> None:
    if any(consumer.mapping == mapping_name for consumer in consumers(client)):
        raise Refused(
            f"A topic is being read with {mapping_name}. Run `clickgate kafka disconnect` first."
        )


def _consumer(client: Client, broker: Broker, name: str, topic: str) -> Consumer:
    # By default a group per warehouse: two that shared one would each get half the messages.
    query = "select toString(uuid) from system.databases where name = {stg:String}"
    own = f"clickgate-{client.query(query, {'stg': database('stg')}).result_rows[0][0][:8]}"
    prefix = os.environ.get("KAFKA_CONSUMER_GROUP") or own
    generation = _generation(client, broker, topic)
    return Consumer(name, topic, broker.address, broker.address_for_clickhouse, prefix, generation)


def _generation(client: Client, broker: Broker, topic: str) -> int:
    table = f"{database('stg')}.kafka_topics"
    query = f"select topic_id from {table} where topic = {{topic:String}}"
    seen = {topic_id for (topic_id,) in client.query(query, {"topic": topic}).result_rows}
    current = broker.topic_id(topic)
    if current and current not in seen:
        client.command(
            f"insert into {table} select {{topic:String}}, {{id:String}}, now64(6)",
            {"topic": topic, "id": current},
        )
        seen.add(current)
    return max(len(seen) - 1, 0)


def _start(client: Client, broker: Broker, consumer: Consumer) -> None:
    table = f"{database('kafka')}.{consumer.name}"
    options = {
        "kafka_broker_list": consumer.address_for_clickhouse,
        "kafka_topic_list": consumer.topic,
        "kafka_group_name": consumer.group,
        # Whole messages, unparsed. A view that throws would get the same block again for ever.
        "kafka_format": "RawBLOB",
        "kafka_flush_interval_ms": "1000",
        **{variable.lower(): value for variable, value in broker.security.items()},
    }
    login = _store_password(client, options.pop(_PASSWORD, ""))
    client.command(f"create database if not exists {database('kafka')}")
    client.command(f"drop table if exists {table} sync")
    for view in ("to_stg", "orders", "reused"):
        client.command(f"drop view if exists {table}_{view} sync")
    client.command(
        f"create table {table} (raw String) engine = Kafka({login}) "
        f"settings {', '.join(f'{key} = {format_str(value)}' for key, value in options.items())} "
        f"comment {format_str(json.dumps(asdict(consumer)))}"
    )
    _set_views(client, consumer)


def _store_password(client: Client, password: str) -> str:
    """Gives its named collection, if any. Whoever may read a table may read its definition."""
    if not password:
        return ""
    setting = f"{_PASSWORD} = {format_str(password)}"
    client.command(f"create named collection if not exists {_login()} as {setting}")
    client.command(f"alter named collection {_login()} set {setting}")
    return _login()


def _login() -> str:
    return f"{database('kafka')}_login"


def _set_views(client: Client, consumer: Consumer) -> None:
    for suffix, (target, query) in _landing(client, consumer).items():
        view = f"{database('kafka')}.{consumer.name}_{suffix}"
        if has_table(client, view):
            client.command(f"alter table {view} modify query {query}")
        else:
            client.command(f"create materialized view {view} to {target} as {query}")


def renew_views(client: Client) -> None:
    """After an erasure or an upgrade, while they go on reading."""
    connected = consumers(client)
    for consumer in connected:
        if has_table(client, f"{database('kafka')}.{consumer.name}_to_stg"):
            _set_views(client, consumer)
    if connected:
        _finish_blocks(client)


def _finish_blocks(client: Client) -> None:
    """Wait for the blocks that are being read: each lands by the view that it began with.

    A block lasts a second, or 15 while its consumer has no partition yet.
    """
    began = client.command("select toUnixTimestamp64Micro(now64(6))")
    deadline = time.monotonic() + BLOCK_WAIT_S
    # last_used moves when a block has landed. A block takes its consumer a moment after its view.
    while reading := client.query(
        "select table from system.kafka_consumers where database = {kafka:String} "
        "and toUnixTimestamp64Micro(last_used) < {began:Int64} "
        "and (is_currently_used or toUnixTimestamp64Micro(now64(6)) < {began:Int64} + 5e6)",
        {"kafka": database("kafka"), "began": began},
    ).result_rows:
        if time.monotonic() > deadline:
            # An error would stop every command, `kafka disconnect` too.
            say(
                f"{database('kafka')}.{reading[0][0]} is stuck in a block of messages, which may "
                "let an erased person's lines in. Repeat `clickgate erase` once it reads again.",
                "yellow",
            )
            return
        time.sleep(0.2)


def _landing(client: Client, consumer: Consumer) -> dict[str, tuple[str, str]]:
    """By its suffix, each view's target and query. The first lands the messages."""
    messages = f"""(
        select
            raw,
            _topic as origin,
            toInt32(_partition) as origin_partition,
            _offset as origin_position,
            _timestamp_ms as broker_at,
            null as landed_at,
            {format_str(consumer.mapping)} as mapping
        from {database("kafka")}.{consumer.name}
    )"""
    if mapping := store.stored(client, consumer.mapping):
        messages = f"({mapped_records(mapping, messages)})"
    place = "origin, origin_partition, origin_position, broker_at"
    if not (keys := Keys.of_all_erasures(client)):
        return {"to_stg": (consumer.target, f"select raw, {place}, mapping from {messages}")}

    if mapping:
        absent = [] if mapping.ids_per_device else ["sent_id"]
        rules = Rules(keys, lambda name: "''" if name in absent else name)
        theirs = rules.is_their_call()
        order = rules.new_order("page_url", "page_url_path")
    else:
        rules = Rules(keys)
        theirs, order = rules.by_stream()[consumer.name], rules.new_order("''", "''")

    def landed(raw: str, own_mapping: str, condition: str) -> str:
        rows = f"select {raw} as line, {place}, {own_mapping} as named from {messages} where {condition}"
        return f"select line as raw, {place}, named as mapping from ({rows})"

    redacted = f"if({keys.are_mentioned('raw')}, {keys.redacted('raw')}, raw)"
    views = {"to_stg": (consumer.target, landed(redacted, "mapping", f"not {theirs}"))}
    if mapping or consumer.name == "browser":
        orders = landed(order, "''", f"{theirs} and {rules.has_new_order()}")
        views["orders"] = (raw_tables()[TABLES], orders)
    if mapping or consumer.name == "device":
        views["reused"] = (keys.source, rules.reused(messages))
    return views
