{% macro traffic_figures(sessions) -%}
    select date, toLowCardinality(channel_or_all) as channel, toLowCardinality(figure) as figure, value
    from (
        select
            date,
            channel_or_all,
            map(
                'users', toDecimal128(uniqExact(user_id), 4),
                'sessions', toDecimal128(count(), 4),
                'pageviews', toDecimal128(sum(pageviews), 4),
                'conversions', toDecimal128(countIf(is_converted), 4),
                'revenue', toDecimal128(sum(revenue), 4)
            ) as figures
        from {{ sessions }}
        array join [channel, ''] as channel_or_all
        group by date, channel_or_all
    )
    array join mapKeys(figures) as figure, mapValues(figures) as value
{%- endmacro %}


{# The published headline figures that `figures` has otherwise, each with its day's published total. #}
{% macro restated_figures(figures) -%}
    {%- set published = machinery.shared('dm.headline_figures') -%}
    {%- set published = published if execute and machinery.has_table(published) else '(select * from ' ~ figures ~ ' where false)' -%}
    {%- set is_of_books = "match(name, '^(order|refunds|spend)')" -%}
    select
        date as day,
        name || if(channel = '', '', ' in ' || channel) as figure,
        sumIf(value, is_old) as old,
        sumIf(value, not is_old) as new,
        max(if(channel = '', old, 0)) over (partition by date, splitByChar(' ', name)[1]) as old_total,
        -- The books may be ahead of the traffic, which they do not complete. A refund alone opens no day.
        date < max(if(old != 0 and name != 'refunds', date, toDate(0))) over (order by {{ is_of_books }}) as was_complete
    from (
        select date, channel, figure as name, value, true as is_old from {{ published }}
        union all
        select date, channel, figure as name, value, false as is_old from {{ figures }} where date in (select date from {{ published }})
    )
    group by date, channel, name
    -- A release that had no figures of the books has none to restate.
    qualify old != new and max(max(is_old)) over (partition by {{ is_of_books }})
{%- endmacro %}


{# Marts of version 0.1 have no headline figures. Without them, nobody would see what an upgrade moves. #}
{% macro add_to_published_marts() %}
    {% set dm = machinery.shared('dm') %}
    {% if execute and not machinery.is_dev() and machinery.has_table(dm ~ '.sessions') and not machinery.has_table(dm ~ '.' ~ this.name) %}
        {% do machinery.create_table(dm ~ '.' ~ this.name, traffic_figures(dm ~ '.sessions')) %}
    {% endif %}
{% endmacro %}
