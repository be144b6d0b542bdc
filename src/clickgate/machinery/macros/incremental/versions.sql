{# What state tables are in. A build gives a changed table a new UUID, and a write by hand changes
   its row or mutation count, so the three together name a version. A table's state is stored
   under its UUID, which makes the exchange of tables commit both at once. #}

{# For each of the nodes that exists: its uuid, rows, stored state, version, and the version that its build left. #}
{% macro inspect_tables(nodes, with_deleted_rows=false) %}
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
        select 'parts', database || '.' || table, hex(sipHash64(maxMap([partition_id], [max_block_number + 1]))), sum(rows), max(has_lightweight_delete)
        from system.parts where {{ these }} and table {{ names }} and active and rows > 0 group by database, table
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
        {% set outline, rows, has_deletes = found.get(('parts', name), ['', 0, 0]) %}
        {% set mutations, state = found.get(('mutations', name), [0, 0])[1], fromjson(found.get(('state', uuid), ['{}'])[0]) %}
        {% set built = state.get('history', ['::'])[-1].split(':') %}
        {# Parts keep deleted rows until a merge. The outline, each partition's last block, outlasts that, but no insert. #}
        {% if has_deletes and (outline, mutations | string) == (state.outline, built[2]) and rows >= built[1] | int and target.name != 'cloud' %}
            {% set rows = built[1] | int %}
        {% elif is_stored and (has_deletes and not with_deleted_rows or target.name == 'cloud') %}
            {# A Cloud node may not know of the newest parts. #}
            {% set rows = machinery.fetch_rows('select count() from ' ~ machinery.table_in(node.schema, node.alias))[0][0] %}
        {% endif %}
        {# dbt writes a seed anew on every run, so only its content tells. #}
        {% set version = machinery.content_hash(node) if node.resource_type == 'seed' else [uuid, rows, mutations] | join(':') %}
        {% do tables.update({node.relation_name: {
            'node': node, 'uuid': uuid, 'rows': rows, 'mutations': mutations, 'outline': outline, 'state': state, 'version': version,
            'built_version': version if node.resource_type == 'seed' else state.get('history', [none])[-1],
        }}) %}
    {% endfor %}
    {{ return(tables) }}
{% endmacro %}

{# For drafts and copies. They never merge, so their deleted rows may count too. #}
{% macro inspect_names(database, names) %}
    {% set nodes = [] %}
    {% for name in names %}{% do nodes.append({'schema': database, 'alias': name, 'relation_name': name}) %}{% endfor %}
    {{ return(machinery.inspect_tables(nodes, with_deleted_rows=true)) }}
{% endmacro %}

{# The same, asked once per run: nothing reads a table before that run has built it. #}
{% macro known_tables(nodes) %}
    {% set nodes, found = nodes | list, {} %}
    {% do graph.tables.update(machinery.inspect_tables(nodes | rejectattr('relation_name', 'in', graph.tables))) %}
    {% for name in nodes | map(attribute='relation_name') if name in graph.tables %}{% do found.update({name: graph.tables[name]}) %}{% endfor %}
    {{ return(found) }}
{% endmacro %}

{# None for what is no model, and for a command that only compiles. #}
{% macro known_table(relation) %}
    {% if not execute or 'tables' not in graph %}{{ return(none) }}{% endif %}
    {% set name = relation | string %}
    {{ return(graph.tables.get(name) or machinery.known_tables(graph.nodes.values() | selectattr('relation_name', 'eq', name)).get(name)) }}
{% endmacro %}

{% macro remember_table(table, state) %}
    {% do graph.tables.update({model.relation_name: dict(table, state=state, built_version=state.history[-1])}) %}
{% endmacro %}

{# A new state for a table whose rows stay as they are. #}
{% macro settle_state(table, state) %}
    {% set state = dict(state, outline=table.outline) %}
    {% do machinery.save_state(table.uuid, state) if state != table.state %}
    {% do machinery.remember_table(table, state) %}
{% endmacro %}

{# Asked once per run: nothing reads a table before that run has built it. #}
{% macro content_hash(node) %}
    {% if node.unique_id not in graph %}
        {% do graph.update({node.unique_id: machinery.fetch_rows('select toString(sum(sipHash64(toString(tuple(*))))) from ' ~ node.relation_name)[0][0]}) %}
    {% endif %}
    {{ return(graph[node.unique_id]) }}
{% endmacro %}

{% macro save_state(uuid, state) %}{% do machinery.insert_rows('meta', 'table_states (table_uuid, state)', [[uuid, tojson(state)]]) %}{% endmacro %}
