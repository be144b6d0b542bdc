{# Builds the whole table anew. Its history starts over, so its children are rebuilt too. #}
{% macro rebuild(plan) %}
    {% set draft, key = machinery.scratch(model.name), machinery.option("rebuild_by") %}
    {% set exists = model.relation_name in graph.catalog %}
    {% if should_full_refresh() or not exists %} {% do machinery.refuse_to_lose_history(plan.reason) %} {% endif %}
    {% set slices, is_held = machinery.slices(plan), machinery.main_parent().rows > var("slice_rows") %}
    {% set clauses %}
        {% for by in ("partition", "order") %}
            {% set columns = config.get(by ~ "_by") or (key or [] if by == "order" else none) %}
            {% if columns is not none %}
                {{ by }} by tuple({{ columns if columns is string else columns | join(", ") }})
            {% endif %}
        {% endfor %}
        {# A lookup reads a granule and a block of each column, and a delete has a cost for each granule. #}
        settings allow_nullable_key = 1, index_granularity = 1024, min_compress_block_size = 16384,
        default_compression_codec = 'ZSTD(1)', auto_statistics_types = '', add_minmax_index_for_temporal_columns = 1,
        {{ machinery.small_parts() }}
        {# Merges wait for the end of the run, or they would slow the next models. #}
        {{ ", min_parts_to_merge_at_once = 99" if is_held }}
    {% endset %}
    {% do machinery.create_table(draft, machinery.apply_scopes(slices[0]), clauses) %}
    {% for slice in slices[1:] %}
        {% do machinery.write("insert into " ~ draft ~ " " ~ machinery.apply_scopes(slice)) %}
    {% endfor %}
    {% if exists and machinery.option("stream") %} {% do machinery.keep_expired_rows(draft) %} {% endif %}

    {% set query %}
        select uuid, (select count() from {{ draft }}) as rows
        from system.tables where database = '{{ machinery.own("meta") }}' and name = '{{ draft.split("`")[3] }}'
    {% endset %}
    {% set built = machinery.fetch(query)[0] %}
    {% if "Nullable" in machinery.columns_of("(select " ~ (key or 1) ~ " as key from " ~ draft ~ ")").key %}
        {% do machinery.refuse("rebuild_by (" ~ key ~ ") can be NULL, and NULL matches no key. Use ifNull().") %}
    {% endif %}
    {% do machinery.wait_for_replicas(draft) %}
    {% do machinery.move_tables(
        "exchange tables" if exists else "rename table", [draft ~ (" and " if exists else " to ") ~ this]
    ) %}
    {% set log = machinery.aid("changes", model) %}
    {% if exists or log in graph.catalog %} {% do machinery.drop_tables([draft, log]) %} {% endif %}
    {% do graph.catalog.update({model.relation_name: built}) %}

    {% set version = [invocation_id[:8], built.rows, 0] | join(":") %}
    {% set state = dict(built, history=[version], mutation=0, is_held=is_held) %}
    {% do state.update(definition=plan.definition, read=plan.read, stands_alone=plan.stands_alone) %}
    {% do graph.tables.update(
        {
            model.relation_name: {
                "node": model,
                "rows": built.rows,
                "state": state,
                "version": version,
                "is_intact": true,
            }
        }
    ) %}
    {% do graph.records[model.unique_id].update(state=state) %}
    {% do machinery.save_records([model.unique_id]) %}
    {{ return("rebuilt: " ~ plan.reason) }}
{% endmacro %}

{% macro resume_merges() %}
    {% for table in graph.tables.values() if table.state.pop("is_held", false) %}
        {% do machinery.alter_table(table.node.relation_name, "reset setting min_parts_to_merge_at_once") %}
    {% endfor %}
{% endmacro %}
