{# meta.node_results has each node's last outcome, the version that it left and the versions that
   it read. So whether the draft is whole and has passed is known across any number of dbt commands. #}
{% macro node_results() %}
    {% set found = {} %}
    {% for id, status, version, inputs, started_at in machinery.fetch_rows(
        'select node, status, version, inputs, started_at from ' ~ machinery.layer_database('meta') ~ '.node_results final'
    ) %}
        {% do found.update({id: {'status': status, 'version': version, 'inputs': fromjson(inputs), 'started_at': started_at}}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro save_node_results(outcomes) %}
    {% set rows = [] %}
    {% for id, outcome in outcomes.items() %}
        {% set node = graph.nodes.get(id, {'schema': '', 'alias': '', 'config': {}}) %}
        {% do rows.append([
            id, node.schema, node.alias, node.config.materialized, outcome.status, outcome.version, tojson(outcome.inputs or {}), graph.started_at
        ]) %}
    {% endfor %}
    {% do machinery.insert_rows('meta', 'node_results (node, database, name, materialized, status, version, inputs, started_at)', rows) %}
{% endmacro %}

{% macro inputs_of(node, outcomes) %}
    {% set inputs = {'rule': [node.checksum.checksum, node.config.severity, node.config.error_if, node.config.get('where')]} if node.resource_type == 'test' else {} %}
    {% for name, parent in machinery.read_nodes(node).items() %}
        {% do inputs.update({name: outcomes.get(parent.unique_id, {}).get('version')}) %}
    {% endfor %}
    {{ return(inputs) }}
{% endmacro %}

{# Until its end is recorded, a node counts as not built: the run may be killed. #}
{% macro start_nodes() %}
    {% do graph.update({'started_at': machinery.fetch_rows("select toString(now64(6, 'UTC'))")[0][0], 'last_results': machinery.node_results(), 'tables': {}}) %}
    {% if machinery.is_partial_check() %}{{ return(none) }}{% endif %}
    {% do machinery.reset_unchecked_marts(graph.last_results) if not machinery.is_dev() %}
    {% do machinery.save_node_results({}.fromkeys(selected_resources | select('in', graph.nodes), {'status': 'running'})) %}
{% endmacro %}

{# A view's version is its SQL and what it reads. A stock table has a new one after each run, and
   so has a source of the user's whenever a model has read it. Results come parents first. #}
{% macro finish_nodes(results) %}
    {% set outcomes, ended = machinery.node_results(), {} %}
    {% set built = results | map(attribute='node.unique_id') | select('in', graph.nodes) | list %}
    {% set tables = machinery.inspect_tables(graph.nodes.values() | selectattr('unique_id', 'in', built) | rejectattr('resource_type', 'eq', 'test')) %}
    {% for table in tables.values() %}
        {% for parent in machinery.read_nodes(table.node).values() if parent.source_name and parent.source_name not in ('stg', 'dq', 'meta') %}
            {% do ended.update({parent.unique_id: {'status': 'success', 'version': invocation_id}}) %}
        {% endfor %}
    {% endfor %}
    {% for result in results if result.node.unique_id in built %}
        {% set node = graph.nodes[result.node.unique_id] %}
        {% set inputs, table = machinery.inputs_of(node, dict(outcomes, **ended)), tables.get(node.relation_name, {}) %}
        {% do ended.update({node.unique_id: {'status': result.status | string, 'inputs': inputs, 'version':
            local_md5(tojson([result.node.compiled_code or '', inputs])) if node.config.materialized == 'view'
            else table.built_version or invocation_id
        }}) %}
    {% endfor %}
    {% for mart in machinery.marts() if mart.unique_id in ended and machinery.keeps_history(mart) and ended[mart.unique_id].status == 'success' %}
        {% set before, upstream_gates = machinery.lineage(machinery.read_nodes(mart).values(), {}), [] %}
        {% for gate in machinery.gates() if not gate.depends_on.nodes | reject('in', before) | first %}{% do upstream_gates.append(gate) %}{% endfor %}
        {% do ended[mart.unique_id].update({'status': 'unchecked'}) if machinery.obstacles(upstream_gates, dict(outcomes, **ended)) %}
    {% endfor %}
    {% do machinery.save_node_results(ended) %}
{% endmacro %}

{# Why these nodes, with all that they are made from, are not one whole that has passed.
   Failures come alone, since dbt has skipped what follows them. #}
{% macro obstacles(nodes, outcomes) %}
    {% set nodes, failures, found = machinery.lineage(nodes, {}).values() | rejectattr('resource_type', 'eq', 'source') | list, [], [] %}
    {% set tables = machinery.inspect_tables(nodes | rejectattr('resource_type', 'eq', 'test')) %}
    {% for node in nodes %}
        {% set outcome, table = outcomes.get(node.unique_id, {}), tables.get(node.relation_name) %}
        {% if outcome.status in ('fail', 'error') %}
            {% do failures.append(node.name ~ (' is red' if outcome.status == 'fail' else ' has failed')) %}
        {% elif outcome.status not in ('success', 'unchecked', 'pass', 'warn') or outcome.inputs != machinery.inputs_of(node, outcomes) %}
            {% do found.append(node.name ~ ' has not run on the present data') %}
        {% elif node.resource_type != 'test' and (not table or table.built_version and table.version != outcome.version) %}
            {% do found.append(node.name ~ ' was changed by hand') %}
        {% endif %}
    {% endfor %}
    {{ return(failures or found) }}
{% endmacro %}

{% macro keeps_history(node) %}{{ return(node.config.materialized in ('incremental', 'snapshot')) }}{% endmacro %}

{# Such a mart would never lose rows that a failed or unchecked run gave it. It goes on from the published ones. #}
{% macro reset_unchecked_marts(outcomes) %}
    {% for mart in machinery.marts() if mart.unique_id in selected_resources and machinery.keeps_history(mart) %}
        {% set draft, published = machinery.table_in(mart.schema, mart.alias), machinery.table_in(machinery.layer_database('dm'), mart.alias) %}
        {% set statuses = [outcomes.get(mart.unique_id, {}).get('status', 'new')] %}
        {% for gate in machinery.gates() if mart.unique_id in gate.depends_on.nodes and outcomes.get(gate.unique_id, {}).status == 'fail' %}
            {% do statuses.append('fail') %}
        {% endfor %}
        {% if statuses not in (['success'], ['skipped']) %}
            {% do machinery.drop_tables(mart.schema, [mart.alias ~ '__snapshot_upsert']) %}
            {% do adapter.drop_relation(draft.incorporate(can_on_cluster=machinery.on_cluster() != '')) %}
            {% if machinery.has_table(published) %}
                {% do log(mart.name ~ ' goes on from its published rows.', info=true) %}
                {% do machinery.link_table(published, draft, 'min_parts_to_merge_at_once = 0') %}
                {% do machinery.remember_relation(mart.schema, mart.alias, 'table') %}
            {% endif %}
        {% endif %}
    {% endfor %}
{% endmacro %}
