{# The one step that asks whether the checks passed. A release is a linked copy of each mart in
   dm_releases, named after its version, so that releases share the marts that did not change. #}
{% macro publish_after(results) %}
    {% set mode, built = env_var('CLICKGATE_PUBLISH', '') | lower, results | map(attribute='node.unique_id') | list %}
    {% set built_marts = machinery.marts() | selectattr('unique_id', 'in', built) | list %}
    {% if mode == 'erasure' %}
        {% do machinery.publish_correction(built_marts) %}
    {% elif mode not in ('', 'true', 'yes', '1') or not (built_marts or flags.WHICH in ('build', 'retry')) %}
        {% do log('Nothing is published by this command. `clickgate publish` publishes a draft that has passed.', info=true) %}
    {% elif machinery.last_switch().action == 'rollback' %}
        {% do print('Nothing is published: a release was rolled back. `clickgate publish` ends that.') %}
    {% else %}
        {% do machinery.publish_draft() %}
    {% endif %}
{% endmacro %}

{% macro publish_draft() %}
    {% set outcomes, checks = machinery.node_results(), machinery.gates() %}
    {% set found = machinery.obstacles(checks + machinery.marts(), outcomes) %}
    {% if found %}{{ return(print('Nothing is published: ' ~ found[:3] | join('; ') ~ '.')) }}{% endif %}
    {% set release = machinery.make_release(machinery.marts(), outcomes, {}) %}
    {% do machinery.switch_to(release, 'publish') %}
    {% for mart in machinery.marts() if mart.config.grants %}
        {% do apply_grants(machinery.table_in(machinery.layer_database('dm'), mart.alias), mart.config.grants, should_revoke=true) %}
    {% endfor %}
    {% set counts = graph.nodes.values() | selectattr('alias', 'eq', 'pending_release') | first %}
    {% do machinery.run_statement(
        'insert into ' ~ machinery.layer_database('dq') ~ '.release (run_id, versions, figures) select ' ~ machinery.sql_literals([machinery.run_id(), tojson(release.versions)])
        ~ ', ' ~ ('(select figures from ' ~ counts.relation_name ~ " where run_id = '')" if counts else '[]')
    ) %}
    {% do machinery.publish_batches(outcomes.items() | selectattr(0, 'in', checks | map(attribute='unique_id') | list) | map(attribute='1.started_at') | min or '2200-01-01') %}
    {% do machinery.expire_raw_lines() %}
    {{ return(true) }}
{% endmacro %}

{# After an erasure under a red gate: only marts that were rebuilt as published, from what is published. #}
{% macro publish_correction(built) %}
    {% set outcomes, last = machinery.node_results(), machinery.last_switch() %}
    {% for mart in built %}
        {% if not last or outcomes[mart.unique_id].status not in ('success', 'unchecked')
            or machinery.definitions_of([mart]).get(mart.unique_id) != last.release.definitions.get(mart.unique_id) %}{{ return(none) }}{% endif %}
        {% for parent in machinery.read_nodes(mart).values() if parent not in built %}
            {% set now, then = machinery.inspect_tables([parent]).get(parent.relation_name, {}), last.release.versions.get(parent.unique_id) %}
            {% if not then or (now.built_version or outcomes[parent.unique_id].version).split(':')[0] != then.split(':')[0] %}{{ return(none) }}{% endif %}
        {% endfor %}
    {% endfor %}
    {% do machinery.switch_to(dict(last.release, marts=machinery.make_release(built, outcomes, last.release.marts).marts), 'erasure') if built %}
{% endmacro %}

{# What changes a figure without new data. #}
{% macro definitions_of(nodes) %}
    {% set found = {} %}
    {% for table in machinery.inspect_tables(nodes).values() %}
        {% set is_content = table.node.resource_type == 'seed' or table.node.config.meta.get('is_definition') %}
        {% do found.update({table.node.unique_id: machinery.content_hash(table.node) if is_content else table.state.definition or table.node.checksum.checksum}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro make_release(nodes, outcomes, copies) %}
    {% set kept, upstream, copies = machinery.layer_database('dm_releases'), machinery.lineage(nodes, {}), dict(copies) %}
    {% set present, drafts, moves = machinery.tables_in(kept), machinery.tables_in(machinery.draft_database()), [] %}
    {% do adapter.create_schema(machinery.table_in(kept, '')) if not present %}
    {% for mart in nodes %}
        {% set name = mart.alias ~ '_' ~ local_md5(tojson([outcomes[mart.unique_id].version, mart.description, mart.columns]))[:12] %}
        {% do copies.update({mart.alias: name}) %}
        {% if name not in present %}
            {# A view on anything but marts would show what no gate has passed. #}
            {% set may_stay_view = machinery.read_nodes(mart).values() | map(attribute='schema') | unique | list == [mart.schema] %}
            {% do machinery.copy_mart(machinery.table_in(mart.schema, mart.alias), drafts[mart.alias], machinery.scratch_table(name), may_stay_view) %}
            {% do moves.append(machinery.scratch_table(name) ~ ' to ' ~ machinery.table_in(kept, name)) %}
        {% endif %}
    {% endfor %}
    {% do machinery.move_tables('rename table', moves) %}
    {% set versions, lines = {}, machinery.inspect_tables(machinery.stream_models()).values() | sum('rows') %}
    {% for id in upstream if id in outcomes %}{% do versions.update({id: outcomes[id].version}) %}{% endfor %}
    {{ return({'marts': copies, 'versions': versions, 'definitions': machinery.definitions_of(upstream.values()), 'lines': lines}) }}
{% endmacro %}

{# A copy never merges, which would end the sharing of its files. #}
{% macro copy_mart(original, definition, copy, may_stay_view) %}
    {% set engine, statement = definition %}
    {% if engine.endswith('MergeTree') %}
        {% do machinery.link_table(original, copy, 'min_parts_to_merge_at_once = 1000') %}
        {% do machinery.wait_for_replicas(copy) if engine.startswith('Replicated') %}
    {% elif engine == 'View' and may_stay_view %}
        {% set body = modules.re.sub('^CREATE VIEW (`[^`]*`|[^ `])+', '', statement) %}
        {% do machinery.run_statement('create or replace view ' ~ copy ~ machinery.on_cluster() ~ modules.re.sub('\\b' ~ machinery.draft_database() ~ '(?=`?\\.)', machinery.layer_database('dm'), body)) %}
    {% else %}
        {% do machinery.store_query(copy, 'select * from ' ~ original) %}
    {% endif %}
{% endmacro %}

{# For `dbt run-operation`, which runs no hooks. With no argument it only mends. #}
{% macro switch_marts(publish=false, roll_back_to=none) %}
    {% do machinery.acquire_lock() %}
    {% do graph.update({'tables': {}}) %}
    {% do machinery.mend_switch() %}
    {% set state = 'done' if not publish else 'green' if machinery.publish_draft() else 'red' %}
    {% do machinery.switch_to(machinery.last_switch(roll_back_to).release, 'rollback', roll_back_to) if roll_back_to %}
    {% do machinery.drop_scratch_tables() %}
    {% do machinery.record_run(state, 'publish' if publish else 'rollback' if roll_back_to else 'mend') %}
{% endmacro %}
