"""The tables that dbt does not build: what has landed, and the records that outlive a rebuild."""

from clickhouse_connect.driver import Client

from clickgate.errors import ClickgateError
from clickgate.settings import STREAMS, database, on_cluster

# Raise it, and migrate in `ensure`, whenever a table below changes.
FORMAT_VERSION = 1

# Rows with the same landed_at are a batch, and a batch appears at once: builds rely on both.
_RAW = """(
    raw String comment 'The line or message as it came' codec(ZSTD(1)),
    origin LowCardinality(String) comment 'File or topic',
    origin_partition Nullable(Int32) comment 'Partition of the topic',
    origin_position UInt64 default rowNumberInAllBlocks()
        comment 'Line number in the file, or offset in the partition' codec(Delta, LZ4),
    broker_at Nullable(DateTime64(3, 'UTC')) comment 'The timestamp of the message',
    mapping LowCardinality(String) comment 'The mapping of a flat record and of its lines',
    landed_at DateTime64(6, 'UTC') default nowInBlock64(6) comment 'When the batch landed'
) engine = MergeTree partition by toDate(landed_at) order by (landed_at, origin_position)"""

_TABLES = {
    **{("stg", f"{stream}_raw"): _RAW for stream in (*STREAMS, "record")},
    ("stg", "mappings"): """(
        name String,
        definition String,
        applied_at DateTime64(6, 'UTC') default now64(6)
    ) engine = MergeTree order by (name, applied_at)""",
    ("stg", "kafka_topics"): "(topic String, topic_id String) engine = MergeTree order by topic",
    ("stg", "format_version"): "(version UInt32) engine = ReplacingMergeTree order by version",
    ("stg", "erased_keys"): "(key FixedString(16)) engine = ReplacingMergeTree order by key",
    ("stg", "expired_days"): "(day Date) engine = ReplacingMergeTree order by day",
    ("dq", "erasures"): """(
        erased_at DateTime64(6, 'UTC') default now64(6),
        erased_by String,
        subject_hash String,
        clicks UInt64,
        events UInt64
    ) engine = MergeTree order by erased_at""",
    ("stg", "loaded_files"): """(
        stream LowCardinality(String),
        origin String,
        first_line_hash String,
        content_hash String,
        content_bytes UInt64,
        lines UInt64,
        landed_at DateTime64(6, 'UTC')
    ) engine = MergeTree order by (stream, first_line_hash)""",
    ("dq", "runs"): """(
        invocation_id String,
        run_id String,
        command LowCardinality(String),
        state LowCardinality(String),
        started_at DateTime64(6, 'UTC'),
        updated_at DateTime64(6, 'UTC') default now64(6)
    ) engine = ReplacingMergeTree(updated_at) order by invocation_id""",
    ("dq", "check_results"): """(
        run_id String,
        checked_at DateTime64(6, 'UTC') default now64(6),
        check_date Date,
        check_groups Array(LowCardinality(String)),
        check_name LowCardinality(String),
        is_gate Bool,
        value Nullable(Float64),
        threshold String,
        status LowCardinality(String),
        failing_rows UInt64,
        failures_table String,
        input_versions String
    ) engine = MergeTree partition by toYear(checked_at) order by (check_name, checked_at)""",
    ("dq", "release"): """(
        released_at DateTime64(6, 'UTC') default now64(6),
        run_id String,
        versions String,
        figures Array(Tuple(String, String, String, UInt64))
    ) engine = MergeTree order by released_at""",
    ("dq", "published_batches"): """(
        stream LowCardinality(String),
        landed_at DateTime64(6, 'UTC'),
        is_settled Bool
    ) engine = MergeTree order by (stream, landed_at)""",
    ("dq", "acceptances"): """(
        acceptance_id UUID,
        accepted_at DateTime64(6, 'UTC') default now64(6),
        accepted_by String,
        check_name LowCardinality(String),
        reason String,
        accepted_rows UInt64
    ) engine = MergeTree order by accepted_at""",
    ("dq", "accepted_rows"): """(
        acceptance_id UUID,
        check_name LowCardinality(String),
        row_key String
    ) engine = MergeTree order by (check_name, row_key)""",
    ("meta", "table_states"): """(
        table_uuid UUID,
        state String,
        written_at DateTime64(6, 'UTC') default now64(6)
    ) engine = ReplacingMergeTree(written_at) order by table_uuid""",
}


def stored_version(client: Client) -> int | None:
    table = f"{database('stg')}.format_version"
    if not client.command(f"exists table {table}"):
        return None
    version: int | None = client.query(f"select maxOrNull(version) from {table}").result_rows[0][0]
    return version


def missing_tables(client: Client) -> list[str]:
    found = client.query("select database || '.' || name from system.tables").result_columns[0]
    return sorted({f"{database(layer)}.{name}" for layer, name in _TABLES} - set(found))


def ensure(client: Client) -> None:
    """Create what is missing. Safe to repeat, and to run twice at once."""
    version = stored_version(client)
    if version is not None and version > FORMAT_VERSION:
        raise ClickgateError(
            f"This warehouse has format version {version}, and this Clickgate knows versions up "
            f"to {FORMAT_VERSION}. Upgrade Clickgate."
        )
    if version == FORMAT_VERSION and not missing_tables(client):
        return
    for layer in dict.fromkeys(layer for layer, _ in _TABLES):
        client.command(f"create database if not exists {database(layer)}{on_cluster()}")
    for (layer, name), definition in _TABLES.items():
        definition = definition.replace(
            "engine = ", "engine = Replicated" if on_cluster() else "engine = "
        )
        client.command(
            f"create table if not exists {database(layer)}.{name}{on_cluster()} {definition}"
        )
    client.command(f"insert into {database('stg')}.format_version select {FORMAT_VERSION}")
