{#
    The profile sets prefer_column_name_to_alias, under which older ClickHouse finds a name in the
    adapter's query ambiguous. The plain list does not tie materialized views to their targets.
#}
{% macro list_relations_without_caching(schema_relation) %}
    {% if not adapter.is_before_version('26.11') %}
        {{ return(dbt.list_relations_without_caching(schema_relation)) }}
    {% endif %}
    {% set listed = sql_literal(schema_relation.schema) %}
    {% set query %}
        select
            name,
            database,
            transform(
                engine, ['MaterializedView', 'View', 'Dictionary'],
                ['materialized_view', 'view', 'dictionary'], 'table'
            ) as kind,
            (select engine from system.databases where name = {{ listed }}) as database_engine,
            '[]' as feeding_views,
            0 as is_refreshable,
            0 as is_appended_to,
            0 as is_sharded
        from system.tables
        where database = {{ listed }}
    {% endset %}
    {{ return(run_query(query)) }}
{% endmacro %}
