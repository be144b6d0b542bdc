{# dbt's unique test, reading only the keys that changed since it last passed. #}
{% test unique(model, column_name) %}
    select
        {{ column_name }} as unique_field,
        count() as n_records
    from {{ model if model is string else scoped(model, column_name) }}
    where {{ column_name }} is not null
    group by {{ column_name }}
    having count() > 1
{% endtest %}
