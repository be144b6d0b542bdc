"""Sends lines to their topics, and checks that each one arrived."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from confluent_kafka import KafkaError, KafkaException, Message, Producer

from clickgate.common.errors import ClickgateError
from clickgate.kafka.broker import Broker
from clickgate.mapping.definition import STREAM_FIELDS

DELIVERY_TIMEOUT_S = 120


@dataclass
class Delivery:
    """What the broker acknowledged for one topic."""

    topic: str
    messages: int = 0
    # The first and last offset in each partition.
    offsets: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    failures: list[str] = field(default_factory=list)

    def record(self, error: KafkaError | None, message: Message) -> None:
        if error:
            self.failures.append(error.str())
            return
        self.messages += 1
        self.offsets[message.partition() or 0][1:] = [message.offset() or 0]


def produce(broker: Broker, stream: str, lines: Iterable[bytes], limit: int = 0) -> Delivery:
    """A `limit` of 0 sends every line."""
    options = {
        "enable.idempotence": True,
        "compression.type": "lz4",
        "linger.ms": 20,
        "delivery.timeout.ms": DELIVERY_TIMEOUT_S * 1000,
        # Past ODS's own limit, so that it is the broker which decides.
        "message.max.bytes": 32 * 2**20,
    }
    producer = Producer(broker.client_options() | options)
    topic = broker.topics[stream]
    delivery, key_of = Delivery(topic), _key_reader(STREAM_FIELDS[stream][0])
    for line in islice(lines, limit or None):
        while not delivery.failures:
            try:
                producer.produce(topic, line, key=key_of(line), on_delivery=delivery.record)
                break
            except BufferError:
                producer.poll(0.1)
            except KafkaException as error:
                delivery.failures.append(error.args[0].str())
        if delivery.failures:
            break
    producer.flush()
    if delivery.failures:
        raise ClickgateError(
            f"{topic}: {delivery.messages:,} messages were delivered, and then not all: "
            f"{delivery.failures[0]}. Sending again is safe."
        )
    return delivery


def _key_reader(name: str) -> Callable[[bytes], bytes | None]:
    """A key's lines share a partition, so that a correction lands after the line that it corrects."""
    find = re.compile(rb'"%s"\s*:\s*"\s*([0-9a-fA-F-]+)' % name.encode()).findall

    def key_of(line: bytes) -> bytes | None:
        found = find(line)
        # Parsing is slow, and needed only if the properties have such a field too.
        if len(found) > 1:
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                found = [json.loads(line)[name].strip().encode()]
        return found[0].lower().replace(b"-", b"") if found else None

    return key_of
