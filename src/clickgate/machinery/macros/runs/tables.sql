{# A table's outline is each partition's last block. An insert changes it, and a merge seldom does. #}
{% macro outlines(condition) %}
    select
        database,
        table as name,
        sum(rows) as rows,
        max(has_lightweight_delete) as is_masked,
        hex(sipHash64(maxMap([partition_id], [max_block_number + 1]))) as outline
    from system.parts
    where active and rows > 0 and {{ condition }}
    group by database, table
{% endmacro %}

{% macro outline_of(node) %}
    select any(outline) as outline
    from ({{ machinery.outlines("database = '{}' and table = '{}'".format(node.schema, node.alias)) }})
{% endmacro %}

{#
    Asks about all tables at once. `graph` is all that nodes share: its `catalog` gets what exists, and its `tables`
    those that exact_incremental built. One that is not as its build left it has a version that no log leads to.
#}
{% macro inspect_tables() %}
    {% set databases = (
        graph.nodes.values()
        | map(attribute="schema")
        | unique
        | list + [machinery.own("meta"), machinery.shared("stg")]
    ) %}
    {% set ours = "database in (" ~ machinery.literals(databases) ~ ")" %}
    {% set query %}
        select database, name, uuid, rows, is_masked, outline, mutation
        from (select database, name, uuid from system.tables where {{ ours }}) as tables
        left join ({{ machinery.outlines(ours) }}) as parts using (database, name)
        left join (
            select database, table as name, max(toUInt64(extract(mutation_id, '\\d+')) + 1) as mutation
            from {{ machinery.system_table("mutations", target.name) }}
            where {{ ours }} and not match(command, '[.]changes_|APPLY DELETED MASK') group by database, table
        ) as by_hand using (database, name)
        settings join_use_nulls = 0
    {% endset %}
    {% do graph.update(catalog={}, tables={}) %}
    {% for row in machinery.fetch(query) %}
        {% do graph.catalog.update({"`{database}`.`{name}`".format(**row): row}) %}
    {% endfor %}

    {% set counts = [] %}
    {% for node in machinery.nodes_with("config.materialized", "exact_incremental") %}
        {% set name, state = node.relation_name, graph.records.get(node.unique_id, {}).state %}
        {% set table = graph.catalog.get(name) %}
        {% set is_ours = table and state and table.uuid == state.uuid %}
        {% if is_ours and not machinery.aids_of(node, state) | reject("in", graph.catalog) | first %}
            {% do graph.tables.update({name: dict(table, node=node, state=state)}) %}
            {# Parts keep deleted rows until a merge, and a Cloud node may not know of the newest parts. #}
            {% set is_as_left = table.outline == state.outline and table.mutation <= state.mutation %}
            {% if target.name == "cloud" or table.is_masked and not is_as_left %}
                {% do counts.append("select '" ~ name ~ "' as name, count() as rows from " ~ name) %}
            {% elif table.is_masked %} {% do graph.tables[name].update(rows=[table.rows, state.rows] | min) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% for row in (machinery.fetch(counts | join(" union all ")) if counts) %}
        {% do graph.tables[row.name].update(rows=row.rows) %}
    {% endfor %}

    {% for table in graph.tables.values() %}
        {% set state = table.state %}
        {% if table.rows == state.rows and table.mutation <= state.mutation and not state.applying %}
            {% do state.update(outline=table.outline) %}
            {% do table.update(is_intact=true, version=state.history[-1]) %}
        {% else %}
            {% do table.update(version=local_md5(state.history[-1] ~ table.mutation)[:8] ~ ":" ~ table.rows ~ ":0") %}
        {% endif %}
    {% endfor %}
{% endmacro %}

{# Those that its state relies on. #}
{% macro aids_of(node, state) %}
    {% set found = [] %}
    {% set uses = {"changes": state.history[1], "index": state.indexed_by, "counts": state.counted_by} %}
    {% for kind in uses if uses[kind] %} {% do found.append(machinery.aid(kind, node)) %} {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro rows_of(name) %} {{ return((graph.tables.get(name) or graph.catalog.get(name, {})).rows or 0) }}{% endmacro %}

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
        {% elif name in graph.tables %} {% do found.update({name: graph.tables[name]}) %}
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

{# What a run that died had committed, and may have applied in part. Counts are not safe to add twice. #}
{% macro finish_changes() %}
    {% for table in graph.tables.values() | selectattr("state.applying") | list if not flags.FULL_REFRESH %}
        {% do machinery.apply_changes(table.node, table.state) %}
        {% do table.state.update(applying="", counted_by=[], outline="") %}
        {% do machinery.save_records([table.node.unique_id]) %}
        {% if loop.last %} {% do machinery.inspect_tables() %} {% endif %}
    {% endfor %}
{% endmacro %}

{# Drops scratch tables and what no model uses any more. #}
{% macro tidy_tables() %}
    {% set used = graph.nodes.values() | map(attribute="relation_name") | list %}
    {% for table in graph.tables.values() %}
        {% do used.extend(machinery.aids_of(table.node, table.state) + [machinery.aid("changes", table.node)]) %}
    {% endfor %}
    {% set query %}
        select format('`{}`.`{}`', database, name) as name from system.tables
        where database = '{{ machinery.own("meta") }}' and match(tables.name, '^(scratch|changes|index|counts)_')
    {% endset %}
    {% do machinery.drop_tables(machinery.fetch(query) | map(attribute="name") | reject("in", used)) %}
{% endmacro %}
