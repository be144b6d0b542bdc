{# In a build, a check looks at whole tables or their unpublished rows. `clickgate dq run` asks for a date and
   filters, and such a run never opens the gate. #}
{% macro asked_for() %} {{ return(fromjson(env_var("CLICKGATE_CHECK", "") or "{}") if execute else {}) }}{% endmacro %}

{% macro check_date() -%}
    {{ "toDate('" ~ machinery.asked_for().date ~ "')" if machinery.asked_for() else reporting_date("now()") }}
{%- endmacro %}

{# dbt calls this for the `model` of each generic test. Where a test's `to` is narrowed, its `model` must be too. #}
{% macro clickhouse__get_where_subquery(relation) %}
    {% set asked = machinery.asked_for() %}
    {% if not asked %}
        {% set is_narrowed = "changed_only(" in model.get("test_metadata") | string and not config.get("where") %}
        {{
            return(
                machinery.changed_only(relation, model.column_name)
                if is_narrowed
                else dbt.default__get_where_subquery(relation)
            )
        }}
    {% endif %}
    {% set columns = machinery.columns_of(relation) %}
    {% set dated_by = ["event_ts", "started_at", "landed_at"] | select("in", columns) | first %}
    (
        select *
        from {{ relation }}
        where
            ({{ config.get("where") or "true" }})
            {% if dated_by and not machinery.option("reads_all_dates") %}
                and {{ reporting_date(dated_by) }} = {{ machinery.check_date() }}
            {% endif %}
            {# The values come as hex, so that neither Jinja nor SQL ever reads them as code. #}
            {% for column, values in asked.filters.items() if column in columns %}
                and lower(hex(toString(`{{ column }}`))) in ({{ machinery.literals(values) }})
            {% endfor %}
    )
{% endmacro %}

{% macro is_accepted(row_key, check_name) -%}
    {{ row_key }} in (
        select row_key
        from {{ machinery.shared("dq.accepted_rows") }}
        where check_name = {{ machinery.literals([check_name]) }}
    )
{%- endmacro %}

{# dbt's `unique` and `relationships`, on the keys that changed since they last passed. `by` is a part of the key. #}
{% test incremental_unique(model, column_name, by=none) %}
    {{ dbt.default__test_unique(machinery.changed_only(model, by or column_name), column_name) }}
{% endtest %}

{% test incremental_relationships(model, column_name, to, field) %}
    {% set sides = {} if model is string or model == to else {model: column_name, to: field} %}
    select {{ column_name }} as from_field
    from {{ machinery.changed_only(model, column_name, sides) }}
    where
        from_field is not null
        and from_field not in (select {{ field }} from {{ machinery.changed_only(to, field, sides) }})
{% endtest %}

{# The rows of `relation` whose `by` has changed, in any table of this test, since the test last passed.
   `sides` gives the column for each of its tables, if they do not all call it `by`. #}
{% macro changed_only(relation, by, sides=none) %}
    {% set passed_on = graph.get("records", {}).get(model.unique_id, {}).get("state", {}).passed_on if execute %}
    {% set is_plain = relation is not string and sides != {} and model.config.warn_if == "!= 0" %}
    {% if not passed_on or not is_plain or config.get("where") or machinery.asked_for() %} {{ return(relation) }}
    {% elif passed_on.rule != machinery.inputs_of(graph.nodes[model.unique_id]).rule %} {{ return(relation) }}
    {% endif %}
    {% set read = machinery.parents_of(model) %}
    {% set query %}
        {% for name, column in (sides or {}.fromkeys(read, by)).items() %}
            {{ machinery.scoped(name, column) }}
        {% endfor %}
    {% endset %}
    {% set parents = machinery.tracked(read | select("in", query) | list) %}
    {% set changes = machinery.find_changes(query, parents, passed_on) %}
    {% if changes.reason or parents | length < read | length %} {{ return(relation) }}{% endif %}
    {% set keys = changes.queries | join(" union all ") %}
    {{
        return(
            "(select * from {} where {})".format(
                relation, machinery.has_keys(relation, by, keys) if keys else "false"
            )
        )
    }}
{% endmacro %}
