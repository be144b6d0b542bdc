{#
    One row for each key of a `_line` model: a line without errors beats one with, then the line
    that landed later wins. Only keys and ranks are aggregated, which is twice as fast as sorting rows.
#}
{% macro best_version(lines, key) -%}
    with

    accepted as (
        select
            * except (error_reason, rejected_raw),
            bitShiftLeft(toUInt128(empty(parse_errors)), 127)
            + bitShiftLeft(toUInt128(toUnixTimestamp64Micro(landed_at)), 72)
            + bitShiftLeft(toUInt128(origin_position), 16)
            + toUInt16(ifNull(origin_partition, 0)) as line_rank
        from {{ scoped(lines, key) }}
        where error_reason is null
    ),

    repeated as (
        select
            {{ key }},
            max(line_rank) as best_rank,
            count() as line_count,
            min(landed_at) as first_landed_at,
            min(origin_partition is not null) as is_streamed
        from accepted
        group by {{ key }}
        having line_count > 1
    )

    select
        accepted.* except (line_rank),
        toUInt32(ifNull(repeated.line_count, 1)) as line_count,
        ifNull(repeated.first_landed_at, accepted.landed_at) as first_landed_at,
        toBool(ifNull(repeated.is_streamed, accepted.origin_partition is not null)) as is_streamed
    from accepted
    left any join repeated using ({{ key }})
    where repeated.best_rank is null or repeated.best_rank = accepted.line_rank
    limit 1 by {{ key }}
{%- endmacro %}


{% macro rejected_lines(lines) -%}
    select
        rejected_raw as raw,
        assumeNotNull(error_reason) as error_reason,
        origin,
        origin_partition,
        origin_position,
        landed_at
    from {{ scoped(lines, 'landed_at') }}
    where error_reason is not null
{%- endmacro %}
