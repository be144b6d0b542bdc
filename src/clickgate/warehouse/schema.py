"""The tables that dbt does not build: what has landed, and the records that outlive a rebuild."""

from clickhouse_connect.driver import Client

from clickgate import project
from clickgate.common.errors import ClickgateError
from clickgate.common.settings import ALL_STREAMS, database, on_cluster
from clickgate.tables import raw_tables
from clickgate.warehouse import restoring

# Whenever a table below changes, raise one of these and migrate in `ensure`. Projects that `init`
# made refuse any other version, so it rises only when they could no longer read the tables.
FORMAT_VERSION = 1
REVISION = 6

# Rows with the same landed_at are a batch, and a batch appears at once: builds rely on both.
_RAW = """(
    raw String comment 'The line or message as it came' codec(ZSTD(1)),
    origin LowCardinality(String) comment 'File or topic',
    origin_partition Nullable(Int32) comment 'Partition of the topic',
    origin_position UInt64 default rowNumberInAllBlocks()
        comment 'Line number in the file, or offset in the partition' codec(Delta, LZ4),
    broker_at Nullable(DateTime64(3, 'UTC')) comment 'The timestamp of the message, or the date of a table',
    mapping LowCardinality(String) comment 'The mapping of a flat record and of its lines',
    landed_at DateTime64(6, 'UTC') default nowInBlock64(6) comment 'When the batch landed'
) engine = MergeTree partition by toDate(landed_at) order by (landed_at, origin_position)
settings {small_parts}"""

_TABLES = {
    **{("stg", f"{stream}_raw"): _RAW for stream in (*ALL_STREAMS, "record")},
    ("stg", "mappings"): """(
        name String,
        definition String,
        applied_at DateTime64(6, 'UTC') default now64(6)
    ) engine = MergeTree order by (name, applied_at)""",
    ("stg", "kafka_topics"): """(
        topic String,
        topic_id String,
        seen_at DateTime64(6, 'UTC')
    ) engine = MergeTree order by topic""",
    ("stg", "format_version"): "(version UInt32) engine = ReplacingMergeTree order by version",
    ("stg", "format_revision"): "(revision UInt32) engine = ReplacingMergeTree order by revision",
    ("stg", "erasure_secret"): """(
        secret Tuple(UInt64, UInt64),
        made_at DateTime64(6, 'UTC') default now64(6)
    ) engine = MergeTree order by made_at""",
    ("stg", "erased_keys"): "(key FixedString(16)) engine = ReplacingMergeTree order by key",
    ("stg", "erasing"): """(
        asked_at DateTime64(6, 'UTC'),
        asked_by String,
        subject String comment 'The id that was asked for',
        kind LowCardinality(String),
        id String
    ) engine = MergeTree order by tuple() comment 'An erasure that is not done yet'""",
    ("stg", "erasure_log"): """(
        asked_at DateTime64(6, 'UTC'),
        keys Array(FixedString(16)),
        orders Array(String) comment 'Lines for table_raw'
    ) engine = MergeTree order by asked_at comment 'What a restore needs to repeat each erasure'""",
    ("stg", "backups"): "(folder String) engine = ReplacingMergeTree order by folder",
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
    ("stg", "seen_files"): """(
        feed LowCardinality(String),
        read_as LowCardinality(String) comment 'The mapping, and a date that was given',
        origin String,
        stamp String comment 'The ETag, or the size and the times',
        modified_at DateTime('UTC'),
        seen_at DateTime64(6, 'UTC') default now64(6)
    ) engine = ReplacingMergeTree(seen_at) order by (feed, read_as, origin)""",
    ("stg", "unloaded_files"): """(
        landed_at DateTime64(6, 'UTC') comment 'The row of loaded_files, and its batch',
        unloaded_by String,
        unloaded_at DateTime64(6, 'UTC') default now64(6)
    ) engine = MergeTree order by landed_at""",
    ("dq", "projects"): """(
        folder String,
        chosen_at DateTime64(6, 'UTC') default now64(6)
    ) engine = MergeTree order by chosen_at""",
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
    ("dq", "publications"): """(
        number UInt32,
        release_id UInt32,
        action LowCardinality(String) comment 'publish, rollback or erasure',
        is_done UInt8,
        published_at DateTime64(6, 'UTC') default now64(6),
        run_id String,
        contents String comment 'JSON: each mart with its copy in dm_releases, and what it was built from'
    ) engine = ReplacingMergeTree(is_done) order by number""",
    ("dq", "restatements"): """(
        restated_at DateTime64(6, 'UTC') default now64(6),
        publication UInt32,
        release_id UInt32,
        day Date,
        figure LowCardinality(String),
        old Decimal(38, 4),
        new Decimal(38, 4),
        cause LowCardinality(String)
    ) engine = MergeTree order by (day, figure, restated_at)""",
    ("meta", "node_results"): """(
        node String,
        database String,
        name String,
        materialized String,
        status String,
        version String,
        inputs String,
        state String,
        started_at String,
        written_at DateTime64(6, 'UTC') default now64(6)
    ) engine = ReplacingMergeTree(written_at) order by node""",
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
}

# A check's latest verdict, for the command, Airflow, the metrics and the dashboard alike.
_VIEWS = {
    ("dq", "check_verdicts"): """
        with
        on_whole_tables as (
            select * from {dq}.check_results
            where input_versions != ''
                -- An error does not say what it was on. Its run's other results do, or its node's.
                or status = 'error' and (
                    checked_at in (select checked_at from {dq}.check_results where input_versions != '')
                    or toString(checked_at) in (select started_at from {meta}.node_results final)
                )
            -- Of several dates, the worst.
            order by check_name, checked_at, failing_rows desc, check_date desc
            limit 1 by check_name, checked_at
        ),
        by_check as (
            select
                check_name,
                argMax((is_gate, status, value, threshold, failing_rows, failures_table), checked_at) as newest,
                arraySort(groupArray((checked_at, status))) as history
            from on_whole_tables
            group by check_name
        )
        select
            check_name,
            newest.1 as is_gate,
            newest.2 as status,
            newest.3 as value,
            newest.4 as threshold,
            newest.5 as failing_rows,
            newest.6 as failures_table,
            history[-1].1 as checked_at,
            history[arrayLastIndex(past -> past.2 != status, history) + 1].1 as since
        from by_check
        -- A release was made without it, so the check has left the project.
        where status not in ('fail', 'error') or checked_at >= (
            select min(started_at) from {dq}.runs
            where run_id = (select argMax(run_id, released_at) from {dq}.release)
        )""",
}


def stored_format(client: Client) -> tuple[int, int]:
    """The version and the revision, or zeros before there are any."""

    def highest(name: str) -> int:
        table = f"{database('stg')}.format_{name}"
        if not client.command(f"exists table {table}"):
            return 0
        return int(client.query(f"select max({name}) from {table}").result_rows[0][0])

    return highest("version"), highest("revision")


def missing_tables(client: Client) -> list[str]:
    found = client.query("select database || '.' || name from system.tables").result_columns[0]
    return sorted({f"{database(layer)}.{name}" for layer, name in _TABLES | _VIEWS} - set(found))


def ensure(client: Client) -> None:
    """Create what is missing. Safe to repeat, and to run twice at once."""
    stored, known = stored_format(client), (FORMAT_VERSION, REVISION)
    if not stored[0] and restoring.finish_moves(client):
        stored = stored_format(client)
    if stored > known:
        raise ClickgateError(
            "This warehouse has format version {}.{}, and this Clickgate knows versions up to {}.{}. "
            "Upgrade Clickgate.".format(*stored, *known)
        )
    if stored == known and not missing_tables(client):
        return
    for layer in dict.fromkeys(layer for layer, _ in _TABLES):
        client.command(f"create database if not exists {database(layer)}{on_cluster()}")
    small_parts = project.shared_rule("small_parts")
    for (layer, name), definition in _TABLES.items():
        definition = definition.format(small_parts=small_parts).replace(
            "engine = ", "engine = Replicated" if on_cluster() else "engine = "
        )
        client.command(
            f"create table if not exists {database(layer)}.{name}{on_cluster()} {definition}"
        )
    for (layer, name), query in _VIEWS.items():
        client.command(
            f"create view if not exists {database(layer)}.{name}{on_cluster()} as "
            + query.format(dq=database("dq"), meta=database("meta"))
        )
    stg = database("stg")
    # Made by the server, so that it is in no statement and no query log.
    client.command(
        f"insert into {stg}.erasure_secret (secret) "
        "select (reinterpretAsUInt64(randomString(8)), reinterpretAsUInt64(randomString(9))) "
        f"where (select count() from {stg}.erasure_secret) = 0"
    )
    if stored == (1, 0):
        client.command(
            f"alter table {stg}.kafka_topics add column if not exists seen_at DateTime64(6, 'UTC')"
        )
    if (1, 0) <= stored < (1, 5):
        _to_revision_5(client)
    if (1, 0) <= stored < (1, 6):
        _to_revision_6(client)
    client.command(f"insert into {stg}.format_version select {FORMAT_VERSION}")
    client.command(f"insert into {stg}.format_revision select {REVISION}")


def _to_revision_5(client: Client) -> None:
    """Each dev target has copies of the tables."""
    for (layer,) in client.query(
        "select database from system.tables where name = 'node_results' "
        "and (database = {meta:String} or startsWith(database, {meta:String} || '_dev'))",
        {"meta": database("meta")},
    ).result_rows:
        client.command(
            f"alter table `{layer}`.node_results add column if not exists state String after inputs"
        )
        client.command(f"drop table if exists `{layer}`.table_states{on_cluster()}")


def _to_revision_6(client: Client) -> None:
    from clickgate.kafka.consumers import renew_views

    for table in raw_tables().values():
        client.command(
            f"alter table {table}{on_cluster()} modify setting {project.shared_rule('small_parts')}"
        )
    renew_views(client)
