{# A table's rows, counted by the expressions in its `counted_by`. Each version's counts are those of the
   version before, with its change log added. So a check on a whole table need not read it. #}

{% macro counts_table(node) %}{{ return(machinery.table_in(machinery.layer_database('meta'), 'counts_' ~ node.name)) }}{% endmacro %}

{# `columns`, a map from names to expressions, with `row_count`. A combination may come in several rows.
   The table itself is read if it has no such counts, or was changed by hand, or is a subquery. #}
{% macro row_counts(relation, columns) -%}
    {%- set table = machinery.known_table(relation) -%}
    {%- set stored = table.state.counted_by if table and table.version == table.built_version else [] -%}
    {%- if stored and not columns.values() | reject('in', stored) | first -%}
        (select {% for name, value in columns.items() %}by_{{ stored.index(value) }} as {{ name }}, {% endfor -%}
        row_count from {{ machinery.counts_table(table.node) }} where _version = (
            select toString(uuid) from system.tables
            where database = {{ machinery.sql_literal(table.node.schema) }} and name = {{ machinery.sql_literal(table.node.alias) }}
        ))
    {%- else -%}
        (select {% for name, value in columns.items() %}{{ value }} as {{ name }}, {% endfor -%}
        toInt64(count()) as row_count from {{ relation }}{{ ' group by all' if columns }})
    {%- endif -%}
{%- endmacro %}

{% macro counted(rows, weight, state) %}
    select {% for value in state.counted_by %}{{ value }} as by_{{ loop.index0 }}, {% endfor %}toInt64({{ weight }}) as row_count
    from {{ rows }} group by all
{% endmacro %}

{% macro build_counts(target, state, table) %}
    {% do machinery.store_query(
        machinery.counts_table(model),
        "select *, toLowCardinality('" ~ table.uuid ~ "') as _version from (" ~ machinery.counted(target, 'count()', state) ~ ') settings allow_suspicious_low_cardinality_types = 1',
        'partition by _version'
    ) %}
{% endmacro %}

{% macro extend_counts(changes, state, old_uuid, uuid) %}
    {% set insert %}
        insert into {{ machinery.counts_table(model) }}
        select * except (row_count), sum(row_count) as total, '{{ uuid }}' from (
            select * except (_version) from {{ machinery.counts_table(model) }} where _version = '{{ old_uuid }}'
            union all {{ machinery.counted(changes, 'sum(_sign)', state) }}
        )
        group by all having total != 0
    {% endset %}
    {% do machinery.run_statement(insert) %}
{% endmacro %}
