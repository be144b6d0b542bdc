-- Figures that several marts hold, where they differ.
{{ config(tags=['integrity']) }}

{% set counts = {
    'events': {'is_counted': is_counted_event()},
    'sessions': {'events': 'events'},
} %}
{% set figures = {
    'events': [
        ('events', 'sumIf(row_count, is_counted)'),
        ('sessions', 'sum(events * row_count)'),
        ('daily_kpi', 'sum(events)'),
        ('daily_traffic', 'sum(events)'),
    ],
    'sessions': [
        ('sessions', 'sum(row_count)'),
        ('daily_kpi', 'sum(sessions)'),
        ('daily_traffic', 'sum(sessions)'),
        ('utm_effectiveness', 'sum(sessions)'),
        ('top_pages_daily', 'sum(entries)'),
        ('top_pages_daily', 'sum(exits)'),
        ('user_totals', 'sum(sessions)'),
        ('people', 'sum(sessions)'),
    ],
    'pageviews': [('daily_kpi', 'sum(pageviews)'), ('top_pages_daily', 'sum(views)')],
    'conversions': [
        ('daily_kpi', 'sum(conversions)'),
        ('utm_effectiveness', 'sum(conversions)'),
        ('user_totals', 'sum(conversions)'),
        ('attribution', 'sum(conversions) / greatest(uniqExact(model), 1)'),
    ],
    'revenue': [('daily_kpi', 'sum(revenue)'), ('utm_effectiveness', 'sum(revenue)')],
    'spend': [('ad_spend', 'sum(spend)'), ('campaign_performance', "sumIf(spend, model = 'linear')")],
    'users': [
        ('user_totals', 'count()'),
        ('daily_kpi', 'sum(new_users)'),
        ('retention', 'sumIf(users, week_number = 0)'),
    ],
} %}

with

totals as (
    {% for figure, places in figures.items() %}
        {% for mart, total in places %}
            {{ 'union all' if figure != 'events' or not loop.first }}
            select
                '{{ figure }}' as figure,
                '{{ mart }}' as mart,
                round(toFloat64({{ total }}), 3) as total
            from {{ row_counts(ref(mart), counts[mart]) if mart in counts else ref(mart) }}
        {% endfor %}
    {% endfor %}
)

select
    figure,
    groupArray((mart, total)) as by_mart
from totals
group by figure
having uniqExact(total) > 1
