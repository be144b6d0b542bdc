{#
    dbt's relationships test, returning the child's rows rather than only the missing values, and
    reading only the values that changed on either side since it last passed.
#}
{% test relationships(model, column_name, to, field, row_key=none) %}
    select
        {% if row_key %}assumeNotNull({{ row_key }}) as row_key,{% endif %}
        *
    from {{ model if model is string else scoped(model, column_name) }}
    where
        {{ column_name }} is not null
        and {{ column_name }} not in (select {{ field }} from {{ scoped(to, field) }})
{% endtest %}
