{#
    Ids are random, so a few thousand of them are spread over all of a table that is sorted by them. A large
    table is therefore sorted by a time and then by an id's bucket: that pair is a row's place. Its index is
    a narrow table that gives the places of each value of `indexed_by`. A new id has none among the old rows.

    The index may name too many places, never too few. So it only grows, and needs no commit of its own.
#}
{% macro bucket(key) %}{{ return('toUInt16(bitShiftRight(cityHash64(' ~ key ~ '), 48))') }}{% endmacro %}

{# One of 64 runs of buckets. A table that is written in slices of one key and read in slices of another is
   sorted by this first. Else each slice would read a granule for each day of each part. #}
{% macro shard(key) %}{{ return('toUInt8(bitShiftRight(cityHash64(' ~ key ~ '), 58))') }}{% endmacro %}

{# The key of which `column` is the bucket, if it is one. #}
{% macro bucketed(column) %}
    {% set before, after = machinery.bucket('$').split('$') %}
    {{ return(column[before | length:-(after | length)] if column.startswith(before) else none) }}
{% endmacro %}

{# The start of `order_by`, up to its bucket. #}
{% macro place_of(order_by) %}
    {% for column in order_by if machinery.bucketed(column) %}
        {{ return(order_by[:order_by.index(column) + 1]) }}
    {% endfor %}
    {% do machinery.refuse(model.name ~ ': indexed_by needs an order_by list with a time and then a bucket().') %}
{% endmacro %}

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
                '(' ~ table.state.place | join(', ') ~ ') in (select * except (key_hash) from ' ~ machinery.index_table(table.node)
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

{% macro index_entries(rows, state, conditions=[]) %}
    {% for key in state.indexed_by %}
        select distinct {{ machinery.index_hash(key, loop.index0) }} as key_hash
            {%- for column in state.place %}, {{ column }} as place_{{ loop.index }}{% endfor %}
        from {{ rows }} where ({{ key }}) is not null
            and not throwIf(({{ state.place | join(') is null or (') }}) is null, 'With indexed_by, order_by must not be NULL')
            and {{ machinery.key_filter(machinery.bucketed(state.place[-1]), conditions) }} {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}

{# In large blocks, since a lookup reads a granule of each part. #}
{% macro extend_index(rows, state, conditions=[]) %}
    {% do machinery.run_statement(
        'insert into ' ~ machinery.index_table(model) ~ ' settings min_insert_block_size_rows = ' ~ 10 * var('slice_rows')
        ~ machinery.index_entries(rows, state, conditions)
    ) %}
{% endmacro %}

{% macro build_index(target, state, table) %}
    {% set index = machinery.index_table(model) ~ machinery.on_cluster() %}
    {% do machinery.run_statement(
        'create or replace table ' ~ index ~ ' engine = ' ~ machinery.merge_tree() ~ ' order by key_hash'
        ~ " settings index_granularity = 32, min_compress_block_size = 4096, default_compression_codec = 'ZSTD(1)', min_bytes_for_wide_part = 1000000, auto_statistics_types = ''"
        ~ ' empty as ' ~ machinery.index_entries(target, state)
    ) %}
    {% do machinery.run_statement('alter table ' ~ index ~ ' modify column key_hash codec(Delta, ZSTD)') %}
    {% for slice in machinery.bucket_slices((table.rows / (5 * var('slice_rows'))) | round(0, 'ceil') | int) %}
        {% do machinery.extend_index(target, state, slice) %}
    {% endfor %}
{% endmacro %}
