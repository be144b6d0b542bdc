"""An erasure: it is recorded in stg.erasing, changes STG, and an ordinary build carries it upwards.

Each step is safe to repeat, and the record goes last. So whoever finds it there can finish.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from clickhouse_connect.driver import Client

from clickgate.common.settings import ALL_STREAMS, Server, database, environment, on_cluster
from clickgate.common.terminal import say
from clickgate.erasure import leftovers
from clickgate.erasure.marts import carry_upwards
from clickgate.erasure.survey import MODELS, Ambiguous, Survey, hashed
from clickgate.kafka.consumers import renew_views
from clickgate.pipeline import backup
from clickgate.pipeline.build import prepare
from clickgate.pipeline.lock import build_lock
from clickgate.pipeline.status import unfinished_erasures
from clickgate.redaction.keys import Keys, stored_keys
from clickgate.redaction.lines import Purge, land_erasures
from clickgate.redaction.rows import Change, tables_where
from clickgate.tables import count_rows, drop_tables, raw_tables, wait_for_replicas

Variables = dict[str, Any] | None


def survey(server: Server, client: Client, ids: Sequence[str], variables: Variables) -> Survey:
    """Hold the build lock, and drop the survey afterwards."""
    prepare(server, client, MODELS, variables)
    found = Survey(client, _work())
    try:
        return found.take(ids)
    except BaseException:
        found.drop()
        raise


def erase(
    server: Server,
    client: Client,
    ids: Sequence[str],
    asked_by: str,
    variables: Variables,
    tell: Callable[[Survey], None],
) -> None:
    with build_lock(server, client, variables):
        _finish(server, client, variables, True, lambda _: None)
        asked_at = client.query("select now64(6, 'UTC')").result_rows[0][0]
        client.insert(_record(), [(asked_at, asked_by, id_, "asked", id_) for id_ in ids])
        _finish(server, client, variables, True, tell)


def finish_erasure(
    server: Server, client: Client, variables: Variables = None, publish: bool = True
) -> None:
    """Of a command that died, if there is one."""
    if unfinished_erasures(client):
        say("An erasure is unfinished. Finishing that first.", "yellow")
        with build_lock(server, client, variables):
            try:
                _finish(server, client, variables, publish, lambda _: None)
            except Ambiguous as refusal:
                say(f"An unfinished erasure was given up. {refusal}", "yellow")


def _record() -> str:
    return f"{database('stg')}.erasing"


def _work() -> str:
    return f"{database('meta')}.erasing_work"


def _finish(
    server: Server,
    client: Client,
    variables: Variables,
    publish: bool,
    tell: Callable[[Survey], None],
) -> None:
    if not unfinished_erasures(client):
        return
    # Here, since it brings in Arrow, which no build needs.
    from clickgate.load.lock import load_lock

    with environment(CLICKGATE_ERASING="true"):
        # Or a load that had read the keys before could land the person's lines after.
        with load_lock(client):
            if not _is_surveyed(client):
                _add_survey(server, client, variables, tell)
            if not _is_surveyed(client):
                return _forget(client)
            keys = hashed(client, _record(), f"{_work()}_keys")
            _store_keys(client, keys)
            keys = replace(keys, are_in_text=_change_stg(client, keys))
        carry_upwards(server, client, keys, variables, publish)
    _write_history(client, keys)
    backup.add_erasures(client)
    leftovers.clear(client, keys)
    _forget(client)


def _is_surveyed(client: Client) -> bool:
    return bool(client.command(f"select count() from {_record()} where kind = 'person'"))


def _add_survey(
    server: Server, client: Client, variables: Variables, tell: Callable[[Survey], None]
) -> None:
    asked = client.query(f"select distinct subject from {_record()} order by subject")
    try:
        found = survey(server, client, asked.result_columns[0], variables)
    except Ambiguous:
        # No later try could tell them apart.
        _forget(client)
        raise
    tell(found)
    client.command(
        f"insert into {_record()} select asked.*, found.* "
        f"from (select min(asked_at), any(asked_by) from {_record()}) as asked, {found.rows} as found"
    )


def _store_keys(client: Client, keys: Keys) -> None:
    stg = database("stg")
    orders = f"select distinct {keys.redacted('id')} as line from {_record()} where kind = 'line'"
    client.command(
        f"insert into {stg}.erasure_log select min(asked_at) as at, "
        f"(select groupUniqArray(key) from {keys.source}), (select groupArray(line) from ({orders})) "
        f"from {_record()} having at not in (select asked_at from {stg}.erasure_log)"
    )
    own = f"{stg}.erasure_log where asked_at in (select asked_at from {_record()})"
    land_erasures(client, own, stored_keys(), raw_tables()["table"])
    wait_for_replicas(client, _record(), keys.source, stored_keys(), f"{stg}.erasure_secret")
    # No lock holds Kafka back.
    renew_views(client)


def _change_stg(client: Client, keys: Keys) -> bool:
    """And say which rows each `_line` model is to give up: `erase_lines` in the machinery.

    Gives whether other people's lines may have mentioned them, those that STG no longer has included.
    """
    meta, ods = database("meta"), database("ods")
    purge = Purge(client, keys, raw_tables(), f"{_work()}_lines")
    purge.run()
    is_expired = f"toDate(landed_at) in (select day from {database('stg')}.expired_days)"
    has_expired = count_rows(client, f"{database('stg')}.expired_days")
    names = [f"{stream}_line" for stream in ALL_STREAMS]
    for table in tables_where(client, f"database = '{ods}' and has({names}, table)"):
        change, line = Change(table, keys), "landed_at, origin_position"
        lines = f"select {line} from {purge.changes} where stream || '_line' = '{table.name}'"
        if has_expired:
            unread = f"(select * from {table.sql} where {is_expired})"
            lines += f" union all select {line} from {unread} where {change.applies}"
        rows = f"select * from {table.sql} where ({line}) in ({lines})"
        rows += "" if has_expired else f" and landed_at in (select landed_at from ({lines}))"
        erased = f"{meta}.erased_{table.name}"
        drop_tables(client, erased)
        client.command(
            f"create table {erased}{on_cluster()} engine = {'Replicated' * bool(on_cluster())}MergeTree "
            f"order by tuple() empty as select *, toInt8(0) as _sign from {table.sql}"
        )
        client.command(f"insert into {erased} select *, -1 from ({rows})")
        # An expired line cannot be read again.
        if has_expired:
            expired = f"(select * except (_sign) from {erased} where {is_expired})"
            client.command(f"insert into {erased} select *, 1 from ({change.remaining(expired)})")
    has_unloaded = count_rows(client, f"{database('stg')}.unloaded_files")
    return bool(
        has_expired or has_unloaded or purge.count("fate = 'redacted' and stream != 'record'")
    )


def _write_history(client: Client, keys: Keys) -> None:
    erasures = f"{database('dq')}.erasures"
    client.command(
        f"""insert into {erasures}
        select
            asked_at, any(asked_by), hex({keys.of("subject")}),
            uniqExactIf(id, kind = 'click'), uniqExactIf(id, kind = 'event')
        from {_record()}
        where asked_at not in (select erased_at from {erasures})
        group by asked_at, subject
        having max(kind = 'person')"""
    )


def _forget(client: Client) -> None:
    meta = database("meta")
    erased = [f"{meta}.erased_{stream}_line" for stream in ALL_STREAMS]
    drop_tables(client, *erased)
    Survey(client, _work()).drop()
    client.command(f"truncate table {_record()} sync")
