"""The warehouse as Prometheus metrics. None of them reads the events, so a scrape stays cheap."""

from collections.abc import Iterator, Mapping
from time import time
from typing import Any

from clickhouse_connect.driver import Client
from prometheus_client.core import GaugeMetricFamily, Metric

from clickgate.common.settings import ALL_STREAMS, database
from clickgate.kafka import health
from clickgate.pipeline.runs import build_duration_s
from clickgate.pipeline.status import Snapshot
from clickgate.tables import has_table

_PARSED = ("browser_event", "location_event", "device_by_click", "geo_by_click", "table_row")


def heartbeat(is_up: bool) -> list[Metric]:
    return [
        _gauge("up", "Whether ClickHouse answered.", is_up),
        _gauge("collected_timestamp_seconds", "When these metrics were read.", time()),
    ]


def of_warehouse(client: Client, snapshot: Snapshot) -> list[Metric]:
    return [
        *heartbeat(is_up=True),
        *_builds(client, snapshot),
        *_checks(snapshot),
        *_rows(client, snapshot),
        *_feeds(client, snapshot),
        *_kafka(client),
    ]


def _gauge(name: str, meaning: str, value: float | None) -> Metric:
    return _gauges(name, meaning, "", {} if value is None else {(): value})


def _gauges(name: str, meaning: str, labels: str, values: Mapping[Any, float]) -> Metric:
    """A key of `values` is the one label's value, or a tuple with one for each."""
    family = GaugeMetricFamily(f"clickgate_{name}", meaning, labels=labels.split())
    for key, value in values.items():
        family.add_metric([key] if isinstance(key, str) else key, value)
    return family


def _builds(client: Client, snapshot: Snapshot) -> Iterator[Metric]:
    yield _gauge("marts_age_seconds", "Time since the marts' release.", snapshot.marts_age_s)
    yield _gauge(
        "build_duration_seconds",
        "How long the last build took that left the marts up to date.",
        build_duration_s(client),
    )
    yield _gauge(
        "run_failed",
        "Whether a run has failed or died since the last green build.",
        snapshot.failed_run is not None,
    )
    yield _gauge(
        "publishing_held", "Whether a rollback keeps builds from publishing.", snapshot.is_held
    )


def _checks(snapshot: Snapshot) -> Iterator[Metric]:
    checks = {(c.name, "gate" if c.is_gate else "measure"): c for c in snapshot.checks}
    yield _gauges(
        "check_broken",
        "Whether the check broke its threshold, or could not be computed.",
        "check mode",
        {key: c.status in ("error", "fail" if c.is_gate else "warn") for key, c in checks.items()},
    )
    yield _gauges(
        "check_errored",
        "Whether the check could not be computed.",
        "check mode",
        {key: check.status == "error" for key, check in checks.items()},
    )
    values = {check.name: check.value for check in snapshot.checks if check.value is not None}
    yield _gauges("check_value", "What the check last measured.", "check", values)


def _rows(client: Client, snapshot: Snapshot) -> Iterator[Metric]:
    yield _gauges("landed_rows", "Lines in STG.", "stream", snapshot.landed)
    yield _gauges(
        "unprocessed_rows", "Landed lines that no build has read.", "stream", snapshot.unprocessed
    )
    yield _gauges("rejected_rows", "Rejected lines in ODS.", "stream reason", _rejected(client))
    yield _gauges("released_rows", "Rows as of the last release.", "layer table", _released(client))
    yield _gauge("waiting_events", "Events in their grace period.", snapshot.waiting_events)
    yield _gauge("quarantined_events", "Accepted orphans.", snapshot.quarantined_events)


def _rejected(client: Client) -> dict[tuple[str, str], int]:
    """From the tables, since a build whose rejects turn a gate red makes no release."""
    tables = {s: f"{database('ods')}.{t}_errors" for s, t in zip(ALL_STREAMS, _PARSED, strict=True)}
    return {
        (stream, reason): count
        for stream, table in tables.items()
        if has_table(client, table)
        for reason, count in client.query(
            f"select error_reason, count() from {table} group by error_reason"
        ).result_rows
    }


def _released(client: Client) -> dict[tuple[str, str], int]:
    """A release has counted the layers before dm, and a stored mart's version is run:rows:changes."""
    releases = f"{database('dq')}.release"
    newest = (
        f"(select * from {releases} where released_at = (select max(released_at) from {releases}))"
    )
    rows = client.query(
        f"""
        select figure.1, figure.2, figure.4 from {newest} array join figures as figure
        where figure.3 = 'total_rows'
        union all
        select 'dm', name, toUInt64OrZero(parts[2])
        from (
            select name, splitByChar(':', JSONExtractString((select any(versions) from {newest}), node)) as parts
            from {database("meta")}.node_results final where database = '{database("dm_draft")}'
        )
        where length(parts) = 3
        """
    ).result_rows
    return {(layer, table): count for layer, table, count in rows}


def _feeds(client: Client, snapshot: Snapshot) -> Iterator[Metric]:
    overdue = {name: bool(why) for name, why in snapshot.feeds.items()}
    yield _gauges("feed_overdue", "Whether a feed is overdue, or misstated.", "feed", overdue)
    ages_s = client.query(
        "select feed, now() - max(least(modified_at, toDateTime(seen_at))) "
        f"from {database('stg')}.seen_files where feed in {{feeds:Array(String)}} group by feed",
        {"feeds": list(snapshot.feeds)},
    ).result_rows
    yield _gauges(
        "feed_age_seconds",
        "The age of the feed's newest loaded file.",
        "feed",
        dict(ages_s),  # type: ignore[arg-type]
    )


def _kafka(client: Client) -> Iterator[Metric]:
    topics = health.topics(client)
    yield _gauges(
        "kafka_lag_messages",
        "Messages that ClickHouse has not read.",
        "topic",
        {topic.name: topic.lag for topic in topics if topic.lag is not None},
    )
    yield _gauges(
        "kafka_fault",
        "Whether the broker is silent, the topic is missing, or the consumer has had an error.",
        "topic cause",
        {(topic.name, cause): is_so for topic in topics for cause, is_so in topic.faults.items()},
    )
