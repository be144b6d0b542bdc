{% macro refuse(reason) %} {{ exceptions.raise_compiler_error(reason) }}{% endmacro %}

{% macro literals(values) %}
    {% set escaped = values | map("replace", "\\", "\\\\") | map("replace", "'", "\\'") %}
    {{ return("'" ~ escaped | join("', '") ~ "'" if values else "") }}
{% endmacro %}

{# As dicts. JSON is cheaper than an agate table, and keeps the types. #}
{% macro fetch(query) %}
    {% set as_json %}
        select '[' || arrayStringConcat(groupArray(formatRowNoNewline('JSONEachRow', *)), ',') || ']'
        from ({{ query }}) settings output_format_json_quote_64bit_integers = 0
    {% endset %}
    {{ return(fromjson(adapter.execute(as_json, fetch=true)[1][0][0])) }}
{% endmacro %}

{# Every write goes through here, so that a run which has lost the lock makes none. #}
{% macro write(query) %} {% do machinery.keep_run_alive() %} {% do adapter.execute(query or caller()) %} {% endmacro %}

{% macro has_table(relation) %} {{ return(run_query("exists table " ~ relation)[0][0]) }}{% endmacro %}

{# Their types, by name. #}
{% macro columns_of(relation) %}
    {% set rows = run_query("describe " ~ relation).rows %}
    {{ return(dict(zip(rows | map("first"), rows | map(attribute=1)))) }}
{% endmacro %}

{# Replicated tables copy their data and alterations. Only making and dropping them needs this. #}
{% macro on_cluster() -%} {{ " on cluster " ~ adapter.get_clickhouse_cluster_name() if target.cluster }} {%- endmacro %}

{# Before a statement that each replica carries out on its own copy of the table, which may lag. #}
{% macro wait_for_replicas(table) %}
    {% if target.cluster %}
        {% do machinery.write("system sync replica" ~ machinery.on_cluster() ~ " " ~ table) %}
    {% endif %}
{% endmacro %}

{# On a cluster, each replica would insert the rows of one `create … as`. #}
{% macro create_table(table, query, clauses="order by tuple()", engine="MergeTree", is_empty=false) %}
    {% call machinery.write() %}
        create or replace table {{ table }}{{ machinery.on_cluster() }}
        engine = {{ "Replicated" if target.cluster }}{{ engine }} {{ clauses }}
        {{ "empty" if is_empty or target.cluster }} as {{ query }}
    {% endcall %}
    {% if target.cluster and not is_empty %} {% do machinery.write("insert into " ~ table ~ " " ~ query) %} {% endif %}
{% endmacro %}

{% macro alter_table(table, change) %}
    {% do machinery.write("alter table " ~ table ~ machinery.on_cluster() ~ " " ~ change) %}
{% endmacro %}

{% macro drop_tables(tables) %}
    {% set listed = tables | join(", ") %}
    {% if listed %} {% do machinery.write("drop table if exists " ~ listed ~ machinery.on_cluster()) %} {% endif %}
{% endmacro %}

{# By hard links. Cloud and replicas do not take CLONE AS. #}
{% macro link_table(original, copy, parts_to_merge) %}
    {% call machinery.write() %}
        create table {{ copy }}{{ machinery.on_cluster() }} as {{ original }}
        settings min_parts_to_merge_at_once = {{ parts_to_merge }}
    {% endcall %}
    {% do machinery.write("alter table " ~ copy ~ " attach partition all from " ~ original) %}
    {% do machinery.wait_for_replicas(copy) %}
{% endmacro %}

{# Cloud takes one pair a statement. A lone server gets all in one, which no kill of dbt can part. #}
{% macro move_tables(verb, pairs) %}
    {% for some in pairs | batch(1 if target.name == "cloud" or target.cluster else pairs | length) %}
        {% do machinery.write(verb ~ " " ~ some | join(", ") ~ machinery.on_cluster()) %}
    {% endfor %}
{% endmacro %}
