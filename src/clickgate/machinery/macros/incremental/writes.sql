{# Builds the whole table anew. Its history starts over, so its children are rebuilt too. #}
{% macro rebuild_table(target, parents, state, exists) %}
    {% set draft, key = machinery.scratch_table(model.name ~ '_draft'), machinery.option('rebuild_by') %}
    {% set create %}
        create table {{ draft }}{{ machinery.on_cluster() }} engine = {{ machinery.merge_tree() }}
        {% for clause, columns in {'partition': config.get('partition_by'), 'order': config.get('order_by') or key or []}.items() if columns is not none %}
            {{ clause }} by tuple({{ columns if columns is string else columns | join(', ') }})
        {% endfor %}
        settings allow_nullable_key = 1, {{ machinery.merges_held() }}
        empty as {{ sql }}
    {% endset %}
    {% do machinery.run_statement(create) %}
    {% if key and 'Nullable' in run_query('describe (select ' ~ key ~ ' from ' ~ draft ~ ')')[0][1] %}
        {% do machinery.refuse(model.name ~ ': rebuild_by (' ~ key ~ ') can be NULL, and NULL matches no key. Use ifNull().') %}
    {% endif %}

    {% set scopes = dict(machinery.find_scopes(sql) | map('reverse') | map('list')) if key and not state.mixes_keys else {} %}
    {% set name, parent = parents.items() | selectattr(0, 'in', scopes) | max(attribute='1.rows') or (none, {'rows': 0}) %}
    {% for conditions in machinery.key_slices('select ' ~ scopes[name] ~ ' as key from ' ~ name, parent.rows) %}
        {% do machinery.run_statement('insert into ' ~ draft ~ ' ' ~ machinery.apply_scopes(sql, conditions)) %}
    {% endfor %}
    {% do machinery.keep_expired_rows(draft, target) if machinery.option('stream') and exists %}
    {% do machinery.write_comments(draft) %}
    {% do machinery.commit_table(draft, target, state, [], exists) %}
    {% do machinery.create_change_log(target) %}
{% endmacro %}

{# Rebuilds the rows of the changed keys, or of all keys if `key_queries` is none. #}
{% macro update_table(target, own, state, key_queries) %}
    {# After a write by hand the log is not the whole story, so children must start over. #}
    {% set history = own.state.history if own.version == own.built_version else [own.version] %}
    {% set work = machinery.recompute_keys(target, key_queries) if key_queries != [] else none %}
    {% set draft, changed_rows = machinery.scratch_table(model.name ~ '_draft'), 0 %}
    {% if work and (work.fresh_rows or work.stale_rows) %}
        {% do machinery.link_table(target, draft, machinery.merges_held()) %}
        {% set version = machinery.fetch_rows('select uuid from system.tables where database = ' ~ machinery.sql_literal(draft.schema) ~ ' and name = ' ~ machinery.sql_literal(draft.identifier))[0][0] %}
        {% do machinery.create_change_log(target) if history | length == 1 %}
        {% set changed_rows = machinery.log_changes(work, version) %}
        {% do machinery.patch_copy(draft, work, version) if changed_rows %}
    {% endif %}
    {% if key_queries and not machinery.option('is_separable') and not machinery.keys_stand_alone(draft if changed_rows else target, work.keys_table) %}
        {% do machinery.drop_tables(draft.schema, [draft.identifier, work.fresh.identifier, work.stale.identifier]) %}
        {{ return(machinery.update_table(target, own, dict(state, mixes_keys=true), none)) }}
    {% endif %}

    {% if changed_rows %}
        {% if machinery.option('keeps_inserts') and machinery.inspect_tables([model])[model.relation_name].version != own.version %}
            {% do machinery.refuse(target ~ ' was written to during its build. Build again.') %}
        {% endif %}
        {# A child that is further behind than this is rebuilt. #}
        {% do machinery.commit_table(draft, target, state, history[-100:], true) %}
        {% do machinery.trim_change_log(history[-99:] + [version]) %}
    {% elif own.state != dict(state, history=history) %}
        {% do machinery.save_state(own.uuid, dict(state, history=history)) %}
    {% endif %}
    {{ return((changed_rows ~ ' rows changed' if changed_rows else 'up to date') ~ (', of all keys' if key_queries is none else '')) }}
{% endmacro %}

{# Puts the keys' rows as they should be in `fresh`, and as they are in `stale`. #}
{% macro recompute_keys(target, key_queries) %}
    {% set keys, fresh, stale = machinery.scratch_table(model.name ~ '_keys'), machinery.scratch_table(model.name ~ '_fresh'), machinery.scratch_table(model.name ~ '_stale') %}
    {% do machinery.store_query(keys, 'select assumeNotNull(key) as key from (' ~ key_queries | join(' union all ') ~ ') where key is not null') if key_queries %}
    {% set slices = machinery.key_slices('select key from ' ~ keys, machinery.fetch_rows('select count() from ' ~ keys)[0][0] if key_queries else 0) %}
    {% do machinery.run_statement('create table ' ~ fresh ~ machinery.on_cluster() ~ ' as ' ~ target) %}
    {% do machinery.run_statement('create table ' ~ stale ~ machinery.on_cluster() ~ ' as ' ~ target) %}
    {% for slice in slices %}
        {% set conditions = slice + ['in (select key from ' ~ keys ~ ' where ' ~ machinery.key_filter('key', slice) ~ ')'] if key_queries else [] %}
        {% do machinery.run_statement('insert into ' ~ fresh ~ ' ' ~ machinery.apply_scopes(sql, conditions)) %}
        {% do machinery.run_statement('insert into ' ~ stale ~ ' select * from ' ~ target ~ ' prewhere ' ~ machinery.key_filter(machinery.option('rebuild_by'), conditions)) %}
    {% endfor %}
    {% set fresh_rows, stale_rows = machinery.fetch_rows('select (select count() from ' ~ fresh ~ '), (select count() from ' ~ stale ~ ')')[0] %}
    {{ return({'keys_table': keys, 'fresh': fresh, 'stale': stale, 'fresh_rows': fresh_rows, 'stale_rows': stale_rows, 'slices': slices}) }}
{% endmacro %}

{# Logs only the rows that differ, so that a repeated line stops here. #}
{% macro log_changes(work, version) %}
    {% set row_hash = 'sipHash128(toString(tuple(*)))' %}
    {% for slice in work.slices %}
        {% set in_slice = ' where ' ~ machinery.key_filter(machinery.option('rebuild_by'), slice) %}
        {% set insert %}
            insert into {{ machinery.change_log(model) }}
            select *, '{{ version }}' from (select * from {{ work.fresh ~ in_slice }} union all select * from {{ work.stale ~ in_slice }})
            {% if work.stale_rows %}where {{ row_hash }} in (
                select row_hash from (
                    select {{ row_hash }} as row_hash, 1 as sign from {{ work.fresh ~ in_slice }}
                    union all select {{ row_hash }} as row_hash, -1 as sign from {{ work.stale ~ in_slice }}
                )
                group by row_hash having sum(sign) != 0
            ){% endif %}
        {% endset %}
        {% do machinery.run_statement(insert) %}
    {% endfor %}
    {{ return(machinery.fetch_rows('select count() from ' ~ machinery.change_log(model) ~ " where _version = '" ~ version ~ "'")[0][0]) }}
{% endmacro %}

{# The delete writes only a mask: no old row is copied. #}
{% macro patch_copy(draft, work, version) %}
    {% set key = machinery.option('rebuild_by') %}
    {% if work.stale_rows %}
        {% set is_changed = '(' ~ key ~ ') in (select ' ~ key ~ ' from ' ~ machinery.change_log(model) ~ " where _version = '" ~ version ~ "')" %}
        {% do machinery.wait_for_replicas(machinery.change_log(model)) %}
        {% do machinery.run_statement('delete from ' ~ draft ~ ' where ' ~ is_changed) %}
        {% do machinery.run_statement('insert into ' ~ draft ~ ' select * from ' ~ work.fresh ~ ' where ' ~ is_changed) %}
    {% else %}
        {% do machinery.run_statement('alter table ' ~ draft ~ ' attach partition all from ' ~ work.fresh) %}
    {% endif %}
{% endmacro %}

{# After a rebuild the old table has files of its own, which need not wait for the end of the run. #}
{% macro commit_table(draft, target, state, history, exists) %}
    {% set built = machinery.inspect_names(draft.schema, [draft.identifier])[draft.identifier] %}
    {% do machinery.save_state(built.uuid, dict(state, history=history + [built.version])) %}
    {% do machinery.wait_for_replicas(draft) %}
    {% do machinery.run_statement(('exchange tables {} and {}' if exists else 'rename table {} to {}').format(draft, target) ~ machinery.on_cluster()) %}
    {% do machinery.drop_tables(draft.schema, [draft.identifier]) if not history %}
{% endmacro %}

{# Merges wait for the end of the run: one would hold up a draft's delete, and slow the next model. #}
{% macro merges_held() %}min_parts_to_merge_at_once = 99{% endmacro %}

{% macro resume_merges() %}
    {% for database, name in machinery.fetch_rows(
        "select database, name from system.tables where position(engine_full, '" ~ machinery.merges_held() ~ "') and not startsWith(name, 'scratch_')"
        ~ ' and uuid in (select table_uuid from ' ~ machinery.layer_database('meta') ~ '.table_states)'
    ) %}
        {% do machinery.run_statement('alter table ' ~ machinery.table_in(database, name) ~ machinery.on_cluster() ~ ' reset setting min_parts_to_merge_at_once') %}
    {% endfor %}
{% endmacro %}

{% macro write_comments(relation) %}
    {% set present = machinery.columns_of(relation) %}
    {% set alter %}
        alter table {{ relation }}{{ machinery.on_cluster() }} modify comment {{ machinery.sql_literal(model.description | trim) }}
        {%- for name, column in model.columns.items() if name in present %},
            comment column `{{ name }}` {{ machinery.sql_literal(column.description | trim) }}
        {%- endfor %}
    {% endset %}
    {% do machinery.run_statement(alter) %}
{% endmacro %}
