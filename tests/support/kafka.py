"""librdkafka's built-in cluster, or the real broker that KAFKA_BOOTSTRAP_SERVERS names."""

import os
import uuid
from contextlib import contextmanager

import pytest
from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, NewTopic

from clickgate.common.settings import STREAMS

REAL_BROKER = os.environ.get("KAFKA_BOOTSTRAP_SERVERS")
needs_real_broker = pytest.mark.skipif(not REAL_BROKER, reason="KAFKA_BOOTSTRAP_SERVERS is not set")


class Kafka:
    def __init__(self):
        options = (
            {"bootstrap.servers": REAL_BROKER} if REAL_BROKER else {"test.mock.num.brokers": 1}
        )
        self._options = options | {"enable.idempotence": True, "log_level": 0}
        self._producer = Producer(self._options)
        (broker,) = self._producer.list_topics(timeout=30).brokers.values()
        self.address = REAL_BROKER or f"{broker.host}:{broker.port}"
        self.topics = {stream: f"{stream}-{uuid.uuid4().hex[:8]}" for stream in STREAMS}
        self.environment = {f"KAFKA_TOPIC_{s.upper()}": topic for s, topic in self.topics.items()}
        self.environment["KAFKA_BOOTSTRAP_SERVERS"] = self.address
        self.admin = AdminClient({"bootstrap.servers": self.address, "log_level": 0})
        for topic in self.topics.values():
            self.create(topic)

    def create(self, topic):
        if REAL_BROKER:
            self.admin.create_topics([NewTopic(topic, 2)])[topic].result()
            # An idempotent producer cannot go on in a topic that was created again.
            self._producer = Producer(self._options)
        else:
            self._producer.list_topics(topic, timeout=30)

    def send(self, lines_by_stream):
        errors = []
        for stream, lines in lines_by_stream.items():
            for line in lines:
                self._producer.produce(
                    self.topics[stream], line, on_delivery=lambda e, _: errors.append(e)
                )
        assert (self._producer.flush(300), set(map(str, filter(None, errors)))) == (0, set())


@contextmanager
def kafka_topics():
    kafka = Kafka()
    yield kafka
    if REAL_BROKER:
        for deletion in kafka.admin.delete_topics(list(kafka.topics.values())).values():
            deletion.result()
