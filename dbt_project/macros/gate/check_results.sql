{# A gate is a test of severity error on anything but a mart. #}
{% macro is_gate(node) %}
    {% set on_marts = [] %}
    {% for id in node.depends_on.nodes if id in graph.nodes and is_mart(graph.nodes[id]) %}
        {% do on_marts.append(id) %}
    {% endfor %}
    {{ return(node.resource_type == 'test' and node.config.severity | lower == 'error' and not on_marts) }}
{% endmacro %}


{% macro check_groups(node) -%}
    [{% for tag in node.tags %}{{ sql_literal(tag) }}{{ ', ' if not loop.last }}{% endfor %}]
{%- endmacro %}


{% macro check_threshold(node) %}
    {% set rule = node.config.error_if if node.config.severity | lower == 'error' else node.config.warn_if %}
    {{ return(render((node.config.meta or {}).get('threshold', '')) or rule) }}
{% endmacro %}


{# Each check's newest result on whole tables. #}
{% macro latest_results() %}
    {% set results = {} %}
    {% for name, (status, failing_rows, checked_at, seen) in fetch_rows(
        'select check_name, argMax((status, failing_rows, checked_at, input_versions), checked_at) from '
        ~ layer_database('dq') ~ ".check_results where input_versions != '' "
        ~ 'and checked_at > now() - interval 7 day group by check_name'
    ) %}
        {% do results.update({name: {
            'status': status, 'failing_rows': failing_rows, 'checked_at': checked_at, 'seen': fromjson(seen)
        }}) %}
    {% endfor %}
    {{ return(results) }}
{% endmacro %}


{# A check that raised an error, or was skipped behind a red gate, could not record itself. #}
{% macro record_unfinished_checks(results) %}
    {% set rows = [] %}
    {% for result in results if result.node.resource_type == 'test' and result.status in ('error', 'skipped') %}
        {% set node = graph.nodes[result.node.unique_id] %}
        {% set row %}
            select
                {{ sql_literal(run_id()) }}, {{ check_date() }}, {{ check_groups(node) }}::Array(String),
                {{ sql_literal(node.name) }}, {{ is_gate(node) }}, {{ sql_literal(check_threshold(node)) }},
                '{{ 'error' if result.status == 'error' else 'skipped' }}'
        {% endset %}
        {% do rows.append(row) %}
    {% endfor %}
    {% if rows %}
        {% do run_statement(
            'insert into ' ~ layer_database('dq') ~ '.check_results '
            ~ '(run_id, check_date, check_groups, check_name, is_gate, threshold, status) ' ~ rows | join(' union all ')
        ) %}
    {% endif %}
{% endmacro %}
