{#
    The `row_count` of each batch in `raw`, a table of STG. `lines` is the model with a row for each of its rows.

    A source has no change log, and a watermark alone would miss an insert that commits late. So each day's
    count, which ClickHouse knows without reading, is held against what `lines` has read. Only the newer
    batches, and the days that do not add up, are counted anew.
#}
{% macro landed_batches(raw, lines) -%}
    {%- set taken = machinery.row_counts(lines, {'landed_at': 'landed_at'}) -%}
    {%- set survey -%}
        with (select max(landed_at) from {{ taken }}) as newest
        select toString(newest), groupArray(toString(day)) from (
            select day from (
                select toDate(landed_at) as day, toInt64(count()) as surplus from {{ raw }} group by day
                union all
                select toDate(landed_at) as day, -toInt64(count()) as surplus from {{ raw }} where landed_at > newest group by day
                union all
                select toDate(landed_at) as day, -row_count as surplus from {{ taken }}
            )
            group by day having sum(surplus) != 0
        )
    {%- endset -%}
    {%- if machinery.known_table(lines) -%}
        {%- set newest, days = machinery.fetch_rows(survey)[0] -%}
        {%- set is_in_doubt = 'toDate(landed_at) in (' ~ machinery.sql_literals(days) ~ ')' if days else 'false' -%}
        (
            select landed_at, toInt64(count()) as row_count from {{ raw }} where landed_at > '{{ newest }}' or {{ is_in_doubt }} group by landed_at
            union all
            select landed_at, sum(row_count) as row_count from {{ taken }} where not {{ is_in_doubt }} group by landed_at
        )
    {%- else -%}
        {{ machinery.row_counts(raw, {'landed_at': 'landed_at'}) }}
    {%- endif -%}
{%- endmacro %}

{# The batches that STG has otherwise than this model, or that `clickgate unload` took out, expired or not. #}
{% macro unread_batches(raw, target) %}
    {% set taken = machinery.row_counts(target, {'landed_at': 'landed_at'}) %}
    select landed_at as key
    from {{ machinery.landed_batches(raw, target) }} as landed
    left join (select landed_at, sum(row_count) as row_count from {{ taken }} group by landed_at) as taken using (landed_at)
    where landed.row_count != ifNull(taken.row_count, 0)
    union all
    select landed_at as key from {{ taken }} where {{ machinery.is_unloaded() }}
{% endmacro %}

{% macro is_unloaded() %}landed_at in (select landed_at from {{ machinery.production_database('stg') }}.unloaded_files){% endmacro %}
