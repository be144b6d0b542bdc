{# For sqlfluff only: the macros that need dbt's runtime, as SQL of the same shape. #}
{% macro scoped(relation, by) %}{{ relation }}{% endmacro %}
{% macro looked_up(relation, on, through) %}{{ relation }}{% endmacro %}
{% macro require_lists(relation) %}{% endmacro %}
{% macro get_where_subquery(relation) %}{{ relation }}{% endmacro %}
{% macro sql_literal(value) %}'{{ value }}'{% endmacro %}
{% macro is_accepted(row_key, check_name) %}({{ row_key }} = ''){% endmacro %}
{% macro is_in_grace_period(is_streamed, landed_at) %}({{ is_streamed }}){% endmacro %}
