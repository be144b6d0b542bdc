-- Each attribution model shares out each day's revenue, orders and refunds, no more and no less.
{{ config(tags=['money'], meta={'row_key': false}) }}

with

figures as (
    select
        date,
        model,
        'books' as mart,
        toFloat64(orders) as orders,
        toFloat64(revenue) as revenue,
        toFloat64(refunds) as refunds
    from {{ ref('revenue_daily') }}
    array join mapKeys({{ attribution_weights(1, 1, 1) }}) as model
    union all
    select
        date,
        model,
        'campaigns' as mart,
        orders,
        toFloat64(revenue) as revenue,
        0 as refunds
    from {{ ref('campaign_performance') }}
    union all
    select
        date,
        model,
        'attribution' as mart,
        0 as orders,
        revenue,
        0 as refunds
    from {{ ref('attribution') }}
    union all
    select
        date,
        model,
        'refunds' as mart,
        0 as orders,
        0 as revenue,
        toFloat64(refunded) as refunds
    from {{ ref('refund_credits') }}
)

select
    date,
    model,
    sumIf(revenue, mart = 'books') as in_revenue_daily,
    sumIf(revenue, mart = 'campaigns') as in_campaign_performance,
    sumIf(revenue, mart = 'attribution') as in_attribution,
    sumIf(orders, mart = 'books') - sumIf(orders, mart = 'campaigns') as orders_left_out,
    sumIf(refunds, mart = 'books') - sumIf(refunds, mart = 'refunds') as refunds_left_out
from figures
group by date, model
having
    greatest(
        abs(in_campaign_performance - in_revenue_daily),
        abs(in_attribution - in_revenue_daily),
        abs(orders_left_out),
        abs(refunds_left_out)
    ) > 0.005
