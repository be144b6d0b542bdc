{# What state tables are in. A build gives a changed table a new UUID, and a write by hand changes
   its row or mutation count, so the three together name a version. A table's state is stored
   under its UUID, which makes the exchange of tables commit both at once. #}

{# For each of the nodes that exists: its uuid, rows, stored state, version, and the version that its build left. #}
{% macro inspect_tables(nodes) %}
    {% set by_name = {} %}
    {% for node in nodes if node.resource_type != 'source' %}{% do by_name.update({node.schema ~ '.' ~ node.alias: node}) %}{% endfor %}
    {% if not by_name %}{{ return({}) }}{% endif %}
    {% set these = 'database in (' ~ machinery.sql_literals(by_name.values() | map(attribute='schema') | unique) ~ ')' %}
    {% set query %}
        with present as (
            select database || '.' || name as full_name, uuid, endsWith(engine, 'MergeTree') as is_stored
            from system.tables
            where {{ these }} and database || '.' || name in ({{ machinery.sql_literals(by_name) }})
        )
        select full_name, uuid, is_stored, stored_rows, has_deletes, mutations, state
        from present
        left join (
            select database || '.' || table as full_name, sum(rows) as stored_rows, max(has_lightweight_delete) as has_deletes
            from system.parts where {{ these }} and active group by full_name
        ) as parts using (full_name)
        left join (
            select database || '.' || table as full_name, uniqExact(mutation_id) as mutations
            from {{ machinery.system_table('mutations') }} where {{ these }} group by full_name
        ) as mutated using (full_name)
        left join (
            select table_uuid, argMax(state, written_at) as state
            from {{ machinery.layer_database('meta') }}.table_states where table_uuid in (select uuid from present) group by table_uuid
        ) as states on present.uuid = states.table_uuid
    {% endset %}
    {% set tables = {} %}
    {% for name, uuid, is_stored, rows, has_deletes, mutations, state in machinery.fetch_rows(query) %}
        {% set node, state = by_name[name], fromjson(state or '{}') %}
        {% if is_stored and (has_deletes or target.name == 'cloud') %}
            {# Parts keep deleted rows until a merge, and a Cloud node may not know of the newest. #}
            {% set rows = machinery.fetch_rows('select count() from ' ~ machinery.table_in(node.schema, node.alias))[0][0] %}
        {% endif %}
        {# dbt writes a seed anew on every run, so only its content tells. #}
        {% set version = machinery.content_hash(node) if node.resource_type == 'seed' else [uuid, rows or 0, mutations or 0] | join(':') %}
        {% do tables.update({node.relation_name: {
            'node': node, 'uuid': uuid, 'rows': rows or 0, 'state': state, 'version': version,
            'built_version': version if node.resource_type == 'seed' else state.get('history', [none])[-1],
        }}) %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}

{% macro inspect_names(database, names) %}
    {% set nodes = [] %}
    {% for name in names %}{% do nodes.append({'schema': database, 'alias': name, 'relation_name': name}) %}{% endfor %}
    {{ return(machinery.inspect_tables(nodes)) }}
{% endmacro %}

{# Asked once per run: nothing reads a table before that run has built it. #}
{% macro content_hash(node) %}
    {% if node.unique_id not in graph %}
        {% do graph.update({node.unique_id: machinery.fetch_rows('select toString(sum(sipHash64(toString(tuple(*))))) from ' ~ node.relation_name)[0][0]}) %}
    {% endif %}
    {{ return(graph[node.unique_id]) }}
{% endmacro %}

{% macro save_state(uuid, state) %}{% do machinery.insert_rows('meta', 'table_states (table_uuid, state)', [[uuid, tojson(state)]]) %}{% endmacro %}
