{# What state tables are in. A build gives a changed table a new UUID, and a write by hand changes
   its row or mutation count, so the three together name a version. A table's state is stored
   under its UUID, which makes the exchange of tables commit both at once. #}

{# For each of the nodes that exists: its uuid, rows, stored state, version, and the version that its build left. #}
{% macro inspect_tables(nodes) %}
    {% set by_name = {} %}
    {% for node in nodes if node.resource_type != 'source' %}{% do by_name.update({node.schema ~ '.' ~ node.alias: node}) %}{% endfor %}
    {% if not by_name %}{{ return({}) }}{% endif %}
    {% set these = 'database in (' ~ machinery.sql_literals(by_name.values() | map(attribute='schema') | unique) ~ ')' %}
    {% set names = 'in (' ~ machinery.sql_literals(by_name.values() | map(attribute='alias') | unique) ~ ')' %}
    {# ClickHouse plans a union in half the time that joins take. #}
    {% set query %}
        select 'table', database || '.' || name, toString(uuid), toUInt64(endsWith(engine, 'MergeTree')), 0
        from system.tables where {{ these }} and name {{ names }}
        union all
        select 'parts', database || '.' || table, '', sum(rows), max(has_lightweight_delete)
        from system.parts where {{ these }} and table {{ names }} and active group by database, table
        union all
        select 'mutations', database || '.' || table, '', uniqExact(mutation_id), 0
        from {{ machinery.system_table('mutations') }} where {{ these }} and table {{ names }} group by database, table
        union all
        select 'state', toString(table_uuid), argMax(state, written_at), 0, 0 from {{ machinery.layer_database('meta') }}.table_states
        where table_uuid in (select uuid from system.tables where {{ these }} and name {{ names }}) group by table_uuid
    {% endset %}
    {% set found, tables = {}, {} %}
    {% for row in machinery.fetch_rows(query) %}{% do found.update({(row[0], row[1]): row[2:]}) %}{% endfor %}
    {% for name, node in by_name.items() if ('table', name) in found %}
        {% set uuid, is_stored, _ = found['table', name] %}
        {% set _, rows, has_deletes = found.get(('parts', name), [0, 0, 0]) %}
        {% set mutations, state = found.get(('mutations', name), [0, 0])[1], fromjson(found.get(('state', uuid), ['{}'])[0]) %}
        {% if is_stored and (has_deletes or target.name == 'cloud') %}
            {# Parts keep deleted rows until a merge, and a Cloud node may not know of the newest. #}
            {% set rows = machinery.fetch_rows('select count() from ' ~ machinery.table_in(node.schema, node.alias))[0][0] %}
        {% endif %}
        {# dbt writes a seed anew on every run, so only its content tells. #}
        {% set version = machinery.content_hash(node) if node.resource_type == 'seed' else [uuid, rows, mutations] | join(':') %}
        {% do tables.update({node.relation_name: {
            'node': node, 'uuid': uuid, 'rows': rows, 'state': state, 'version': version,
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
