{#
    A table that always equals its select, at the cost of what changed. docs/architecture.md has
    the design. Every write goes to a scratch table, which one exchange then makes the real one.

    rebuild_by       the expression that groups rows which are rebuilt together
    is_separable     its author vouches that a key's rows come from that key's rows of the parents alone
    is_volatile      the select reads what dbt does not know of: run it whole on every build
    keeps_inserts    rows inserted by hand stay until a full refresh
    indexed_by       the keys by which its rows are looked up: see index.sql
    counted_by       the expressions by which its rows are counted: see counts.sql
    stream           it has a row for each STG line of this stream, and mends itself by their counts
#}
{% materialization exact_incremental, adapter='clickhouse' %}
    {% set stock_configs = ['ttl', 'settings', 'query_settings', 'primary_key', 'indexes', 'projections', 'sql_header'] %}
    {% if config.get('contract').enforced or model.config.items() | selectattr(0, 'in', stock_configs) | selectattr(1) | first
        or config.get('engine', machinery.merge_tree()) | replace('()', '') not in ('MergeTree', machinery.merge_tree()) %}
        {% do machinery.refuse_to_lose_history('as a plain table') if machinery.option('stream') %}
        {{ return(materialization_table_clickhouse()) }}
    {% endif %}
    {% set target = this.incorporate(type='table') %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}{{ run_hooks(pre_hooks) }}

    {# A model that only names `release` waits for the gates, and reads nothing of it. #}
    {% set read = dict(machinery.read_nodes(model).items() | rejectattr('1.name', 'eq', 'release')) %}
    {% set parents, own = machinery.known_tables(read.values()), machinery.inspect_tables([model]).get(model.relation_name) %}
    {% set state = {
        'definition': local_md5(tojson([sql, machinery.option('rebuild_by'), config.get('order_by'), config.get('partition_by'), 'layout 2'])),
        'docs': local_md5(tojson([model.description, model.columns])),
        'read_versions': dict(zip(parents.keys(), parents.values() | map(attribute='version'))),
    } %}
    {% set is_known = own and own.state.definition == state.definition %}
    {% do state.update({'mixes_keys': true}) if machinery.may_mix_keys() or is_known and own.state.mixes_keys %}
    {% set plan = machinery.plan_build(target, own, parents, state) %}

    {% if plan.reason %}
        {% do machinery.refuse_to_lose_history(plan.reason) if machinery.option('stream') and (should_full_refresh() or not own) %}
        {% do machinery.rebuild_table(target, parents, state, own is not none) %}
    {% else %}
        {% do machinery.write_comments(target, machinery.columns_of(target)) if own.state.docs != state.docs %}
        {% for name in ('indexed_by', 'place', 'counted_by') if name in own.state and own.version == own.built_version %}
            {% do state.update({name: own.state[name]}) %}
        {% endfor %}
    {% endif %}
    {% set outcome = 'rebuilt: ' ~ plan.reason if plan.reason else machinery.update_table(target, own, parents, state, plan.key_queries) %}
    {% do machinery.build_index_and_counts(target) %}

    {% do apply_grants(target, config.get('grants'), should_revoke=true) %}
    {{ run_hooks(post_hooks) }}{{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do store_raw_result('main', message=outcome, code='OK', rows_affected=machinery.known_table(target).rows - (own.rows if own else 0)) %}
    {{ return({'relations': [target]}) }}
{% endmaterialization %}

{# Those that the table's state does not name yet. Until it does, readers scan the table. #}
{% macro build_index_and_counts(target) %}
    {% set table = machinery.known_table(target) %}
    {% set state = dict(table.state, indexed_by=machinery.option('indexed_by') or [], counted_by=machinery.option('counted_by') or []) %}
    {% do state.update({'place': machinery.place_of(config.get('order_by') or []) if state.indexed_by else []}) %}
    {% for name, build in {'indexed_by': machinery.build_index, 'counted_by': machinery.build_counts}.items() if state[name] and state[name] != table.state[name] %}
        {% do machinery.settle_state(table, dict(table.state, **{name: []})) if table.state[name] %}
        {% do build(target, state, table) %}
    {% endfor %}
    {% do machinery.settle_state(table, state) if state.indexed_by or state.counted_by or table.state.indexed_by or table.state.counted_by %}
{% endmacro %}

{% macro option(name) %}{{ return((model.config.meta or {}).get(name, model.config.get(name))) }}{% endmacro %}

{# `reason` to rebuild it whole, or `key_queries`, of which none means every key. #}
{% macro plan_build(target, own, parents, state) %}
    {% if should_full_refresh() %}
        {{ return({'reason': 'full refresh'}) }}
    {% elif not own or not own.state %}
        {{ return({'reason': 'first build'}) }}
    {% elif own.state.definition != state.definition %}
        {{ return({'reason': 'its definition has changed'}) }}
    {% elif machinery.option('stream') %}
        {% do machinery.remember_table(own, own.state) %}
        {% set batches = machinery.unread_batches(machinery.find_scopes(sql)[0][2], target) %}
        {% set plan = machinery.find_changes(sql, parents, own.state.read_versions) %}
        {% do plan.key_queries.append(batches) if not plan.reason and machinery.fetch_rows(batches ~ ' limit 1') %}
        {{ return(plan) }}
    {% elif own.version != own.built_version and not machinery.option('keeps_inserts') %}
        {{ return({'reason': 'it was changed by hand'}) }}
    {% endif %}
    {% set plan = {'key_queries': none} if machinery.option('is_volatile') or machinery.reads_more_than(parents) else machinery.find_changes(sql, parents, own.state.read_versions) %}
    {% if not machinery.option('rebuild_by') and plan.key_queries != [] %}{{ return({'reason': plan.reason or 'it has no rebuild_by'}) }}{% endif %}
    {{ return({'key_queries': none} if state.mixes_keys and plan.key_queries else plan) }}
{% endmacro %}

{% macro model_code() %}{{ return(modules.re.sub('(?m)^\s*--.*', '', sql).split() | join(' ')) }}{% endmacro %}

{# Something unsteady, a source, or a table that is not a parent of this build. #}
{% macro reads_more_than(parents) %}
    {% set code = modules.re.sub(parents.keys() | list | join('|') | replace('.', '\.') or '$^', 'parent', machinery.model_code()) %}
    {{ return(modules.re.search(machinery.unsteady_sql() ~ '|\\b(from|(?<!array )join) [\w`"]+\.', code)) }}
{% endmacro %}

{# A join, a window, a subquery or a limit may carry one key's rows into another's. #}
{% macro may_mix_keys() %}
    {{ return(not machinery.option('is_separable') and modules.re.search(
        '(?i)\\b((?<!array )join|over|limit|with fill|neighbor|running\w+)\\b|(?<!from )(?<!as )\( ?(select|with)\\b', machinery.model_code()
    )) }}
{% endmacro %}

{# Whether a few keys' rows come out as `table` has them when they are computed on their own. #}
{% macro keys_stand_alone(table, keys) %}
    {% set key, digest = machinery.option('rebuild_by'), 'select (count(), sum(sipHash64(toString(tuple(*))))) from ' %}
    {% set sample = machinery.fetch_rows('select min(' ~ key ~ '), max(' ~ key ~ '), (select min(key) from ' ~ keys ~ ') from ' ~ table)[0] %}
    {% set in_sample = ['$key in (' ~ machinery.sql_literals(sample) ~ ')'] %}
    {{ return(machinery.fetch_rows(
        'select (' ~ digest ~ '(' ~ machinery.apply_scopes(sql, in_sample) ~ '\n)) = (' ~ digest ~ table ~ ' where ' ~ machinery.key_filter(key, in_sample) ~ ')'
    )[0][0]) }}
{% endmacro %}
