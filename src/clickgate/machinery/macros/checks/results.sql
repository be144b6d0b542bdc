{# A row in dq.check_results for each test of the run. A test that measures has the fail_calc
   `countIf(is_failing)`, and returns `value`, which is NULL without a reference, and maybe `check_date`. #}
{% macro record_checks(results) %}
    {% set gate_ids, selects = machinery.gates() | map(attribute='unique_id') | list, [] %}
    {% for result in results if result.node.resource_type == 'test' %}
        {% set node, has_run = graph.nodes[result.node.unique_id], result.status not in ('error', 'skipped') %}
        {% set failures = node.schema ~ '.' ~ node.alias if has_run and node.relation_name else '' %}
        {% set rule = node.config.error_if if node.config.severity | lower == 'error' else node.config.warn_if %}
        {% set select %}
            with {{ machinery.check_date() }} as check_date
            select
                {{ machinery.sql_literals([machinery.run_id(), graph.started_at, node.name, render(node.config.meta.get('threshold', '')) or rule, failures]) }},
                {{ machinery.sql_literal(tojson(node.depends_on.nodes) if has_run and not machinery.is_partial_check() else '') }},
                [{{ machinery.sql_literals(node.tags) }}]::Array(String), {{ node.unique_id in gate_ids }}, check_date,
            {% if failures and node.config.fail_calc == 'countIf(is_failing)' %}
                toFloat64(max(value)) as measured, toUInt64(countIf(is_failing)) as failing,
                multiIf(failing > 0, '{{ result.status }}', measured is null, 'no_reference', 'pass')
            from {{ node.relation_name }} group by check_date
            {% else %}
                {{ result.failures if has_run else 'null' }}::Nullable(Float64), toUInt64({{ result.failures or 0 }}), '{{ result.status }}'
            {% endif %}
        {% endset %}
        {% do selects.append('select * from (' ~ select ~ ')') %}
    {% endfor %}
    {% for some in selects | batch(100) %}
        {% do machinery.run_statement(
            'insert into ' ~ machinery.layer_database('dq') ~ '.check_results (run_id, checked_at, check_name, threshold, failures_table, '
            ~ 'input_versions, check_groups, is_gate, check_date, value, failing_rows, status) ' ~ some | join(' union all ')
        ) %}
    {% endfor %}
{% endmacro %}

{# dbt calls this to count the failures that it has stored. Before it does, the rows get the `row_key`
   by which `dq accept` knows them, and the accepted ones go. `relationships` stores only the missing
   values: with `meta.row_key` they become the child's rows, which its model must leave out itself. #}
{% macro clickhouse__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) %}
    {% set failures, key = machinery.table_in(model.schema, model.alias), machinery.option('row_key') %}
    {% set replace = 'create or replace table ' ~ failures ~ ' engine = MergeTree order by tuple() as select ' %}
    {% do machinery.keep_run_alive() %}
    {% if not should_store_failures() or config.get('store_failures_as') == 'view' or config.get('limit') or 'is_failing' in fail_calc %}
    {% elif key and model.get('test_metadata', {}).name == 'relationships' %}
        {% do machinery.run_statement(
            replace ~ 'assumeNotNull(' ~ key ~ ') as row_key, * from ' ~ get_where_subquery(ref(model.attached_node.split('.')[2]))
            ~ ' where ' ~ model.column_name ~ ' in (select from_field from ' ~ failures ~ ')'
        ) %}
    {% elif key is not false and machinery.fetch_rows('select 1 from ' ~ failures ~ ' limit 1') %}
        {% set keys = modules.re.findall('(?m)^(?:row_key|id|\w+_(?:id|key)|(?:unique|from|value)_field)$', machinery.columns_of(failures) | join('\n')) %}
        {% set key = key or ('row_key' if 'row_key' in keys else keys and "concatWithSeparator('/', " ~ keys | join(', ') ~ ')') %}
        {% do machinery.run_statement(
            replace ~ '* from (select toString(' ~ key ~ ') as row_key, * except (row_key) from ' ~ failures
            ~ ') where not ifNull(' ~ machinery.is_accepted('row_key', model.name) ~ ', false)'
        ) if key %}
    {% endif %}
    {{ return(dbt.default__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit)) }}
{% endmacro %}

{# A check of one date must not replace the rows that an acceptance covers. #}
{% macro clickhouse__generate_alias_name(custom_alias_name, node) %}
    {% set is_for_date = node.resource_type == 'test' and var('for_date', false) %}
    {{ return(dbt.default__generate_alias_name(custom_alias_name, node) | trim ~ ('_for_date' if is_for_date else '')) }}
{% endmacro %}

{# As the adapter stores a test's failures, but without asking for the new table's columns, which takes dbt longer than the rest. #}
{% macro clickhouse__get_create_sql(relation, sql) %}
    {% if model.resource_type != 'test' or not relation.is_table %}{{ return(dbt.default__get_create_sql(relation, sql)) }}{% endif %}
    {% do clickhouse__create_empty_table(false, relation, sql, false) %}
    insert into {{ relation }} {{ sql }} {{ adapter.get_model_query_settings(model) }}
{% endmacro %}
