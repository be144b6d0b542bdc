{# Builds the whole table anew. Its history starts over, so its children are rebuilt too, and it has no log until it changes. #}
{% macro rebuild_table(target, parents, state, exists) %}
    {% set draft, key = machinery.scratch_table(model.name ~ '_draft'), machinery.option('rebuild_by') %}
    {% set create %}
        create table {{ draft }}{{ machinery.on_cluster() }} engine = {{ machinery.merge_tree() }}
        {% for clause, columns in {'partition': config.get('partition_by'), 'order': config.get('order_by') or key or []}.items() if columns is not none %}
            {{ clause }} by tuple({{ columns if columns is string else columns | join(', ') }})
        {% endfor %}
        {# A lookup reads a granule and a block of each column, and a delete has a cost for each granule. #}
        settings allow_nullable_key = 1, index_granularity = 1024, min_compress_block_size = 16384,
            default_compression_codec = 'ZSTD(1)', auto_statistics_types = '', {{ machinery.merges_held() }}
        empty as {{ sql }}
    {% endset %}
    {% do machinery.run_statement(create) %}
    {% set types = dict(machinery.fetch_rows('select name, type from system.columns where (database, table) = (' ~ machinery.sql_literals([draft.schema, draft.identifier]) ~ ')')) %}
    {% if key and 'Nullable' in (types.get(key) or run_query('describe (select ' ~ key ~ ' from ' ~ draft ~ ')')[0][1]) %}
        {% do machinery.refuse(model.name ~ ': rebuild_by (' ~ key ~ ') can be NULL, and NULL matches no key. Use ifNull().') %}
    {% endif %}
    {% do machinery.write_comments(draft, types) %}
    {% if 'landed_at' in types %}
        {% do machinery.run_statement('alter table ' ~ draft ~ machinery.on_cluster() ~ ' add index landed landed_at type minmax granularity 16') %}
    {% endif %}

    {% set scopes = {} %}
    {% for _, by, name in machinery.find_scopes(sql) if key and not state.mixes_keys %}{% do scopes.update({name: by}) %}{% endfor %}
    {% set name, parent = parents.items() | selectattr(0, 'in', scopes) | max(attribute='1.rows') or (none, {'rows': 0}) %}
    {% for conditions in (machinery.key_slices('select ' ~ scopes[name] ~ ' as key from ' ~ name) if parent.rows > var('slice_rows') else [[]]) %}
        {% do machinery.run_statement('insert into ' ~ draft ~ ' ' ~ machinery.apply_scopes(sql, conditions)) %}
    {% endfor %}
    {% do machinery.keep_expired_rows(draft, target) if machinery.option('stream') and exists %}
    {% do machinery.commit_table(draft, target, state, [], exists) %}
    {% set log = machinery.change_log(model) %}
    {% do machinery.drop_tables(log.schema, [log.identifier]) %}
{% endmacro %}

{# Rebuilds the rows of the changed keys, or of all keys if `key_queries` is none. #}
{% macro update_table(target, own, parents, state, key_queries) %}
    {# After a write by hand the log is not the whole story, so children must start over. #}
    {% set history = own.state.history if own.version == own.built_version else [own.version] %}
    {% set work = machinery.recompute_keys(target, own, parents, key_queries) if key_queries != [] else none %}
    {% set draft, log = machinery.scratch_table(model.name ~ '_draft'), machinery.change_log(model) %}
    {% set rows_in, rows_out = 0, 0 %}
    {% if work.differs %}
        {% do machinery.link_table(target, draft, machinery.merges_held()) %}
        {% set version = machinery.fetch_rows('select uuid from system.tables where database = ' ~ machinery.sql_literal(draft.schema) ~ ' and name = ' ~ machinery.sql_literal(draft.identifier))[0][0] %}
        {% set changes = '(select * from ' ~ log ~ " where _version = '" ~ version ~ "')" %}
        {% do machinery.create_log(log, target) if history | length == 1 %}
        {% do machinery.log_changes(work, version) %}
        {% set rows_in, rows_out = machinery.fetch_rows('select countIf(_sign > 0), countIf(_sign < 0) from ' ~ changes)[0] %}
        {% do machinery.patch_copy(draft, work, changes, rows_out, state) %}
    {% endif %}
    {% if work.keys_table and not machinery.option('is_separable') and not machinery.keys_stand_alone(draft if work.differs else target, work.keys_table) %}
        {% do machinery.drop_tables(draft.schema, [draft.identifier]) %}
        {{ return(machinery.update_table(target, own, parents, dict(state, mixes_keys=true), none)) }}
    {% endif %}

    {% if work.differs %}
        {% do machinery.extend_index('(select * from ' ~ changes ~ ' where _sign > 0)', state) if state.indexed_by %}
        {% do machinery.extend_counts(changes, state, own.uuid, version) if state.counted_by %}
        {% if machinery.option('keeps_inserts') and machinery.inspect_tables([model])[model.relation_name].version != own.version %}
            {% do machinery.refuse(target ~ ' was written to during its build. Build again.') %}
        {% endif %}
        {# A child that is further behind than this is rebuilt. #}
        {% do machinery.commit_table(draft, target, state, history[-100:], true, own.rows + rows_in - rows_out) %}
        {% do machinery.keep_versions(log, history[-99:] + [version]) %}
        {% do machinery.keep_versions(machinery.counts_table(model), [version]) if state.counted_by %}
    {% else %}
        {% do machinery.settle_state(own, dict(state, history=history)) %}
    {% endif %}
    {{ return(((rows_in + rows_out) ~ ' rows changed' if work.differs else 'up to date') ~ (', of all keys' if key_queries is none else '')) }}
{% endmacro %}

{% macro row_hash() %}sipHash128(toString(tuple(* except (_sign, _version)))){% endmacro %}

{# Fills a table with the keys' rows as they are (`_sign` -1), and as they should be. #}
{% macro recompute_keys(target, own, parents, key_queries) %}
    {% set keys, work = machinery.scratch_table(model.name ~ '_keys'), machinery.scratch_table(model.name ~ '_work') %}
    {% set key = machinery.option('rebuild_by') %}
    {% if key_queries %}
        {% do machinery.store_query(keys, 'select assumeNotNull(key) as key from (' ~ key_queries | join(' union all ') ~ ') where key is not null') %}
        {% set count = machinery.fetch_rows('select count() from ' ~ keys)[0][0] %}
        {% if not count %}{{ return(none) }}{% endif %}
    {% endif %}
    {% set slices = machinery.key_slices('select key from ' ~ keys) if key_queries and count > var('slice_rows') else [[]] %}
    {% do machinery.create_log(work, target) %}
    {% for slice in slices %}
        {% set these = 'select key from ' ~ keys ~ ' where ' ~ machinery.key_filter('key', slice) if key_queries else none %}
        {% do machinery.run_statement('insert into ' ~ work ~ " select *, 1, '' from (" ~ machinery.apply_scopes(sql, slice, these, parents) ~ '\n)') %}
        {% do machinery.run_statement('insert into ' ~ work ~ " select *, -1, '' from " ~ target ~ (' where ' ~ machinery.has_keys(own, key, these) if these else '')) %}
    {% endfor %}
    {% set stale_rows, differs = machinery.fetch_rows(
        'select countIf(_sign < 0), sum(reinterpretAsInt128(' ~ machinery.row_hash() ~ ') * _sign) != 0 from ' ~ work
    )[0] %}
    {{ return({'keys_table': keys if key_queries, 'rows': work, 'stale_rows': stale_rows, 'differs': differs, 'slices': slices}) }}
{% endmacro %}

{# Logs only the rows that differ, so that a repeated line stops here. #}
{% macro log_changes(work, version) %}
    {% for slice in work.slices %}
        {% set rows = work.rows ~ ' where ' ~ machinery.key_filter(machinery.option('rebuild_by'), slice) %}
        {% set insert %}
            insert into {{ machinery.change_log(model) }}
            select * replace ('{{ version }}' as _version) from {{ rows }}
            {% if work.stale_rows %}and {{ machinery.row_hash() }} in (
                select {{ machinery.row_hash() }} as row_hash from {{ rows }} group by row_hash having sum(_sign) != 0
            ){% endif %}
        {% endset %}
        {% do machinery.run_statement(insert) %}
    {% endfor %}
{% endmacro %}

{# A key that only gains rows needs no delete. Where it loses any, its rows in that place are written anew.
   The delete writes only a mask. A second subquery in it could make ClickHouse wait for itself. #}
{% macro patch_copy(draft, work, changes, rows_out, state) %}
    {% set unit = (state.get('place', []) + [machinery.option('rebuild_by')]) | join(', ') %}
    {% set loses_rows = '(' ~ unit ~ ') in (select ' ~ unit ~ ' from ' ~ changes ~ ' where _sign < 0)' %}
    {% set insert = 'insert into ' ~ draft ~ ' select * except (_sign, _version) from ' %}
    {% if rows_out %}
        {% do machinery.wait_for_replicas(machinery.change_log(model)) %}
        {% do machinery.run_statement('delete from ' ~ draft ~ ' where ' ~ loses_rows) %}
    {% endif %}
    {% do machinery.run_statement(
        insert ~ changes ~ ' where _sign > 0' ~ (
            ' and not (' ~ loses_rows ~ ') union all select * except (_sign, _version) from ' ~ work.rows ~ ' where _sign > 0 and ' ~ loses_rows if rows_out else ''
        )
    ) %}
{% endmacro %}

{# After a rebuild the old table has files of its own, which need not wait for the end of the run. #}
{% macro commit_table(draft, target, state, history, exists, rows=none) %}
    {% set built = machinery.inspect_names(draft.schema, [draft.identifier])[draft.identifier] %}
    {% set rows = built.rows if rows is none else rows %}
    {% set version = [built.uuid, rows, built.mutations] | join(':') %}
    {% set state = dict(state, history=history + [version], outline=built.outline) %}
    {% do machinery.save_state(built.uuid, state) %}
    {% do machinery.wait_for_replicas(draft) %}
    {% do machinery.run_statement(('exchange tables {} and {}' if exists else 'rename table {} to {}').format(draft, target) ~ machinery.on_cluster()) %}
    {% do machinery.remember_table(dict(built, node=model, rows=rows, version=version), state) %}
    {% do machinery.drop_tables(draft.schema, [draft.identifier]) if exists and not history %}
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

{% macro write_comments(relation, present) %}
    {% set alter %}
        alter table {{ relation }}{{ machinery.on_cluster() }} modify comment {{ machinery.sql_literal(model.description | trim) }}
        {%- for name, column in model.columns.items() if name in present %},
            comment column `{{ name }}` {{ machinery.sql_literal(column.description | trim) }}
        {%- endfor %}
    {% endset %}
    {% do machinery.run_statement(alter) %}
{% endmacro %}
