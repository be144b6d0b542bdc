{# The published headline figures that `figures` has otherwise, each with its day's published total. #}
{% macro restated_figures(figures) -%}
    {%- set published = machinery.production_database('dm') ~ '.headline_figures' -%}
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
