{% macro batches_of(relation) %} {{ machinery.row_counts(relation, {"landed_at": "landed_at"}) }}{% endmacro %}

{% macro is_unloaded() %}
    landed_at in (select landed_at from {{ machinery.shared("stg.unloaded_files") }})
{% endmacro %}

{% macro is_expired() %} toDate(landed_at) in (select day from {{ machinery.shared("stg.expired_days") }}){% endmacro %}

{#
    The `row_count` of each batch in `raw`, a table of STG, of which `lines` is the model. A watermark would miss an
    insert that commits late. So each day's count, which ClickHouse knows without reading, is held against what `lines`
    has read. Only the newer batches, and the days that do not add up, are counted anew.
#}
{% macro landed_batches(raw, lines) -%}
    {%- if not machinery.intact(lines).counted_by %} {{ return(machinery.batches_of(raw)) }}{% endif -%}
    {%- set taken = machinery.batches_of(lines) -%}
    {%- set survey %}
        with (select max(landed_at) from {{ taken }}) as newest
        select newest, groupArray(day) as days from (
            select day from (
                select toDate(landed_at) as day, toInt64(count()) as surplus from {{ raw }} group by day
                union all
                select toDate(landed_at) as day, -toInt64(count()) from {{ raw }} where landed_at > newest group by day
                union all
                select toDate(landed_at), -row_count from {{ taken }}
            )
            group by day having sum(surplus) != 0
        )
    {% endset -%}
    {%- set found = machinery.fetch(survey)[0] -%}
    {%- set is_in_doubt = "toDate(landed_at) in (" ~ machinery.literals(found.days) ~ ")" if found.days else "false" -%}
    (
        select landed_at, toInt64(count()) as row_count
        from {{ raw }}
        where landed_at > '{{ found.newest }}' or {{ is_in_doubt }}
        group by landed_at
        union all
        select *
        from {{ taken }}
        where not {{ is_in_doubt }}
    )
{%- endmacro %}

{# The batches that STG has otherwise than this model, or that `clickgate unload` took out, expired or not. #}
{% macro unread_batches(raw) %}
    select landed_at as key, landed.row_count as rows
    from {{ machinery.landed_batches(raw, this) }} as landed
    left join {{ machinery.batches_of(this) }} as taken using (landed_at)
    where landed.row_count != ifNull(taken.row_count, 0)
    union all
    select *
    from {{ machinery.batches_of(this) }}
    where {{ machinery.is_unloaded() }}
{% endmacro %}

{# An erasure names lines, each with `_sign` -1, and gives the rows that take their place. That is a version like any
   other. A line that is still in STG gets no row, and so is read again. #}
{% macro erase_lines() %}
    {% set table, erased = graph.tables.get(model.relation_name), machinery.aid("erased", model) %}
    {% if table and erased in graph.catalog %}
        {% if not table.is_intact %} {% do machinery.adopt(table) %} {% endif %}
        {% set id = "-" ~ invocation_id[:7] %}
        {% set line = (table.state.get("place", []) + ["landed_at", "origin_position"]) | join(", ") %}
        {% do machinery.log_changes(
            id,
            line,
            "select * except (_sign) from " ~ erased ~ " where _sign > 0",
            "({0}) in (select {0} from {1})".format(line, erased),
        ) %}
        {% do machinery.commit_changes(table, id, line, table.state.read) %}
        {% do machinery.drop_tables([erased]) %}
    {% endif %}
{% endmacro %}

{% macro refuse_to_lose_history(reason) %}
    {% set expired %}
        select toDate(landed_at) as day from {{ machinery.shared("dq.published_batches") }}
        where stream = '{{ machinery.option("stream") }}' and {{ machinery.is_expired() }} order by day desc limit 1
    {% endset %}
    {% for row in (machinery.fetch(expired) if machinery.option("stream") and not machinery.is_dev()) %}
        {% do machinery.refuse(
            model.name
            ~ " would be rebuilt ("
            ~ reason
            ~ "), and that would lose history: raw lines that landed up to "
            ~ row.day
            ~ " have expired from STG (stg_retention_days)."
        ) %}
    {% endfor %}
{% endmacro %}

{# Expired lines cannot be parsed again, so a changed parser takes over their rows as they are. #}
{% macro keep_expired_rows(draft) %}
    {% set stored = machinery.columns_of(this) %}
    {% for name in stored | reject("in", machinery.columns_of(draft)) %}
        {% do machinery.refuse_to_lose_history("without its column " ~ name) %}
    {% else %}
        {% call machinery.write() %}
            insert into {{ draft }} (`{{ stored | join("`, `") }}`) select * from {{ this }}
            where {{ machinery.is_expired() }} and not {{ machinery.is_unloaded() }}
                and landed_at not in (select distinct landed_at from {{ draft }})
        {% endcall %}
    {% endfor %}
{% endmacro %}
