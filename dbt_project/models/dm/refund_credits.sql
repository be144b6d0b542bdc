{{ config(tags=['reads_dds'], order_by='date', meta={'rebuild_by': 'order_id', 'is_separable': true}) }}

with

refunds as (
    select
        account,
        order_id,
        date,
        sum(refunded) as of_day,
        arrayJoin(mapKeys({{ attribution_weights(1, 1, 1) }})) as model
    from {{ scoped(ref('refund'), 'order_id') }}
    where refunded != 0
    group by account, order_id, date
),

credits as (
    select
        account::String as account,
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
        sum(weight) over (by_model order by touch_number) as so_far,
        sum(weight) over by_model as total
    from refunds
    left join credits
        on
            refunds.order_id = credits.order_id
            and refunds.account = credits.account
            and refunds.model = credits.model
    window by_model as (partition by refunds.account, refunds.order_id, refunds.date, refunds.model)
)

select
    date,
    order_id,
    toLowCardinality(model) as model,
    touch_number,
    toLowCardinality(channel) as channel,
    toLowCardinality(source) as source,
    toLowCardinality(campaign) as campaign,
    {{ part_of('of_day', 'weight', 'so_far', 'total') }} as refunded,
    toLowCardinality(account) as account
from weighed
