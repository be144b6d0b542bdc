{# Short names for what models and tests use of the package `machinery`. #}
{% macro scoped(relation, by, without=[]) %}{{ machinery.scoped(relation, by, without) }}{% endmacro %}
{% macro looked_up(relation, on, through, as_of=false) -%}
    {{ machinery.looked_up(relation, on, through, as_of) }}
{%- endmacro %}
{% macro row_counts(relation, columns={}) %}{{ machinery.row_counts(relation, columns) }}{% endmacro %}
{% macro shard(key) %}{{ machinery.shard(key) }}{% endmacro %}
{% macro bucket(key) %}{{ machinery.bucket(key) }}{% endmacro %}
{% macro shared_table(name) %}{{ machinery.shared(name) }}{% endmacro %}
{% macro sql_literal(value) %}{{ machinery.literals([value]) }}{% endmacro %}
{% macro is_accepted(row_key, check_name) %}{{ machinery.is_accepted(row_key, check_name) }}{% endmacro %}

{# The rows of `relation` whose `by` is among `keys`, a query of the one column `key`. #}
{% macro rows_with(relation, by, keys) -%}
    (select * from {{ relation }} where {{ machinery.has_keys(relation, by, keys) }})
{%- endmacro %}

{# dbt lets only the project itself choose how tests are run. #}
{% materialization test, adapter='clickhouse' %}{{ return(machinery.run_check()) }}{% endmaterialization %}
