{# Runs a test as dbt does, but in one statement while it has no failures to store. #}
{% macro run_check() %}
    {% do machinery.keep_run_alive() %}
    {% set rule = model.config %}
    {% set has_stock_config = (
        rule.store_failures_as == "view" or rule.limit or rule.query_settings or rule.sql_header
    ) %}
    {% if has_stock_config or not should_store_failures() %}
        {{ return(dbt.materialization_test_default()) }}
    {% endif %}
    {% set is_clean = rule.fail_calc == "count(*)" and graph.catalog.get(model.relation_name, {}).rows == 0 %}
    {% if not is_clean or machinery.judge(sql ~ "\n") %}
        {% do machinery.store_failures("(" ~ sql ~ "\n)") %}
        {% if machinery.judge("select * from " ~ this) and "is_failing" not in rule.fail_calc %}
            {% do machinery.leave_out_accepted(machinery.option("row_key")) %}
        {% endif %}
    {% endif %}
    {{ return({"relations": []}) }}
{% endmacro %}

{# Gives dbt its result, and the caller the number of failures. #}
{% macro judge(rows) %}
    {% set rule = model.config %}
    {% call statement("main", fetch_result=true) %}
        {{ get_test_sql(rows, rule.fail_calc, rule.warn_if, rule.error_if, none) }}
    {% endcall %}
    {{ return(load_result("main").data[0][0]) }}
{% endmacro %}

{% macro store_failures(rows) %}
    {% do machinery.write(
        "create or replace table " ~ this ~ " engine = MergeTree order by tuple() as select * from " ~ rows
    ) %}
{% endmacro %}

{# Gives the failures the `row_key` by which `dq accept` knows them. `relationships` finds only the missing values:
   with a key they become the child's rows, which its model must leave out itself. #}
{% macro leave_out_accepted(key) %}
    {% set columns = machinery.columns_of(this) %}
    {% set ids = modules.re.findall(
        "(?m)^(?:id|\\w+_(?:id|key)|(?:unique|from|value)_field)$", columns | join("\n")
    ) %}
    {% if key is false or not (key or ids) %} {{ return(none) }}{% endif %}
    {% set rows %}(
        {% if key and model.get("test_metadata", {}).name == "relationships" %}
            select assumeNotNull({{ key }}) as row_key, *
            from {{ get_where_subquery(ref(model.attached_node.split(".")[2])) }}
            where {{ model.column_name }} in (select from_field from {{ this }})
        {% else %}
            {% set joined = "concatWithSeparator('/', " ~ ids | join(", ") ~ ")" %}
            {% set key = key or ("row_key" if "row_key" in ids else joined) %}
            select * from (select toString({{ key }}) as row_key, * except (row_key) from {{ this }})
            where not ifNull({{ machinery.is_accepted("row_key", model.name) }}, false)
        {% endif %}
    ){% endset %}
    {% do machinery.store_failures(rows) %}
    {% do machinery.judge("select * from " ~ this) %}
{% endmacro %}

{# A row in dq.check_results for each test of the run. A test that measures has the fail_calc
   `countIf(is_failing)`, and returns `value`, which is NULL without a reference, and maybe `check_date`. #}
{% macro record_checks(results) %}
    {% set gates = machinery.gates() | map(attribute="unique_id") | list %}
    {% for some in results | selectattr("node.resource_type", "eq", "test") | batch(100) %}
        {% call machinery.write() %}
            insert into {{ machinery.own("dq.check_results") }} (
                run_id, checked_at, check_name, threshold, failures_table, input_versions, check_groups, is_gate,
                check_date, value, failing_rows, status
            )
            {% for result in some %}
                {% set node, has_run = graph.nodes[result.node.unique_id], result.status not in ("error", "skipped") %}
                {% set failures = node.schema ~ "." ~ node.alias if has_run and node.relation_name else "" %}
                {% set rule = node.config.meta.threshold or node.config[node.config.severity | lower ~ "_if"] %}
                (with {{ machinery.check_date() }} as check_date select
                    {{ machinery.literals([
                        machinery.run_id(), graph.started_at, node.name, render(rule), failures,
                        tojson(node.depends_on.nodes) if has_run and not machinery.asked_for() else "",
                    ]) }},
                    [{{ machinery.literals(node.tags) }}]::Array(String), {{ node.unique_id in gates }}, check_date,
                {% if failures and node.config.fail_calc == "countIf(is_failing)" %}
                    toFloat64(max(value)) as measured, toUInt64(countIf(is_failing)) as failing,
                    multiIf(failing > 0, '{{ result.status }}', measured is null, 'no_reference', 'pass')
                from {{ node.relation_name }} group by check_date
                {% else %}
                    {{ result.failures if has_run else "null" }}::Nullable(Float64),
                    toUInt64({{ result.failures or 0 }}), '{{ result.status }}'
                {% endif %}
                ) {{ "union all" if not loop.last }}
            {% endfor %}
        {% endcall %}
    {% endfor %}
{% endmacro %}
