{# Drops the days of STG that are past stg_retention_days, if every batch in them is released. #}
{% macro expire_raw_lines() %}
    {% if not var('stg_retention_days') | int > 0 %}{{ return(none) }}{% endif %}
    {% set stg = layer_database('stg') %}
    {% set streams = ['browser', 'location', 'device', 'geo'] %}
    {% set due %}
        select toString(toDate(landed_at)) as day from (
            {% for stream in streams %}
                select distinct '{{ stream }}' as stream, landed_at from {{ stg }}.{{ stream }}_raw
                where toDate(landed_at) < toDate(now(), 'UTC') - {{ var('stg_retention_days') | int }}
                {{ 'union all' if not loop.last }}
            {% endfor %}
        )
        group by day
        having min((stream, landed_at) in (select stream, landed_at from {{ layer_database('dq') }}.published_batches))
    {% endset %}
    {% for (day,) in fetch_rows(due) %}
        {# Noted first, so that no line is ever gone without the note that forbids a full refresh. #}
        {% do run_statement('insert into ' ~ stg ~ '.expired_days select ' ~ sql_literal(day)) %}
        {% for table in ['record'] + streams %}
            {% do run_statement('alter table ' ~ stg ~ '.' ~ table ~ '_raw drop partition ' ~ sql_literal(day)) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro refuse_to_lose_history(reason) %}
    {% set expired = fetch_rows('select day from ' ~ layer_database('stg') ~ '.expired_days order by day desc limit 1') %}
    {% if expired %}
        {{ exceptions.raise_compiler_error(
            model.name ~ ' would be rebuilt (' ~ reason ~ '), and that would lose history: raw lines that landed up to '
            ~ expired[0][0] ~ ' have expired from STG (stg_retention_days).'
        ) }}
    {% endif %}
{% endmacro %}


{# Expired lines cannot be parsed again, so a changed parser takes over their rows as they are. #}
{% macro keep_expired_rows(draft, target) %}
    {% set stored = run_query('describe table ' ~ target).columns[0].values() %}
    {% for name in stored | reject('in', run_query('describe table ' ~ draft).columns[0].values()) %}
        {% do refuse_to_lose_history('without its column ' ~ name) %}
    {% else %}
        {% set columns = '`' ~ stored | join('`, `') ~ '`' %}
        {% set insert %}
            insert into {{ draft }} ({{ columns }})
            select {{ columns }} from {{ target }}
            where toDate(landed_at) in (select day from {{ layer_database('stg') }}.expired_days)
                and landed_at not in (select distinct landed_at from {{ draft }})
        {% endset %}
        {% do run_statement(insert) %}
    {% endfor %}
{% endmacro %}
