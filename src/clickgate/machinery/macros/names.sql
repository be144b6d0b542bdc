{% macro is_dev() %} {{ return(target.name.startswith("dev")) }}{% endmacro %}

{# A database or a table, such as `stg.expired_days`, as production has it. #}
{% macro shared(name) %} {{ return(env_var("CLICKGATE_DB_PREFIX", "") ~ name) }}{% endmacro %}

{# The same, as this target has it. #}
{% macro own(name) %}
    {% set layer, dot, table = name.partition(".") %}
    {{ return(machinery.shared(layer) ~ ("_" ~ target.name if machinery.is_dev()) ~ dot ~ table) }}
{% endmacro %}

{# Nobody reads a developer's marts, so they need no draft. The docs site shows the published ones. #}
{% macro draft_database() -%}
    {{ machinery.own("dm" if machinery.is_dev() or var("as_published", false) else "dm_draft") }}
{%- endmacro %}

{% macro clickhouse__generate_schema_name(custom_schema_name, node) %}
    {% set layer = (custom_schema_name or "meta") | trim %}
    {% if not custom_schema_name and not machinery.is_dev() %} {{ return(target.schema) }}{% endif %}
    {{ return(machinery.draft_database() if layer == "dm" else machinery.own(layer)) }}
{% endmacro %}

{# A check of one date must not replace the rows that an acceptance covers. #}
{% macro clickhouse__generate_alias_name(custom_alias_name, node) %}
    {% set is_for_date = node.resource_type == "test" and var("for_date", false) %}
    {{ return(dbt.default__generate_alias_name(custom_alias_name, node) | trim ~ ("_for_date" if is_for_date)) }}
{% endmacro %}

{% macro table_in(database, name) %} {{ return("`{}`.`{}`".format(database, name)) }}{% endmacro %}

{# A model's `changes`, `index`, `counts` or `erased` lines. #}
{% macro aid(kind, node) %}
    {{ return(machinery.table_in(machinery.own("meta"), kind ~ "_" ~ node.name)) }}
{% endmacro %}

{# The end of the run drops these, or of the next run. #}
{% macro scratch(name) %} {{ return(machinery.aid("scratch_" ~ invocation_id[:8], {"name": name})) }}{% endmacro %}

{% macro option(name) %} {{ return(model.config.meta.get(name, model.config.get(name))) }}{% endmacro %}
