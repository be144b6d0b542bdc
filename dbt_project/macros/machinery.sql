{# Short names for what models and tests use of the package `machinery`. #}
{% macro scoped(relation, by, without=[]) %}{{ machinery.scoped(relation, by, without) }}{% endmacro %}
{% macro looked_up(relation, on, through, as_of=false) %}{{ machinery.looked_up(relation, on, through, as_of) }}{% endmacro %}
{% macro rows_with(relation, by, keys) %}{{ machinery.rows_with(relation, by, keys) }}{% endmacro %}
{% macro row_counts(relation, columns={}) %}{{ machinery.row_counts(relation, columns) }}{% endmacro %}
{% macro shard(key) %}{{ machinery.shard(key) }}{% endmacro %}
{% macro bucket(key) %}{{ machinery.bucket(key) }}{% endmacro %}
{% macro sql_literal(value) %}{{ machinery.sql_literal(value) }}{% endmacro %}
{% macro is_accepted(row_key, check_name) %}{{ machinery.is_accepted(row_key, check_name) }}{% endmacro %}
{% macro is_unpublished(relation, stream) %}{{ machinery.is_unpublished(relation, stream) }}{% endmacro %}
{% macro starts_a_file(landed_at) %}{{ machinery.starts_a_file(landed_at) }}{% endmacro %}
