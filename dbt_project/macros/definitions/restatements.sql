{# The published headline figures that `figures` has otherwise, each with its day's published total. #}
{% macro restated_figures(figures) -%}
    {%- set published = machinery.shared('dm.headline_figures') -%}
    {%- set published = published if execute and machinery.has_table(published) else '(select * from ' ~ figures ~ ' where false)' -%}
    select
        date as day,
        name || if(channel = '', '', ' in ' || channel) as figure,
        sumIf(value, is_old) as old,
        sumIf(value, not is_old) as new,
        max(if(channel = '', old, 0)) over (partition by date, name) as old_total,
        date < max(date) over () as was_complete
    from (
        select date, channel, figure as name, value, true as is_old from {{ published }}
        union all
        select date, channel, figure as name, value, false as is_old from {{ figures }} where date in (select date from {{ published }})
    )
    group by date, channel, name
    qualify old != new
{%- endmacro %}


{# Marts of version 0.1 have no headline figures. Without them, nobody would see what an upgrade moves. #}
{% macro add_to_published_marts() %}
    {% set dm = machinery.shared('dm') %}
    {% if execute and not machinery.is_dev() and machinery.has_table(dm ~ '.sessions') and not machinery.has_table(dm ~ '.' ~ this.name) %}
        {% do machinery.create_table(dm ~ '.' ~ this.name, model.compiled_code | replace('`' ~ this.schema ~ '`', dm)) %}
    {% endif %}
{% endmacro %}
