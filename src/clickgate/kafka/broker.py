"""Where the broker is and what the topics are called, and the requests that administer them."""

import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from confluent_kafka import (
    ConsumerGroupTopicPartitions,
    KafkaError,
    KafkaException,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, OffsetSpec  # type: ignore[attr-defined]
from confluent_kafka.cimpl import NewTopic

from clickgate.common.errors import ClickgateError, Refused
from clickgate.common.settings import STREAMS
from clickgate.common.terminal import say

TIMEOUT_S = 8
# librdkafka's name for each setting. ClickHouse's is the variable's own, in lower case.
SECURITY = {
    "KAFKA_SECURITY_PROTOCOL": "security.protocol",
    "KAFKA_SASL_MECHANISM": "sasl.mechanism",
    "KAFKA_SASL_USERNAME": "sasl.username",
    "KAFKA_SASL_PASSWORD": "sasl.password",
}

_quiet = logging.getLogger(__name__)
_quiet.addHandler(logging.NullHandler())


class Position(NamedTuple):
    """Offsets: the oldest that the broker holds, the next to be read, and the next to be written."""

    first: int
    read_to: int
    end: int


@dataclass(frozen=True)
class Broker:
    address: str
    address_for_clickhouse: str
    topics: dict[str, str]
    security: dict[str, str] = field(repr=False)

    @classmethod
    def from_environment(cls, default_address: str = "") -> "Broker":
        address = os.environ.get("KAFKA_BOOTSTRAP_SERVERS") or default_address
        if not address:
            raise Refused("Set KAFKA_BOOTSTRAP_SERVERS to the broker's host:port.")
        topics = {s: os.environ.get(f"KAFKA_TOPIC_{s.upper()}") or f"{s}_events" for s in STREAMS}
        for topic in topics.values():
            check_topic_name(topic)
        return cls(
            address,
            os.environ.get("KAFKA_BOOTSTRAP_SERVERS_FOR_CLICKHOUSE") or address,
            topics,
            {name: os.environ[name] for name in SECURITY if os.environ.get(name)},
        )

    def client_options(self) -> dict[str, object]:
        security = {SECURITY[name]: value for name, value in self.security.items()}
        return {"bootstrap.servers": self.address, "logger": _quiet, **security}

    @contextmanager
    def admin(self) -> Iterator[AdminClient]:
        try:
            yield AdminClient(self.client_options())  # type: ignore[arg-type]
        except KafkaException as error:
            raise ClickgateError(f"Kafka at {self.address}: {error.args[0].str()}") from error

    def check(self) -> None:
        with self.admin() as admin:
            admin.list_topics(timeout=TIMEOUT_S)

    def topic_id(self, topic: str) -> str | None:
        """If it exists. A topic that is created again has a new id."""
        with self.admin() as admin:
            cluster = admin.list_topics(timeout=TIMEOUT_S)
            if topic not in cluster.topics:
                return None
            # librdkafka asks the controller for ids, and would wait for one until the timeout.
            if cluster.controller_id not in cluster.brokers:
                say(f"Kafka names no controller: cannot tell if {topic} is a new topic.", "yellow")
                return None
            described = admin.describe_topics(TopicCollection([topic]), request_timeout=TIMEOUT_S)
            return str(described[topic].result().topic_id)

    def positions(self, group: str, topic: str) -> dict[int, Position]:
        """The group's, by partition. Empty if the topic does not exist."""
        with self.admin() as admin:
            known = admin.list_topics(timeout=TIMEOUT_S).topics
            if topic not in known:
                return {}
            partitions = [TopicPartition(topic, number) for number in known[topic].partitions]
            first, end = (
                admin.list_offsets(dict.fromkeys(partitions, spec), request_timeout=TIMEOUT_S)
                for spec in (OffsetSpec.earliest(), OffsetSpec.latest())  # type: ignore[no-untyped-call]
            )
            request = [ConsumerGroupTopicPartitions(group, partitions)]
            committed = admin.list_consumer_group_offsets(request, request_timeout=TIMEOUT_S)
            found = {}
            for read in committed[group].result().topic_partitions:
                key = TopicPartition(topic, read.partition)
                start, stop = first[key].result().offset, end[key].result().offset
                found[read.partition] = Position(start, min(max(read.offset, start), stop), stop)
            return found

    def reset_topics(self) -> None:
        """Delete the topics with their messages, and create them again with as many partitions."""
        with self.admin() as admin:
            known = admin.list_topics(timeout=TIMEOUT_S).topics
            for topic in self.topics.values():
                partitions = len(known[topic].partitions) if topic in known else -1
                if topic in known:
                    admin.delete_topics([topic])[topic].result()
                _create(admin, NewTopic(topic, partitions))


def check_topic_name(topic: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", topic):
        raise Refused(f"{topic!r} is not a topic name: use letters, digits, '.', '_' and '-'.")


def _create(admin: AdminClient, topic: NewTopic) -> None:
    deadline = time.monotonic() + 3 * TIMEOUT_S
    while True:
        try:
            admin.create_topics([topic])[topic.topic].result()
            return
        except KafkaException as error:
            # The deletion takes a moment to reach every broker.
            if (
                error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS
                or time.monotonic() > deadline
            ):
                raise
            time.sleep(0.5)
