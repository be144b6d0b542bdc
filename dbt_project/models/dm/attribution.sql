{{ config(meta={'rebuild_by': 'date'}) }}

with

credits as (
    select * from {{ scoped(ref('credits'), 'date') }}
)

select
    date,
    model,
    channel,
    campaign,
    {{ sum_of_shares("if(order_id = '', share, 0)") }} as conversions,
    toFloat64(sum(revenue)) as revenue
from credits
group by date, model, channel, campaign
