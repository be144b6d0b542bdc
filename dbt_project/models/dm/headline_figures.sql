{{ config(meta={'rebuild_by': 'date'}, post_hook='{{ add_to_published_marts() }}') }}

with

of_traffic as (
    {{ traffic_figures(scoped(ref('sessions'), 'date', without=['person_id'])) }}
),

campaigns as (
    select * from {{ scoped(ref('campaign_performance'), 'date') }}
),

entries as (
    select
        date,
        '' as channel,
        map('orders', toDecimal128(orders, 4), 'order_revenue', revenue, 'refunds', refunds) as figures
    from {{ scoped(ref('revenue_daily'), 'date') }}
    union all
    -- Each published day has this figure, so that its first orders show as a change.
    select
        date,
        '' as channel,
        map('orders', toDecimal128(0, 4)) as figures
    from {{ scoped(ref('daily_kpi'), 'date') }}
    union all
    select
        date,
        '' as channel,
        map('spend', spend, 'orders', toDecimal128(0, 4)) as figures
    from campaigns
    where model = 'linear'
    union all
    select
        date,
        channel::String as channel,
        map(
            concat('order_revenue by ', model, ' for ', campaign), revenue,
            concat('spend for ', campaign), if(model = 'linear', spend, 0)
        ) as figures
    from campaigns
)

select * from of_traffic
union all
select
    date,
    toLowCardinality(channel) as channel,
    toLowCardinality(figure) as figure,
    sum(amount) as value
from entries
array join mapKeys(figures) as figure, mapValues(figures) as amount
group by date, channel, figure
having value != 0 or figure = 'orders'
