"""The way past a red gate: a recorded decision about the rows that fail now."""

import uuid

from clickhouse_connect.driver import Client

from clickgate.common.errors import Refused
from clickgate.common.settings import database
from clickgate.dq.results import CheckResult, failure_columns, latest_results


def accept(client: Client, check_name: str, reason: str, accepted_by: str) -> dict[str, int]:
    """Rows covered per check. `rejected_lines` also stands for `rejected_lines_browser` and so on."""
    if not reason.strip():
        raise Refused("--reason is empty. Say why the rows are accepted.")
    known = latest_results(client)
    named = [check for check in known if f"{check.name}_".startswith(f"{check_name}_")]
    if not named:
        failing = ", ".join(check.name for check in known if check.failing_rows) or "none"
        raise Refused(f"No check named {check_name} has run. Checks with failing rows: {failing}.")
    failing_now = [check for check in named if check.failing_rows]
    if not failing_now:
        raise Refused(f"{check_name} has no failing rows, so there is nothing to accept.")
    for check in failing_now:
        if "row_key" not in failure_columns(client, check):
            raise Refused(
                f"{check.name} cannot be accepted: it names no rows to leave aside. A test of your "
                "own must store all its failures, with a column `row_key` or one that ends in `_id`."
            )
    return {check.name: _record(client, check, reason, accepted_by) for check in failing_now}


def _record(client: Client, check: CheckResult, reason: str, accepted_by: str) -> int:
    dq = database("dq")
    if check.name == "orphan_events":
        _land_inserted_events(client, check.failures_table)
    values = {"id": uuid.uuid4(), "check": check.name, "by": accepted_by, "reason": reason}
    # The decision first: rows must never be accepted without a record of who and why.
    client.command(
        f"insert into {dq}.acceptances (acceptance_id, accepted_by, check_name, reason, accepted_rows)"
        " select {id:UUID}, {by:String}, {check:String}, {reason:String}, {rows:UInt64}",
        values | {"rows": check.failing_rows},
    )
    client.command(
        f"insert into {dq}.accepted_rows select {{id:UUID}}, {{check:String}}, row_key "
        f"from {check.failures_table} where row_key is not null",
        values,
    )
    return check.failing_rows


def _land_inserted_events(client: Client, orphans: str) -> None:
    """Give STG the orphans that were inserted into dds.event, so that quarantine loses none."""
    is_inserted = f"event_id not in (select event_id from {database('ods')}.browser_event)"
    records = {
        "location": "event_id, page_url, page_url_path, referer_url, referer_medium, "
        "utm_source, utm_medium, utm_campaign, utm_content",
        "browser": "event_id, event_ts as event_timestamp, event_type, click_id, "
        "browser_name, browser_user_agent, browser_language, properties",
    }
    for stream, fields in records.items():
        client.command(
            f"insert into {database('stg')}.{stream}_raw (raw, origin) "
            "select formatRowNoNewline('JSONEachRow', *), 'inserted into dds.event' "
            f"from (select {fields} from {orphans} where {is_inserted})"
        )
