{#
    A table that always equals its select, at the cost of what changed. docs/architecture.md has
    the design. Every write goes to a scratch table, which one exchange then makes the real one.

    rebuild_by       the expression that groups rows which are rebuilt together
    is_volatile      the select reads the clock or a dq table: run it whole on every build
    keeps_inserts    rows inserted by hand stay until a full refresh
    stream           it has a row for each STG line of this stream, and mends itself by their counts
#}
{% materialization exact_incremental, adapter='clickhouse' %}
    {% set target = this.incorporate(type='table') %}
    {{ run_hooks(pre_hooks) }}
    {% do keep_run_alive() %}

    {% set read = read_nodes(model) %}
    {% set parents = inspect_tables(read.values() | list + [model]) %}
    {% set own = parents.pop(model.relation_name, none) %}
    {% set state = {
        'definition': local_md5(tojson(
            [sql, option('rebuild_by'), config.get('order_by'), config.get('partition_by')]
        )),
        'docs': local_md5(tojson([model.description, model.columns])),
        'read_versions': versions_of(parents),
    } %}
    {% set plan = plan_build(target, own, read, parents, state) %}

    {% if plan.reason %}
        {% if option('stream') and (should_full_refresh() or not own) %}
            {% do refuse_to_lose_history(plan.reason) %}
        {% endif %}
        {% do rebuild_table(target, parents, state, own is not none) %}
        {% set outcome = 'rebuilt: ' ~ plan.reason %}
    {% else %}
        {% if own.state.docs != state.docs %}{% do write_comments(target) %}{% endif %}
        {% set outcome = update_table(target, own, state, plan.key_queries) %}
    {% endif %}

    {% if config.get('grants') %}
        {% do apply_grants(target, config.get('grants'), should_revoke=true) %}
    {% endif %}
    {{ run_hooks(post_hooks) }}
    {% do store_raw_result('main', message=outcome, code='OK', rows_affected=none) %}
    {{ return({'relations': [target]}) }}
{% endmaterialization %}


{% macro option(name) %}
    {{ return((model.config.meta or {}).get(name) or model.config.get(name)) }}
{% endmacro %}


{% macro plan_build(target, own, read, parents, state) %}
    {% set scopes = find_scopes(sql) %}
    {% if (scopes or option('is_volatile')) and not option('rebuild_by') %}
        {{ exceptions.raise_compiler_error(model.name ~ ' needs rebuild_by in its config.') }}
    {% elif should_full_refresh() %}
        {{ return({'reason': 'full refresh'}) }}
    {% elif not own or not own.state %}
        {{ return({'reason': 'first build'}) }}
    {% elif own.state.definition != state.definition %}
        {{ return({'reason': 'its definition has changed'}) }}
    {% elif own.version != own.state.history[-1] and not (option('keeps_inserts') or option('stream')) %}
        {{ return({'reason': 'it was changed by hand'}) }}
    {% elif option('is_volatile') %}
        {{ return({'key_queries': none}) }}
    {% endif %}

    {% set plan = find_changes(sql, parents, own.state.read_versions) %}
    {% for name, node in read.items() if node.resource_type == 'source' and not plan.reason %}
        {% set scope = scopes | selectattr('relation', 'equalto', name) | first %}
        {% if not scope %}{{ return({'reason': 'it reads the source ' ~ node.name}) }}{% endif %}
        {% set batches = unread_batches(scope, target, option('rebuild_by')) %}
        {% if fetch_rows(batches ~ ' limit 1') %}{% do plan.key_queries.append(batches) %}{% endif %}
    {% endfor %}
    {{ return(plan) }}
{% endmacro %}
