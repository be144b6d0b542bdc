{% macro is_dev() %}{{ return(target.name.startswith('dev')) }}{% endmacro %}
{% macro production_database(layer) %}{{ return(env_var('CLICKGATE_DB_PREFIX', '') ~ layer) }}{% endmacro %}
{% macro layer_database(layer) %}{{ return(machinery.production_database(layer) ~ ('_' ~ target.name if machinery.is_dev() else '')) }}{% endmacro %}

{# Where dbt builds the marts. Nobody reads a developer's, so they need no draft. #}
{% macro draft_database() %}{{ return(machinery.layer_database('dm' if machinery.is_dev() or var('as_published', false) else 'dm_draft')) }}{% endmacro %}

{# A model's schema is its database, with no target name in front. #}
{% macro clickhouse__generate_schema_name(custom_schema_name, node) %}
    {% set layer = (custom_schema_name or ('meta' if machinery.is_dev() else '')) | trim %}
    {{ return(machinery.draft_database() if layer == 'dm' else machinery.layer_database(layer) if layer else target.schema) }}
{% endmacro %}

{% macro table_in(database, name) %}{{ return(api.Relation.create(schema=database, identifier=name, type='table')) }}{% endmacro %}
{% macro columns_of(relation) %}{{ return(run_query('describe table ' ~ relation).columns[0].values()) }}{% endmacro %}
{% macro has_table(relation) %}{{ return(run_query('exists table ' ~ relation)[0][0]) }}{% endmacro %}

{% macro sql_literal(value) %}'{{ value | string | replace('\\', '\\\\') | replace("'", "\\'") }}'{% endmacro %}
{% macro sql_literals(values) %}{% for value in values %}{{ machinery.sql_literal(value) }}{{ ', ' if not loop.last }}{% endfor %}{% endmacro %}

{# One row per result row. The values come as JSON, which is cheaper than an agate table's. #}
{% macro fetch_rows(query) %}
    {{ return(fromjson(run_query(
        'select toJSONString(groupArray(tuple(*))) from (' ~ query ~ '\n) '
        ~ 'settings output_format_json_quote_64bit_integers = 0, output_format_json_named_tuples_as_objects = 0'
    )[0][0])) }}
{% endmacro %}

{# Every write goes through here, so that a run which has lost the lock makes none. #}
{% macro run_statement(query) %}
    {% do machinery.keep_run_alive() %}
    {% call statement() %}{{ query }}{% endcall %}
{% endmacro %}

{% macro insert_rows(layer, table_and_columns, rows) %}
    {% set values %}{% for row in rows %}({{ machinery.sql_literals(row) }}){{ ', ' if not loop.last }}{% endfor %}{% endset %}
    {% do machinery.run_statement('insert into ' ~ machinery.layer_database(layer) ~ '.' ~ table_and_columns ~ ' values ' ~ values) if rows %}
{% endmacro %}

{% macro drop_tables(database, names) %}
    {% set tables %}{% for name in names %}{{ machinery.table_in(database, name) }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
    {% do machinery.run_statement('drop table if exists ' ~ tables ~ machinery.on_cluster()) if tables %}
{% endmacro %}

{# By name, each with its engine and its CREATE statement. #}
{% macro tables_in(database) %}
    {{ return(dict(machinery.fetch_rows(
        "select name, (engine, if(engine = 'View', create_table_query, '')) from system.tables where database = " ~ machinery.sql_literal(database)
    ))) }}
{% endmacro %}

{# On Cloud any node may answer, and each knows only its own queries and mutations. #}
{% macro system_table(name) -%}
    {{ "clusterAllReplicas('default', system." ~ name ~ ')' if target.name == 'cloud' else 'system.' ~ name }}
{%- endmacro %}

{# Before a statement that each replica carries out on its own copy of the table, which may lag. #}
{% macro wait_for_replicas(relation) %}
    {% do machinery.run_statement('system sync replica' ~ machinery.on_cluster() ~ ' ' ~ relation) if machinery.on_cluster() %}
{% endmacro %}

{# Replicated tables copy their data and alterations. Only making and dropping them needs this. #}
{% macro on_cluster() %}{{ ' on cluster ' ~ adapter.get_clickhouse_cluster_name() if adapter.get_clickhouse_cluster_name() }}{% endmacro %}
{% macro merge_tree() %}{{ 'Replicated' if machinery.on_cluster() }}MergeTree{% endmacro %}

{# In one statement, every replica would insert the rows. #}
{% macro store_query(relation, query, partition_by='') %}
    {% do machinery.run_statement(
        'create or replace table ' ~ relation ~ machinery.on_cluster() ~ ' engine = ' ~ machinery.merge_tree() ~ ' ' ~ partition_by ~ ' order by tuple()'
        ~ (' empty' if machinery.on_cluster() else '') ~ ' as ' ~ query
    ) %}
    {% do machinery.run_statement('insert into ' ~ relation ~ ' ' ~ query) if machinery.on_cluster() %}
{% endmacro %}

{# By hard links. Cloud and replicas do not take CLONE AS. #}
{% macro link_table(original, copy, setting) %}
    {% do machinery.run_statement('create table ' ~ copy ~ machinery.on_cluster() ~ ' as ' ~ original ~ ' settings ' ~ setting) %}
    {% do machinery.run_statement('alter table ' ~ copy ~ ' attach partition all from ' ~ original) %}
{% endmacro %}

{# Cloud takes one pair a statement. A lone server gets all in one, which no kill of dbt can part. #}
{% macro move_tables(verb, pairs) %}
    {% for some in pairs | batch(1 if target.name == 'cloud' or machinery.on_cluster() else pairs | length) %}
        {% do machinery.run_statement(verb ~ ' ' ~ some | join(', ') ~ machinery.on_cluster()) %}
    {% endfor %}
{% endmacro %}
