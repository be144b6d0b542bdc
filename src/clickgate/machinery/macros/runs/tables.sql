{# A table's outline is each partition's last block. An insert changes it, and a merge seldom does. #}
{% macro outlines(condition) %}
    select
        database, table as name, sum(rows) as rows, max(has_lightweight_delete) as is_masked,
        hex(sipHash64(maxMap([partition_id], [max_block_number + 1]))) as outline
    from system.parts where active and rows > 0 and {{ condition }} group by database, table
{% endmacro %}

{% macro outline_of(node) %}
    {% set condition = "database = '{}' and table = '{}'".format(node.schema, node.alias) %}
    {{ return(machinery.fetch(machinery.outlines(condition)) | map(attribute="outline") | join) }}
{% endmacro %}

{#
    Asks about all tables at once. `graph` is all that nodes share: its `catalog` gets what exists, and its `tables`
    those that exact_incremental built. One that is not as its build left it has a version that no log leads to.
#}
{% macro inspect_tables() %}
    {% set databases = graph.nodes.values() | map(attribute="schema") | unique | list + [machinery.own("meta")] %}
    {% set ours = "database in (" ~ machinery.literals(databases) ~ ")" %}
    {% set query %}
        select database, name, uuid, rows, is_masked, outline, mutation
        from (select database, name, uuid from system.tables where {{ ours }}) as tables
        left join ({{ machinery.outlines(ours) }}) as parts using (database, name)
        left join (
            select database, table as name, max(toUInt64(extract(mutation_id, '\\d+')) + 1) as mutation
            from {{ machinery.system_table("mutations") }}
            where {{ ours }} and not position(command, '.changes_') group by database, table
        ) as by_hand using (database, name)
        settings join_use_nulls = 0
    {% endset %}
    {% do graph.update(catalog={}, tables={}) %}
    {% for row in machinery.fetch(query) %}
        {% do graph.catalog.update({"`{database}`.`{name}`".format(**row): row}) %}
    {% endfor %}
    {% for node in machinery.nodes_with("config.materialized", "exact_incremental") %}
        {% set table, state = graph.catalog.get(node.relation_name), graph.records.get(node.unique_id, {}).state %}
        {% set aids = [state.history[1], state.indexed_by, state.counted_by] if state else [] %}
        {% set needed = zip(machinery.aids_of(node), aids) | selectattr(1) | map("first") %}
        {% if table and state and table.uuid == state.uuid and not needed | reject("in", graph.catalog) | first %}
            {% set is_mutated = table.mutation > state.mutation %}
            {# Parts keep deleted rows until a merge, and a Cloud node may not know of the newest parts. #}
            {% if target.name == "cloud" or table.is_masked and (is_mutated or table.outline != state.outline) %}
                {% do table.update(machinery.fetch("select count() as rows from " ~ node.relation_name)[0]) %}
            {% elif table.is_masked %}
                {% do table.update(rows=[table.rows, state.rows] | min) %}
            {% endif %}
            {% set is_intact = table.rows == state.rows and not is_mutated and not state.applying %}
            {% set by_hand = local_md5(state.history[-1] ~ table.mutation)[:8] ~ ":" ~ table.rows ~ ":0" %}
            {% if is_intact %}{% do state.update(outline=table.outline) %}{% endif %}
            {% do table.update(node=node, state=state, is_intact=is_intact) %}
            {% do graph.tables.update({node.relation_name: dict(table, version=state.history[-1] if is_intact else by_hand)}) %}
        {% endif %}
    {% endfor %}
{% endmacro %}

{% macro aids_of(node) %}
    {{ return([machinery.aid("changes", node), machinery.aid("index", node), machinery.aid("counts", node)]) }}
{% endmacro %}

{# The state of a table that is as its build left it, with its node. Empty for any other, and for a compile. #}
{% macro intact(relation) %}
    {% set table = graph.get("tables", {}).get(relation | string, {}) if execute else {} %}
    {{ return(dict(table.state, node=table.node) if table.is_intact else {}) }}
{% endmacro %}

{# Those of the named parents that have a version. dbt writes a seed anew in each run, so only its content tells. #}
{% macro tracked(names) %}
    {% set found = {} %}
    {% for name, node in machinery.parents_of(model).items() if name in names %}
        {% if node.resource_type == "seed" %}
            {% do found.update({name: {"node": node, "version": machinery.content_hash(node)}}) %}
        {% elif name in graph.tables %}
            {% do found.update({name: graph.tables[name]}) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# Asked once in a run: nothing reads a table before that run has built it. #}
{% macro content_hash(node) %}
    {% if node.unique_id not in graph %}
        {% set query = "select toString(sum(sipHash64(toString(tuple(*))))) as hash from " ~ node.relation_name %}
        {% do graph.update({node.unique_id: machinery.fetch(query)[0].hash}) %}
    {% endif %}
    {{ return(graph[node.unique_id]) }}
{% endmacro %}

{# What a run that died had committed, and may have applied in part. Counts cannot be added twice, so they are made anew. #}
{% macro finish_changes() %}
    {% for table in graph.tables.values() | selectattr("state.applying") | list if not flags.FULL_REFRESH %}
        {% do machinery.apply_changes(table.node, table.state) %}
        {% do table.state.update(applying="", counted_by=[], outline="") %}
        {% do machinery.save_records([table.node.unique_id]) %}
        {% if loop.last %}{% do machinery.inspect_tables() %}{% endif %}
    {% endfor %}
{% endmacro %}

{# Drops scratch tables and what no model uses any more, and lets merges begin. #}
{% macro tidy_tables() %}
    {% set used = graph.nodes.values() | map(attribute="relation_name") | list %}
    {% for table in graph.tables.values() %}
        {% do used.extend(machinery.aids_of(table.node)) %}
        {% if table.state.pop("is_held", false) %}
            {% do machinery.alter_table(table.node.relation_name, "reset setting min_parts_to_merge_at_once") %}
            {% do machinery.save_records([table.node.unique_id]) %}
        {% endif %}
    {% endfor %}
    {% set query %}
        select format('`{}`.`{}`', database, name) as name from system.tables
        where database = '{{ machinery.own("meta") }}' and match(tables.name, '^(scratch|changes|index|counts)_')
    {% endset %}
    {% do machinery.drop_tables(machinery.fetch(query) | map(attribute="name") | reject("in", used)) %}
{% endmacro %}
