{# Short names for what models and tests use of the package `machinery`. #}
{% macro scoped(relation, by) %}{{ machinery.scoped(relation, by) }}{% endmacro %}
{% macro looked_up(relation, on, through) %}{{ machinery.looked_up(relation, on, through) }}{% endmacro %}
{% macro sql_literal(value) %}{{ machinery.sql_literal(value) }}{% endmacro %}
{% macro is_accepted(row_key, check_name) %}{{ machinery.is_accepted(row_key, check_name) }}{% endmacro %}
