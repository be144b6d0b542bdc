{# The `columns`, a map from names to expressions, with their `row_count`. It is read from the table's counts if its
   `counted_by` has all those expressions, so that a check on a whole table need not read it. #}
{% macro row_counts(relation, columns) -%}
    {%- set table = machinery.intact(relation) -%}
    {%- set is_stored = table.counted_by and not columns.values() | reject("in", table.counted_by) | first -%}
    {{ "/*" ~ local_md5(relation ~ columns) ~ "*/ /*<*/" }} (
        select
            {%- for name, value in columns.items() %}
                {{ "by_" ~ table.counted_by.index(value) if is_stored else value }} as {{ name }},
            {%- endfor %}
            toInt64({{ "sum(weight)" if is_stored else "count()" }}) as row_count
        from
            {{ machinery.aid("counts", table.node) if is_stored else relation }}
            {{ "group by all having row_count != 0" if columns }}
    ) {{ "/*>*/" }}
{%- endmacro %}

{% macro counted(rows, weight, counted_by) %}
    select
        {% for value in counted_by %} {{ value }} as by_{{ loop.index0 }}, {% endfor %} toInt64({{ weight }}) as weight
    from {{ rows }}
    group by all
{% endmacro %}

{% macro build_counts(state, rows) %}
    {% set clauses %}
        order by (by_{{ range(state.counted_by | length) | join(", by_") }}) settings allow_nullable_key = 1
    {% endset %}
    {% set query %}
        {{ machinery.counted(this, "count()", state.counted_by) }} settings allow_suspicious_low_cardinality_types = 1
    {% endset %}
    {% do machinery.create_table(machinery.aid("counts", model), query, clauses, "SummingMergeTree") %}
{% endmacro %}
