{# meta.node_results has each node's last outcome, the version that it left, the versions that it read, and its state.
   So whether the draft is whole and has passed is known across any number of dbt commands. #}
{% macro load_records() %}
    {% do graph.update(records={}) %}
    {% for row in machinery.fetch("select * from " ~ machinery.own("meta.node_results") ~ " final") %}
        {% do row.update(inputs=fromjson(row.inputs), state=fromjson(row.state or "{}")) %}
        {% do graph.records.update({row.node: row}) %}
    {% endfor %}
{% endmacro %}

{% macro save_records(ids) %}
    {% call machinery.write() %}
        insert into {{ machinery.own("meta.node_results") }}
        (node, database, name, materialized, status, version, inputs, state, started_at) values
        {% for id in ids %}
            {% set node, record = graph.nodes.get(id, {"config": {}}), graph.records[id] %}
            ({{ machinery.literals([
                id, node.schema, node.alias, node.config.materialized, record.status, record.version,
                tojson(record.inputs or {}), tojson(record.state or {}), record.started_at,
            ]) }})
        {% endfor %}
    {% endcall %}
{% endmacro %}

{% macro set_record(id) %}
    {% do graph.records.setdefault(id, {"state": {}}).update(started_at=graph.started_at, **kwargs) %}
{% endmacro %}

{% macro inputs_of(node) %}
    {% set rule = [node.checksum, node.config.severity, node.config.error_if, node.config.where] %}
    {% set inputs = {"rule": local_md5(rule | string)} %}
    {% for name, parent in machinery.parents_of(node).items() %}
        {% do inputs.update({name: graph.records.get(parent.unique_id, {}).get("version")}) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}

{# Until its end is recorded, a node counts as not built: the run may be killed. #}
{% macro start_nodes() %}
    {% set ids = selected_resources | select("in", graph.nodes) | list %}
    {% for id in ids %} {% do machinery.set_record(id, status="running") %} {% endfor %}
    {% if ids %} {% do machinery.save_records(ids) %} {% endif %}
{% endmacro %}

{# A view's version is its SQL and what it reads. A stock table has a new one after each run, and so has a
   source of the user's whenever a model has read it. Results come parents first. #}
{% macro finish_nodes(results) %}
    {% set results, ids = results | selectattr("node.unique_id", "in", graph.nodes) | list, [] %}
    {% for result in results if result.node.resource_type != "test" %}
        {% for source in machinery.parents_of(graph.nodes[result.node.unique_id]).values() | selectattr("source_name")
            if source.source_name not in ("stg", "dq", "meta") %}
            {% do machinery.set_record(source.unique_id, status="success", version=invocation_id) %}
            {% do ids.append(source.unique_id) %}
        {% endfor %}
    {% endfor %}
    {% for result in results %}
        {% set node, status = graph.nodes[result.node.unique_id], result.status | string %}
        {% set inputs, table = machinery.inputs_of(node), graph.tables.get(node.relation_name) %}
        {% if table %} {% set version = table.state.history[-1] %}
        {% elif node.resource_type == "seed" and status == "success" %} {% set version = machinery.content_hash(node) %}
        {% elif node.config.materialized == "view" %} {% set version = local_md5(result.node.compiled_code ~ inputs) %}
        {% else %} {% set version = invocation_id %}
        {% endif %}
        {% do machinery.set_record(node.unique_id, status=status, version=version, inputs=inputs) %}
        {% if status == "pass" %} {% do machinery.set_record(node.unique_id, state={"passed_on": inputs}) %} {% endif %}
        {% do ids.append(node.unique_id) %}
    {% endfor %}
    {% do machinery.inspect_tables() %}
    {% for mart in machinery.marts_with_history() if graph.records[mart.unique_id].status == "success" %}
        {% set before = machinery.lineage(machinery.parents_of(mart).values()) %}
        {% for gate in machinery.gates() if gate.depends_on.nodes | select("in", before) | first %}
            {% if machinery.obstacles([gate]) %}
                {% do machinery.set_record(mart.unique_id, status="unchecked") %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% if ids %} {% do machinery.save_records(ids | unique) %} {% endif %}
{% endmacro %}

{# For a table that exists and has none, true. #}
{% macro stored_version(node) %}
    {% if node.relation_name not in graph.catalog %} {{ return(false) }}{% endif %}
    {% if node.resource_type == "seed" %} {{ return(machinery.content_hash(node)) }}{% endif %}
    {{ return(graph.tables.get(node.relation_name, {}).version or ":" not in graph.records[node.unique_id].version) }}
{% endmacro %}

{# Why these nodes, with all that they are made from, are not one whole that has passed.
   Failures come alone, since dbt has skipped what follows them. #}
{% macro obstacles(nodes) %}
    {% set failures, found = [], [] %}
    {% for id, node in machinery.lineage(nodes).items() if node.resource_type != "source" %}
        {% set record = graph.records.get(id, {}) %}
        {% set has_passed = record.status in ("success", "unchecked", "pass", "warn") %}
        {% if record.status in ("fail", "error") %}
            {% do failures.append(node.name ~ (" is red" if record.status == "fail" else " has failed")) %}
        {% elif not has_passed or record.inputs != machinery.inputs_of(node) %}
            {% do found.append(node.name ~ " has not run on the present data") %}
        {% elif node.resource_type != "test" and machinery.stored_version(node) not in (record.version, true) %}
            {% do found.append(node.name ~ " was changed by hand") %}
        {% endif %}
    {% endfor %}
    {{ return(failures or found) }}
{% endmacro %}

{# Those of this run. #}
{% macro marts_with_history() %}
    {% set marts = machinery.marts() | selectattr("unique_id", "in", selected_resources) %}
    {{ return(marts | selectattr("config.materialized", "in", ["incremental", "snapshot"]) | list) }}
{% endmacro %}

{# Such a mart would never lose rows that a failed or unchecked run gave it. It goes on from the published ones. #}
{% macro reset_unchecked_marts() %}
    {% for mart in machinery.marts_with_history() %}
        {% set statuses = [graph.records.get(mart.unique_id, {}).status] %}
        {% for gate in machinery.gates() if mart.unique_id in gate.depends_on.nodes %}
            {% if graph.records.get(gate.unique_id, {}).status == "fail" %} {% do statuses.append("fail") %} {% endif %}
        {% endfor %}
        {% if statuses not in (["success"], ["skipped"]) %}
            {% set published = machinery.table_in(machinery.own("dm"), mart.alias) %}
            {% do machinery.drop_tables(
                [mart.relation_name, machinery.table_in(mart.schema, mart.alias ~ "__snapshot_upsert")]
            ) %}
            {% do adapter.cache_dropped(api.Relation.create(database="", schema=mart.schema, identifier=mart.alias)) %}
            {% if machinery.has_table(published) %}
                {% do log(mart.name ~ " goes on from its published rows.", info=true) %}
                {% do machinery.link_table(published, mart.relation_name, 0) %}
                {% do machinery.remember_relation(mart.schema, mart.alias, "table") %}
            {% endif %}
        {% endif %}
    {% endfor %}
{% endmacro %}
