{#
    Which rows a check looks at. In a build, that is whole tables or their unpublished rows.
    `clickgate dq run` sets the vars check_date and check_filters, and such a run never opens the gate.
#}

{% macro is_partial_check() %}
    {{ return(var('check_date', none) is not none or var('check_filters', {}) != {}) }}
{% endmacro %}


{% macro check_date() -%}
    {%- if var('check_date', none) -%}
        toDate({{ sql_literal(var('check_date')) }})
    {%- else -%}
        {{ reporting_date('now()') }}
    {%- endif -%}
{%- endmacro %}


{# dbt calls this for the `model` of each generic test. #}
{% macro clickhouse__get_where_subquery(relation) %}
    {% set conditions = [config.get('where')] if config.get('where') else [] %}
    {% if execute and is_partial_check() %}
        {% set columns = run_query('describe table ' ~ relation).columns[0].values() %}
        {% set dated_by = ['event_ts', 'started_at', 'landed_at'] | select('in', columns) | first %}
        {% if var('check_date', none) and dated_by and not option('reads_all_dates') %}
            {% do conditions.append(reporting_date(dated_by) ~ ' = ' ~ check_date()) %}
        {% endif %}
        {# The values come as hex, so that neither Jinja nor SQL ever reads them as code. #}
        {% for column, values in var('check_filters', {}).items() if column in columns %}
            {% set filter %}
                toString(`{{ column }}`) in ({% for hex in values %}unhex({{ sql_literal(hex) }}){{ ', ' if not loop.last }}{% endfor %})
            {% endset %}
            {% do conditions.append(filter) %}
        {% endfor %}
    {% endif %}
    {{ return('(select * from ' ~ relation ~ ' where (' ~ conditions | join(') and (') ~ '))' if conditions else relation) }}
{% endmacro %}


{# With `until_settled`, a streamed batch stays under judgement until its grace period is over. #}
{% macro is_unpublished(landed_at, stream, until_settled=false) -%}
    {%- if var('check_date', none) -%}
        true
    {%- else -%}
        {{ landed_at }} not in (
            select landed_at from {{ source('dq', 'published_batches') }}
            where stream = '{{ stream }}' {{ 'and is_settled' if until_settled }}
        )
    {%- endif -%}
{%- endmacro %}


{% macro is_accepted(row_key, check_name) -%}
    {{ row_key }} in (
        select row_key from {{ source('dq', 'accepted_rows') }} where check_name = {{ sql_literal(check_name) }}
    )
{%- endmacro %}


{% macro is_in_grace_period(is_streamed, landed_at, now='now64(6)') -%}
    ({{ is_streamed }} and {{ landed_at }} > {{ now }} - toIntervalSecond({{ (var('grace_period_minutes') * 60) | int }}))
{%- endmacro %}
