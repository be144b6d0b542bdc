{% macro stream_models() %} {{ return(graph.nodes.values() | selectattr("config.meta.stream") | list) }}{% endmacro %}

{# From here on, the checks on unpublished rows leave these batches alone. #}
{% macro publish_batches(checked_at) %}
    {% set published, now = machinery.own("dq.published_batches"), "toDateTime64('" ~ checked_at ~ "', 6, 'UTC')" %}
    {% set columns = {"landed_at": "landed_at", "is_streamed": "origin_partition is not null"} %}
    {% call machinery.write() %}
        insert into {{ published }} (stream, landed_at, is_settled)
        select * from (
            {% for node in machinery.stream_models() %}
                select
                    '{{ node.config.meta.stream }}' as stream, landed_at,
                    not {{ is_in_grace_period("max(is_streamed)", "landed_at", now) }} as is_settled
                from {{ machinery.row_counts(node.relation_name, columns) }}
                group by landed_at {{ "union all" if not loop.last }}
            {% endfor %}
        )
        where (stream, landed_at, is_settled) not in (
            select stream, landed_at, arrayJoin([is_settled, false]) from {{ published }}
        )
    {% endcall %}
{% endmacro %}

{# Drops the days of STG that are past stg_retention_days, if every batch in them is published. #}
{% macro expire_raw_lines(days) %}
    {% set stg, streams = (
        machinery.own("stg"),
        machinery.stream_models() | map(attribute="config.meta.stream") | list,
    ) %}
    {% set due %}
        select toDate(landed_at) as day from (
            {% for stream in streams %}
                select distinct '{{ stream }}' as stream, landed_at from {{ stg }}.{{ stream }}_raw
                where toDate(landed_at) < toDate(now(), 'UTC') - {{ days }} {{ "union all" if not loop.last }}
            {% endfor %}
        )
        group by day
        having min((stream, landed_at) in (select stream, landed_at from {{ machinery.own("dq.published_batches") }}))
    {% endset %}
    {% for row in machinery.fetch(due) %}
        {# Noted first, so that no line is ever gone without the note that forbids a full refresh. #}
        {% do machinery.write("insert into {}.expired_days values ('{}')".format(stg, row.day)) %}
        {% for stream in ["record"] + streams %}
            {% do machinery.write("alter table {}.{}_raw drop partition '{}'".format(stg, stream, row.day)) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
