{#
    Appends a row to dq.release: the versions that passed every gate, and the model's figures.
    It trusts the gates' recorded results, not the order of the run, so `dbt run` cannot release.
#}
{% materialization release, adapter='clickhouse' %}
    {% do keep_run_alive() %}
    {% set upstream = ancestors(model) %}
    {% set tables = inspect_tables(upstream.values()) %}
    {% set versions = versions_of(tables) %}
    {% set results = latest_results() %}
    {% set reached = (upstream.values() | list + [model]) | map(attribute='depends_on') | map(attribute='nodes') | select | sum(start=[]) %}
    {% set checked_at = [] %}

    {% for gate in graph.nodes.values() if gate.resource_type == 'test' and is_gate(gate) %}
        {% for id in gate.depends_on.nodes if id not in reached %}
            {{ exceptions.raise_compiler_error(
                'The gate ' ~ gate.name ~ ' would not block the marts. Add a depends_on line for ' ~ id ~ ' to release.sql.'
            ) }}
        {% endfor %}
        {% set result = results.get(gate.name) %}
        {% if not result or result.seen.versions.items() | reject('in', versions.items()) | list %}
            {{ exceptions.raise_compiler_error(
                'Nothing is released: the gate ' ~ gate.name ~ ' has not checked the present data. '
                ~ 'Use `dbt build`, which runs the tests.'
            ) }}
        {% elif result.status == 'fail' %}
            {{ exceptions.raise_compiler_error('Nothing is released: the gate ' ~ gate.name ~ ' is red.') }}
        {% endif %}
        {% do checked_at.append(result.checked_at) %}
    {% endfor %}

    {# A table between a gate and the marts may still hold rows of a version that was red. #}
    {% for table in tables.values() if table.state.get('read_versions', {}).items() | reject('in', versions.items()) | list %}
        {{ exceptions.raise_compiler_error(
            'Nothing is released: ' ~ table.node.name ~ ' is behind the tables that it reads. Use `dbt build`.'
        ) }}
    {% endfor %}

    {% set release %}
        insert into {{ this }} (run_id, versions, figures)
        select
            {{ sql_literal(run_id()) }},
            {{ sql_literal(tojson(versions)) }},
            groupArray((layer, table_name, check_name, check_value))
        from ({{ sql }})
    {% endset %}
    {% do run_statement(release) %}
    {% do publish_batches(upstream, checked_at | min) %}
    {% do expire_raw_lines() %}
    {% do store_raw_result('main', message='released', code='OK', rows_affected=none) %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmaterialization %}


{# From here on, the checks on unpublished rows leave these batches alone. #}
{% macro publish_batches(upstream, checked_at) %}
    {% set published = layer_database('dq') ~ '.published_batches' %}
    {% set insert %}
        insert into {{ published }} (stream, landed_at, is_settled)
        select * from (
            {% for node in upstream.values() if node.config.meta.get('stream') %}
                select
                    '{{ node.config.meta.stream }}' as stream,
                    landed_at,
                    not {{ is_in_grace_period(
                        'max(origin_partition is not null)', 'landed_at', "toDateTime64('" ~ checked_at ~ "', 6, 'UTC')"
                    ) }} as is_settled
                from {{ node.relation_name }}
                group by landed_at
                {{ 'union all' if not loop.last }}
            {% endfor %}
        )
        where (stream, landed_at, is_settled) not in (
            select stream, landed_at, arrayJoin([is_settled, false]) from {{ published }}
        )
    {% endset %}
    {% do run_statement(insert) %}
{% endmacro %}


{% macro ancestors(node) %}
    {% set found = {} %}
    {% for id in node.depends_on.nodes or [] if id in graph.nodes and id not in found %}
        {% do found.update({id: graph.nodes[id]}) %}
        {% do found.update(ancestors(graph.nodes[id])) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro is_mart(node) %}
    {{ return(node.resource_type == 'model' and node.schema == layer_database('dm')) }}
{% endmacro %}


{# Runs before each mart, whatever its materialization and however it was started. #}
{% macro require_release() %}
    {% if not execute or model.resource_type != 'model' %}{{ return('') }}{% endif %}
    {% set release = ancestors(model).values() | selectattr('config.materialized', 'equalto', 'release') | first %}
    {% if not release %}
        {{ exceptions.raise_compiler_error(
            model.name ~ ' is not behind the gate. Select from another mart, or add this line: '
            ~ "-- depends_on: {{ ref('release') }}"
        ) }}
    {% endif %}

    {% set gated = ancestors(release) %}
    {% set below = [] %}
    {% for node in read_nodes(model).values() if not is_mart(node) %}
        {% if model.config.materialized in ('view', 'materialized_view') and node.resource_type != 'seed' %}
            {{ exceptions.raise_compiler_error(
                model.name ~ ' is a view on ' ~ node.name ~ ', and would show rows that no gate has passed.'
            ) }}
        {% elif node.unique_id in gated %}
            {% do below.append(node) %}
        {% elif node.resource_type == 'model' or node.schema == layer_database('stg') %}
            {{ exceptions.raise_compiler_error(
                model.name ~ ' reads ' ~ node.name ~ ', which is not a model that release.sql depends on.'
            ) }}
        {% endif %}
    {% endfor %}

    {% if below %}
        {% set newest = fetch_rows('select versions from ' ~ release.relation_name ~ ' order by released_at desc limit 1') %}
        {% set released = fromjson(newest[0][0]) if newest else {} %}
        {% for name, table in inspect_tables(below).items() if table.version != released.get(name) %}
            {{ exceptions.raise_compiler_error(
                model.name ~ ' keeps its data: ' ~ table.node.name ~ ' holds changes that have not passed the gate. '
                ~ 'Run `clickgate build`.'
            ) }}
        {% endfor %}
    {% endif %}
    {{ return('') }}
{% endmacro %}
