{#
    One row for each key of a `_line` model: a line without errors beats one with, then the line
    that landed later wins.
#}
{% macro best_version(lines, key) -%}
    with

    accepted as (
        select * except (error_reason, rejected_raw)
        from {{ scoped(lines, key) }}
        where error_reason is null
    )

    select
        *,
        toUInt32(count() over same_key) as line_count,
        min(landed_at) over same_key as first_landed_at,
        toBool(min(origin_partition is not null) over same_key) as is_streamed
    from accepted
    window same_key as (
        partition by {{ key }}
        order by notEmpty(parse_errors), landed_at desc, origin_position desc, origin_partition desc, origin desc
        rows between unbounded preceding and unbounded following
    )
    qualify row_number() over same_key = 1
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
