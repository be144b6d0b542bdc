{#
    A large table is sorted by a time and then by an id's bucket: that pair is a row's place. Its index gives the places
    of each value of `indexed_by`. It may name too many places but never too few, so it only grows.
#}
{% macro bucket(key) %} {{ return("toUInt16(bitShiftRight(cityHash64({}), 48))".format(key)) }}{% endmacro %}

{# One of 64 runs of buckets. A table that is written in slices of one key and read in slices of another is
   sorted by this first. Else each slice would read a granule for each day of each part. #}
{% macro shard(key) %} {{ return("toUInt8(bitShiftRight(cityHash64({}), 58))".format(key)) }}{% endmacro %}

{# It begins with the key's bucket, which then takes next to no room as part of the place. #}
{% macro index_hash(key, number) -%}
    assumeNotNull(bitShiftRight(cityHash64({{ key }}), 28) + {{ number * 2**36 }})
{%- endmacro %}

{# The condition that `by` is among `keys`, a query of the one column `key`. What stands between the markers
   is no part of a model's definition. #}
{% macro has_keys(relation, by, keys) -%}
    {%- set table = machinery.intact(relation) -%}
    {{ "/*<*/" }}
    {#- Where `by` has a value, `ifNull(by, …)` has the same. #}
    {%- for key in table.indexed_by if key == by or key.startswith("ifNull(" ~ by ~ ",") %}
        ({{ table.place | join(", ") }}) in (
            select * except (key_hash)
            from {{ machinery.aid("index", table.node) }}
            where key_hash in (select {{ machinery.index_hash("key", table.indexed_by.index(key)) }} from ({{ keys }}))
        )
        and
    {% endfor -%}
    {{ "/*>*/" }} ({{ by }}) in ({{ keys }})
{%- endmacro %}

{% macro index_entries(rows, state, slice="true") %}
    {% set bucketed = modules.re.search("cityHash64(.*), 48", state.place[-1])[1] %}
    {% for key in state.indexed_by %}
        select distinct
            {{ machinery.index_hash(key, loop.index0) }} as key_hash
            {% for column in state.place %}, {{ column }} as place_{{ loop.index }}{% endfor %}
        from {{ rows }}
        where
            ({{ key }}) is not null
            and {{ slice.replace("$key", bucketed) }}
            and not throwIf(
                ({{ state.place | join(") is null or (") }}) is null, 'With indexed_by, order_by must not be NULL'
            )
            {{ "union all" if not loop.last }}
    {% endfor %}
{% endmacro %}

{# In large blocks, since a lookup reads a granule of each part. #}
{% macro extend_index(rows, state, slice="true") %}
    {% call machinery.write() %}
        insert into {{ machinery.aid("index", model) }} settings min_insert_block_size_rows = 1e7
        {{ machinery.index_entries(rows, state, slice) }}
    {% endcall %}
{% endmacro %}

{# The index and the counts, once the table is large enough to need them. Until its state names one, readers scan. #}
{% macro build_aids(table) %}
    {% set state, order_by, place = table.state, config.get("order_by") or [], [] %}
    {% for column in order_by if "cityHash64" in column and column.endswith(", 48))") and not place %}
        {% do place.extend(order_by[: order_by.index(column) + 1]) %}
    {% endfor %}
    {% if machinery.option("indexed_by") and not place %}
        {% do machinery.refuse("indexed_by needs an order_by list with a time and then a bucket().") %}
    {% endif %}
    {% for name in ("indexed_by", "counted_by") if (machinery.option(name) or []) != state.get(name, []) %}
        {% if state[name] %}
            {% do state.update({name: []}) %} {% do machinery.save_records([model.unique_id]) %}
        {% endif %}
        {% if machinery.option(name) and table.rows >= var("small_table_rows") %}
            {% set wanted = {
                name: machinery.option(name),
                "place": place if name == "indexed_by" else state.place or [],
            } %}
            {% do (machinery.build_index if name == "indexed_by" else machinery.build_counts)(wanted, table.rows) %}
            {% do state.update(wanted) %}
        {% endif %}
    {% endfor %}
{% endmacro %}

{% macro build_index(state, rows) %}
    {% set index = machinery.aid("index", model) %}
    {% set clauses %}
        order by key_hash settings index_granularity = 32, min_compress_block_size = 4096,
        default_compression_codec = 'ZSTD(1)', min_bytes_for_wide_part = 1000000, auto_statistics_types = ''
    {% endset %}
    {% do machinery.create_table(index, machinery.index_entries(this, state), clauses, is_empty=true) %}
    {% do machinery.alter_table(index, "modify column key_hash codec(Delta, ZSTD)") %}
    {% for slice in machinery.bucket_slices(rows // (5 * var("slice_rows")) + 1) %}
        {% do machinery.extend_index(this, state, slice) %}
    {% endfor %}
{% endmacro %}
