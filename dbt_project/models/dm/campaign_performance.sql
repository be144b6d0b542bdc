{{ config(meta={'rebuild_by': 'date'}) }}

with

figures as (
    select
        date,
        model,
        channel,
        source,
        campaign,
        share,
        revenue,
        toDecimal64(0, 4) as spend
    from {{ scoped(ref('credits'), 'date') }}
    where order_id != ''
    union all
    select
        date,
        model,
        channel,
        source,
        campaign,
        0 as share,
        toDecimal64(0, 4) as revenue,
        spend
    from {{ scoped(ref('ad_spend'), 'date') }}
    array join mapKeys({{ attribution_weights(1, 1, 1) }}) as model
)

select
    date,
    toLowCardinality(model) as model,
    channel,
    source,
    campaign,
    {{ sum_of_shares('share') }} as orders,
    sum(revenue) as revenue,
    sum(spend) as spend
from figures
group by date, model, channel, source, campaign
