{% macro stream_models() %}{{ return(graph.nodes.values() | selectattr('config.meta.stream') | list) }}{% endmacro %}

{# From here on, the checks on unpublished rows leave these batches alone. #}
{% macro publish_batches(checked_at) %}
    {% set published, now = machinery.layer_database('dq') ~ '.published_batches', "toDateTime64('" ~ checked_at ~ "', 6, 'UTC')" %}
    {% set insert %}
        insert into {{ published }} (stream, landed_at, is_settled)
        select * from ({% for node in machinery.stream_models() %}
            select
                '{{ node.config.meta.stream }}' as stream,
                landed_at,
                not {{ is_in_grace_period('max(is_streamed)', 'landed_at', now) }} as is_settled
            from {{ machinery.row_counts(node.relation_name, {'landed_at': 'landed_at', 'is_streamed': 'origin_partition is not null'}) }}
            group by landed_at {{ 'union all' if not loop.last }}
        {% endfor %})
        where (stream, landed_at, is_settled) not in (select stream, landed_at, arrayJoin([is_settled, false]) from {{ published }})
    {% endset %}
    {% do machinery.run_statement(insert) %}
{% endmacro %}

{# Drops the days of STG that are past stg_retention_days, if every batch in them is published. #}
{% macro expire_raw_lines() %}
    {% if not var('stg_retention_days') | int > 0 %}{{ return(none) }}{% endif %}
    {% set stg, streams = machinery.layer_database('stg'), machinery.stream_models() | map(attribute='config.meta.stream') | list %}
    {% set due %}
        select toString(toDate(landed_at)) as day from ({% for stream in streams %}
            select distinct '{{ stream }}' as stream, landed_at from {{ stg }}.{{ stream }}_raw
            where toDate(landed_at) < toDate(now(), 'UTC') - {{ var('stg_retention_days') | int }} {{ 'union all' if not loop.last }}
        {% endfor %})
        group by day
        having min((stream, landed_at) in (select stream, landed_at from {{ machinery.layer_database('dq') }}.published_batches))
    {% endset %}
    {% for (day,) in machinery.fetch_rows(due) %}
        {# Noted first, so that no line is ever gone without the note that forbids a full refresh. #}
        {% do machinery.insert_rows('stg', 'expired_days', [[day]]) %}
        {% for table in ['record'] + streams %}
            {% do machinery.run_statement('alter table ' ~ stg ~ '.' ~ table ~ '_raw drop partition ' ~ machinery.sql_literal(day)) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}

{% macro refuse_to_lose_history(reason) %}
    {% set expired %}
        select day from {{ machinery.production_database('stg') }}.expired_days
        where day in (select toDate(landed_at) from {{ machinery.production_database('dq') }}.published_batches where stream = '{{ machinery.option('stream') }}')
        order by day desc limit 1
    {% endset %}
    {% for (day,) in machinery.fetch_rows(expired) if not machinery.is_dev() %}
        {% do machinery.refuse(
            model.name ~ ' would be rebuilt (' ~ reason ~ '), and that would lose history: raw lines that landed up to '
            ~ day ~ ' have expired from STG (stg_retention_days).'
        ) %}
    {% endfor %}
{% endmacro %}

{# Expired lines cannot be parsed again, so a changed parser takes over their rows as they are. #}
{% macro keep_expired_rows(draft, target) %}
    {% set stored = machinery.columns_of(target) %}
    {% for name in stored | reject('in', machinery.columns_of(draft)) %}
        {% do machinery.refuse_to_lose_history('without its column ' ~ name) %}
    {% else %}
        {% set columns = '`' ~ stored | join('`, `') ~ '`' %}
        {% do machinery.run_statement(
            'insert into ' ~ draft ~ ' (' ~ columns ~ ') select ' ~ columns ~ ' from ' ~ target
            ~ ' where toDate(landed_at) in (select day from ' ~ machinery.production_database('stg') ~ '.expired_days)'
            ~ ' and landed_at not in (select distinct landed_at from ' ~ draft ~ ') and not ' ~ machinery.is_unloaded()
        ) %}
    {% endfor %}
{% endmacro %}
