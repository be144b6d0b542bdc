{# The profile sets prefer_column_name_to_alias, under which older ClickHouse finds a name in the
   adapter's query ambiguous. The plain list does not tie materialized views to their targets. #}
{% macro clickhouse__list_relations_without_caching(schema_relation) %}
    {% if not adapter.is_before_version("26.11") %}
        {{ return(dbt.clickhouse__list_relations_without_caching(schema_relation)) }}
    {% endif %}
    {% set query %}
        select
            name, database,
            multiIf(engine = 'MaterializedView', 'materialized_view',
                engine in ('View', 'Dictionary'), lower(engine), 'table'),
            (select engine from system.databases where name = '{{ schema_relation.schema }}'),
            '[]' as feeding_views, 0 as is_refreshable, 0 as is_appended_to, 0 as is_sharded
        from system.tables where database = '{{ schema_relation.schema }}'
    {% endset %}
    {{ return(run_query(query)) }}
{% endmacro %}

{# dbt listed the tables before it waited for the lock, and the run ahead may have made more. #}
{% macro list_relations_again() %}
    {% for schema in graph.nodes.values() | map(attribute="schema") | unique %}
        {% for row in list_relations_without_caching(api.Relation.create(schema=schema)) %}
            {% do machinery.remember_relation(schema, row[0], row[2]) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}

{% macro remember_relation(schema, name, type) %}
    {% set traits = {"can_exchange": type == "table", "can_on_cluster": machinery.on_cluster() != ""} %}
    {% do adapter.cache_added(api.Relation.create(database="", schema=schema, identifier=name, type=type, **traits)) %}
{% endmacro %}
