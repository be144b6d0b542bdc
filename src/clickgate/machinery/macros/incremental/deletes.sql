{#
    A delete writes only a mask, but for each part that it touches it works its condition out on every row.
    A row's position costs half as much to test as its place and key, since no column is read. A merge would
    move the rows, so what is left afterwards goes by `condition`. So does all on a small or replicated table.

    A second subquery in a delete could make ClickHouse wait for itself.
#}
{% macro delete_rows(draft, condition, table_rows) %}
    {% set by_position = table_rows > var('slice_rows') and not machinery.on_cluster() and target.name != 'cloud' %}
    {% do machinery.delete_by_position(draft, condition) if by_position %}
    {% if not by_position or machinery.fetch_rows('select 1 from ' ~ draft ~ ' where ' ~ condition ~ ' limit 1') %}
        {% do machinery.run_statement('delete from ' ~ draft ~ ' where ' ~ condition) %}
    {% endif %}
{% endmacro %}

{% macro delete_by_position(draft, condition) %}
    {% set found = machinery.scratch_table(model.name ~ '_positions') %}
    {% do machinery.store_query(found, 'select _part::String as part, _part_offset as part_row from ' ~ draft ~ ' where ' ~ condition) %}
    {% set parts = machinery.fetch_rows('select distinct part from ' ~ found) | map('first') | list %}
    {% set names = '[' ~ machinery.sql_literals(parts) ~ ']' %}
    {% set position = 'transform({}, ' ~ names ~ ', ' ~ range(2 ** 40, 2 ** 40 * (parts | length + 1), 2 ** 40) | list ~ ', 0) + {}' %}
    {% do machinery.run_statement(
        'delete from ' ~ draft ~ ' where indexHint(_part in ' ~ names ~ ') and ' ~ position.format('_part', '_part_offset')
        ~ ' in (select ' ~ position.format('part', 'part_row') ~ ' from ' ~ found ~ ')'
    ) if parts %}
{% endmacro %}
