"""What a load would do, told from a sample in scratch tables by the project's own ODS models."""

from collections.abc import Iterable

from clickhouse_connect.driver import Client

from clickgate.common.settings import ALL_STREAMS, Server, database
from clickgate.common.terminal import printable
from clickgate.mapping.definition import STREAM_FIELDS, UTM_TAGS, Mapping
from clickgate.project.dbt_runner import run_dbt

SAMPLE_LINES = 10_000
_COLUMNS = {"event_timestamp": "event_ts", "spend": "amount"}


def parsing_models(server: Server, streams: Iterable[str]) -> dict[str, str]:
    names = [f"{stream}_line" for stream in streams]
    nodes = run_dbt(
        server,
        [
            "compile",
            # Even with --quiet, dbt prints the compiled SQL.
            "--log-level=none",
            "--no-populate-cache",
            "--select",
            *names,
            "--indirect-selection",
            "empty",
        ],
    )
    return {node.name.removesuffix("_line"): node.compiled_code for node in nodes}


def describe_sample(
    client: Client, models: dict[str, str], scratch: dict[str, str], mapping: Mapping | None
) -> str:
    report = []
    for stream in (stream for stream in ALL_STREAMS if stream in models):
        sample = f"(select * from {scratch[stream]} order by landed_at, origin_position limit {SAMPLE_LINES})"
        lines = models[stream].replace(f"`{database('stg')}`.`{stream}_raw`", sample)
        report += _describe_stream(client, stream, f"({lines})", mapping)
    return printable("\n".join(report))


def _describe_stream(client: Client, stream: str, lines: str, mapping: Mapping | None) -> list[str]:
    as_in_dbt = {"prefer_column_name_to_alias": 1}
    parsed = client.query(f"describe {lines}", settings=as_in_dbt).result_columns[0]
    # Clocks become no column.
    is_table = bool(mapping and mapping.kind)
    named = mapping.names if mapping and is_table else STREAM_FIELDS[stream]
    fields = [name for name in named if _COLUMNS.get(name, name) in parsed]
    values = [f"nullIf(toString({_COLUMNS.get(name, name)}), '')" for name in fields]
    summary = ", ".join(f"(count({value}), any({value}))" for value in values)
    accepted, *filled = client.query(
        f"select count(), {summary} from {lines} where error_reason is null",
        settings=as_in_dbt,
    ).result_rows[0]
    report = [f"{stream}: {accepted:,} lines of the sample would be accepted"]
    for name, (count, example) in zip(fields, filled, strict=True):
        sources = mapping.fields.get(name, []) if mapping else [name]
        if mapping and is_table:
            sources = mapping.sources_of(name)[:1]
        if mapping and name in ("page_url_path", *UTM_TAGS):
            sources = [*sources, "the URL"]
        source = " or ".join(sources) or ("(derived)" if count else "(none)")
        share = f"{count / max(accepted, 1):.0%}"
        report.append(
            f"  {name:<20}{share:>5}  from {source:<32} {(example or '')[:40] if count else ''}".rstrip()
        )
    codes = "[]" if is_table else "parse_errors"
    for reason, count, origin, position in client.query(
        f"select arrayJoin(if(error_reason is null, {codes}::Array(String), "
        "['rejected: ' || assumeNotNull(error_reason)::String])) as problem, count(), "
        f"argMin(origin, origin_position), min(origin_position) from {lines} group by problem order by 2 desc",
        settings=as_in_dbt,
    ).result_rows:
        report.append(f"  {count:,} {reason}, first at {origin}:{position}")
    return report
