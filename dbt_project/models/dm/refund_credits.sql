{{ config(tags=['reads_dds'], order_by='date', meta={'rebuild_by': 'order_id', 'is_separable': true}) }}

with

refunds as (
    select
        order_id,
        date,
        sum(refunded) as of_day,
        arrayJoin(mapKeys({{ attribution_weights(1, 1, 1) }})) as model
    from {{ scoped(ref('refund'), 'order_id') }}
    group by order_id, date
),

credits as (
    select
        order_id,
        model::String as model,
        touch_number,
        channel,
        source,
        campaign,
        share
    from {{ scoped(ref('credits'), outcome_key()) }}
    where order_id != ''
),

-- The refund of an order that is not known has no touch.
weighed as (
    select
        refunds.*,
        ifNull(credits.channel, 'Unattributed') as channel,
        ifNull(credits.source, '(none)') as source,
        ifNull(credits.campaign, '(not set)') as campaign,
        ifNull(credits.touch_number, 1) as touch_number,
        toInt64(round(ifNull(credits.share, 1) * 1e12)) as weight,
        sum(weight) over (
            partition by refunds.order_id, refunds.date, refunds.model order by touch_number
        ) as so_far,
        sum(weight) over (partition by refunds.order_id, refunds.date, refunds.model) as total
    from refunds
    left join credits on refunds.order_id = credits.order_id and refunds.model = credits.model
)

select
    date,
    order_id,
    toLowCardinality(model) as model,
    touch_number,
    toLowCardinality(channel) as channel,
    toLowCardinality(source) as source,
    toLowCardinality(campaign) as campaign,
    {{ part_of('of_day', 'weight', 'so_far', 'total') }} as refunded
from weighed
