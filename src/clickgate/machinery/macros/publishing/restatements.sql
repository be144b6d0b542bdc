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

{% macro cause_of(before, release, action) %}
    {% if not before or action != 'publish' %}{{ return('data' if not before else action) }}{% endif %}
    {% set behind_figures = machinery.lineage(machinery.marts() | selectattr('alias', 'eq', 'headline_figures'), {}) %}
    {% for id in behind_figures if before.definitions.get(id) != release.definitions.get(id) %}
        {{ return('definition' if before.lines == release.lines else 'data and definition') }}
    {% endfor %}
    {{ return('data') }}
{% endmacro %}

{% macro record_restatements(switch, figures) %}
    {% set restatements = machinery.layer_database('dq') ~ '.restatements' %}
    {% do machinery.run_statement(
        'insert into ' ~ restatements ~ ' (publication, release_id, cause, day, figure, old, new) select '
        ~ machinery.sql_literals([switch.number, switch.release_id, switch.release.cause]) ~ ', day, figure, old, new from ('
        ~ machinery.restated_figures(figures) ~ ') where ' ~ switch.number ~ ' not in (select publication from ' ~ restatements ~ ')'
    ) %}
{% endmacro %}
