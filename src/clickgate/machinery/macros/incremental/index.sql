{#
    Ids are random, so a few thousand of them are spread over all of a table that is sorted by them. A large
    table is therefore sorted by a time and then by an id's bucket: that pair is a row's place. Its index is
    a narrow table that gives the places of each value of `indexed_by`. A new id has none among the old rows.

    The index may name too many places, never too few. So it only grows, and needs no commit of its own.
#}
{% macro bucket(key) %}{{ return('toUInt16(bitShiftRight(cityHash64(' ~ key ~ '), 48))') }}{% endmacro %}

{% macro index_table(node) %}{{ return(machinery.table_in(machinery.layer_database('meta'), 'index_' ~ node.name)) }}{% endmacro %}

{# It begins with the key's bucket, which then takes next to no room as part of the place. #}
{% macro index_hash(key, number) %}assumeNotNull(bitShiftRight(cityHash64({{ key }}), 28) + {{ number * 2 ** 36 }}){% endmacro %}

{# The condition that `by` is among `keys`, a query of the one column `key`. #}
{% macro has_keys(table, by, keys) %}
    {% set condition = '(' ~ by ~ ') in (' ~ keys ~ ')' %}
    {% for key in (table.state.indexed_by if table and table.version == table.built_version) %}
        {# Where `by` has a value, `ifNull(by, …)` has the same. #}
        {% if key == by or key.startswith('ifNull(' ~ by ~ ',') %}
            {{ return(
                '(' ~ table.state.place | join(', ') ~ ') in (select place_1, place_2 from ' ~ machinery.index_table(table.node)
                ~ ' where key_hash in (select ' ~ machinery.index_hash('key', loop.index0) ~ ' from (' ~ keys ~ '))) and ' ~ condition
            ) }}
        {% endif %}
    {% endfor %}
    {{ return(condition) }}
{% endmacro %}

{# The rows of `relation` whose `by` is among `keys`, for a test or a model that finds its keys itself. #}
{% macro rows_with(relation, by, keys) -%}
    (select * from {{ relation }} where {{ machinery.has_keys(machinery.known_table(relation), by, keys) }})
{%- endmacro %}

{% macro index_entries(rows, state) %}
    {% for key in state.indexed_by %}
        select {{ machinery.index_hash(key, loop.index0) }} as key_hash, {{ state.place[0] }} as place_1, {{ state.place[1] }} as place_2
        from {{ rows }} where ({{ key }}) is not null {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}

{# In large blocks, since a lookup reads a granule of each part. #}
{% macro extend_index(rows, state) %}
    {% do machinery.run_statement(
        'insert into ' ~ machinery.index_table(model) ~ ' settings min_insert_block_size_rows = 12000000 ' ~ machinery.index_entries(rows, state)
    ) %}
{% endmacro %}

{% macro build_index(target, state, uuid) %}
    {% set index = machinery.index_table(model) ~ machinery.on_cluster() %}
    {% do machinery.run_statement(
        'create or replace table ' ~ index ~ ' engine = ' ~ machinery.merge_tree('Replacing')
        ~ ' primary key key_hash order by (key_hash, place_1, place_2)'
        ~ ' settings index_granularity = 32, min_compress_block_size = 4096, min_bytes_for_wide_part = 100000 empty as ' ~ machinery.index_entries(target, state)
    ) %}
    {% do machinery.run_statement('alter table ' ~ index ~ ' modify column key_hash codec(Delta, ZSTD), modify column place_1 codec(ZSTD)') %}
    {% do machinery.extend_index(target, state) %}
{% endmacro %}
