{# For sqlfluff only: the macros that need dbt's runtime, as SQL of the same shape. #}
{% macro scoped(relation, by, without=[]) %}{{ relation }}{% endmacro %}
{% macro looked_up(relation, on, through, as_of=false) %}{{ relation }}{% endmacro %}
{% macro rows_with(relation, by, keys) %}(select * from {{ relation }} where {{ by }} in ({{ keys }})){% endmacro %}
{% macro row_counts(relation, columns={}) %}{{ relation }}{% endmacro %}
{% macro bucket(key) %}{{ key }}{% endmacro %}
{% macro shard(key) %}{{ key }}{% endmacro %}
{% macro require_lists(relation) %}{% endmacro %}
{% macro get_where_subquery(relation) %}{{ relation }}{% endmacro %}
{% macro shared_table(name) %}{{ name }}{% endmacro %}
{% macro sql_literal(value) %}'{{ value }}'{% endmacro %}
{% macro is_accepted(row_key, check_name) %}({{ row_key }} = ''){% endmacro %}
{% macro restated_figures(figures) %}select * from {{ figures }}{% endmacro %}
{% macro is_unpublished(relation, stream) %}true{% endmacro %}
{% macro starts_a_file(landed_at) %}true{% endmacro %}
