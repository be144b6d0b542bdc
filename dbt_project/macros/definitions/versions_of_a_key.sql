{#
    One row for each key of a `_line` model: the higher `precedence`, of 0 to 255, then a line without errors,
    then the line that landed later wins. Only keys and ranks are aggregated, which is twice as fast as sorting rows.
#}
{% macro best_version(lines, key, only_repeats=false, precedence=0) -%}
    with

    accepted as (
        select
            * except (error_reason, rejected_raw),
            bitShiftLeft(toUInt128({{ precedence }}), 120)
            + bitShiftLeft(toUInt128(empty(parse_errors)), 119)
            + bitShiftLeft(toUInt128(toUnixTimestamp64Micro(landed_at)), 66)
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
            min(origin_partition is not null) as is_streamed,
            countIf(notEmpty(parse_errors)) as faulty_lines
        from accepted
        group by {{ key }}
        having line_count > 1
    )

    select
        accepted.* except (line_rank),
        toUInt32(ifNull(repeated.line_count, 1)) as line_count,
        ifNull(repeated.first_landed_at, accepted.landed_at) as first_landed_at,
        toBool(ifNull(repeated.is_streamed, accepted.origin_partition is not null)) as is_streamed
        {{- ', toUInt32(ifNull(repeated.faulty_lines, 0)) as faulty_lines' if only_repeats }}
    from accepted
    left any join repeated using ({{ key }})
    where
        (repeated.best_rank is null or repeated.best_rank = accepted.line_rank)
        {%- if only_repeats %} and accepted.{{ key }} in (select repeated.{{ key }} from repeated){% endif %}
    limit 1 by {{ key }}
{%- endmacro %}


{# A provisional line gives way to a final one, and to one that has more properties, whenever they land. #}
{% macro event_precedence() -%}
    if(is_provisional, least(JSONLength(ifNull(properties, '')), 254), 255)
{%- endmacro %}


{# The same for events, of which nearly all come once. `repeats` has the best version of the others. #}
{% macro one_line_per_event(lines, repeats) -%}
    select
        * except (error_reason, rejected_raw),
        toUInt32(1) as line_count,
        landed_at as first_landed_at,
        toBool(origin_partition is not null) as is_streamed
    from {{ lines }}
    where error_reason is null and event_id not in (select event_id from {{ repeats }})
    union all
    select * except (faulty_lines) from {{ repeats }}
{%- endmacro %}


{# How many rows that has, and how many of them have parse errors, without reading the lines. #}
{% macro event_counts(lines, repeats) -%}
    select sum(events) as events, sum(with_errors) as with_errors from (
        select row_count as events, row_count * has_errors as with_errors
        from {{ row_counts(lines, {'is_rejected': 'error_reason is not null', 'has_errors': 'notEmpty(parse_errors)'}) }}
        where not is_rejected
        union all
        select 1 - toInt64(line_count) as events, toInt64(notEmpty(parse_errors)) - faulty_lines as with_errors
        from {{ repeats }}
    )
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
