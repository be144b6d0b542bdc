{# Which rows a check looks at. In a build, that is whole tables or their unpublished rows.
   `clickgate dq run` narrows it to a date and filters, and such a run never opens the gate. #}
{% macro asked_for() %}{{ return(fromjson(env_var('CLICKGATE_CHECK', '') or '{}') if execute else {}) }}{% endmacro %}
{% macro is_partial_check() %}{{ return(machinery.asked_for() != {}) }}{% endmacro %}
{% macro check_date() %}{{ 'toDate(' ~ machinery.sql_literal(machinery.asked_for().date) ~ ')' if machinery.is_partial_check() else reporting_date('now()') }}{% endmacro %}

{# dbt calls this for the `model` of each generic test. Where a test's `to` is narrowed, its `model` must be too. #}
{% macro clickhouse__get_where_subquery(relation) %}
    {% set is_narrowed = 'changed_only(' in model.get('test_metadata', {}).get('kwargs', {}).get('to') | string %}
    {% if is_narrowed and not (machinery.is_partial_check() or config.get('where')) %}
        {{ return(machinery.changed_only(relation, model.column_name)) }}
    {% endif %}
    {% if not machinery.is_partial_check() %}{{ return(dbt.default__get_where_subquery(relation)) }}{% endif %}
    {% set conditions, columns = [config.get('where') or 'true'], machinery.columns_of(relation) %}
    {% set dated_by = ['event_ts', 'started_at', 'landed_at'] | select('in', columns) | first %}
    {% do conditions.append(reporting_date(dated_by) ~ ' = ' ~ machinery.check_date()) if dated_by and not machinery.option('reads_all_dates') %}
    {# The values come as hex, so that neither Jinja nor SQL ever reads them as code. #}
    {% for column, values in machinery.asked_for().filters.items() if column in columns %}
        {% do conditions.append('lower(hex(toString(`' ~ column ~ '`))) in (' ~ machinery.sql_literals(values) ~ ')') %}
    {% endfor %}
    {{ return('(select * from ' ~ relation ~ ' where (' ~ conditions | join(') and (') ~ '))') }}
{% endmacro %}

{# The condition that a row of `relation` came in a batch that no release of `streams` has. With
   `until_settled`, a streamed batch stays under judgement until its grace period is over. #}
{% macro is_unpublished(relation, streams, until_settled=false) -%}
    {%- if machinery.is_partial_check() %}true{% else %}landed_at in (
        select landed_at from {{ machinery.row_counts(relation, {'landed_at': 'landed_at'}) }}
        where landed_at not in (
            select landed_at from {{ machinery.production_database('dq') }}.published_batches
            where stream in ({{ machinery.sql_literals([streams] if streams is string else streams) }}) {{ 'and is_settled' if until_settled }}
        )
    ){% endif -%}
{%- endmacro %}

{# Not by source(): dbt skips the marts after a red test only if they descend from all that it reads. #}
{% macro starts_a_file(landed_at) -%}
    {{ landed_at }} in (
        select min(landed_at) from {{ machinery.production_database('stg') }}.loaded_files
        where not {{ machinery.is_unloaded() }} group by stream, first_line_hash
    )
{%- endmacro %}

{% macro is_accepted(row_key, check_name) -%}
    {{ row_key }} in (select row_key from {{ machinery.production_database('dq') }}.accepted_rows where check_name = {{ machinery.sql_literal(check_name) }})
{%- endmacro %}

{# dbt's `unique` and `relationships`, on the keys that changed since they last passed. #}
{% test incremental_unique(model, column_name) %}
    {{ dbt.default__test_unique(machinery.changed_only(model, column_name), column_name) }}
{% endtest %}

{% test incremental_relationships(model, column_name, to, field) %}
    {% set sides = {} if model is string or model == to else {model: column_name, to: field} %}
    select {{ column_name }} as from_field from {{ machinery.changed_only(model, column_name, sides) }}
    where from_field is not null and from_field not in (select {{ field }} from {{ machinery.changed_only(to, field, sides) }})
{% endtest %}

{# The rows of `relation` whose `by` has changed, in any table of this test, since the test last passed.
   `sides` gives the column for each of its tables, if they do not all call it `by`. #}
{% macro changed_only(relation, by, sides=none) %}
    {% set last = graph.get('last_results', {}).get(model.unique_id, {}) if execute else {} %}
    {% if last.status != 'pass' or model.config.warn_if != '!= 0' or relation is string or sides == {} or config.get('where')
        or machinery.is_partial_check() or last.inputs.rule != machinery.inputs_of(model, {}).rule %}{{ return(relation) }}{% endif %}
    {% set read = machinery.read_nodes(model) %}
    {% set parents = machinery.known_tables(read.values()) %}
    {% set query %}{% for name, column in (sides or {}.fromkeys(read, by)).items() %}{{ machinery.scoped(name, column) }}{% endfor %}{% endset %}
    {% set changes = machinery.find_changes(query, parents, last.inputs) %}
    {% if changes.reason or read | reject('in', parents) | first or read | reject('in', query) | first %}{{ return(relation) }}{% endif %}
    {{ return(machinery.rows_with(relation, by, changes.key_queries | join(' union all ')) if changes.key_queries else '(select * from ' ~ relation ~ ' where false)') }}
{% endmacro %}
