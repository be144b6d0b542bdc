{{ config(meta={'rebuild_by': 'date'}) }}

with

touches as (
    select * from {{ scoped(ref('conversion_touches'), 'date') }}
),

shares as (
    select
        *,
        map(
            'first_touch', toFloat64(touch_number = 1),
            'last_touch', toFloat64(touch_number = touches),
            'last_non_direct', toFloat64(is_last_non_direct),
            'linear', 1 / touches,
            'position_based', multiIf(
                touches <= 2, 1 / touches,
                touch_number = 1 or touch_number = touches, 0.4,
                0.2 / (touches - 2)
            )
        ) as share_by_model
    from touches
)

-- Summed as integers, so that the result does not depend on the order of the rows.
select
    date,
    toLowCardinality(model) as model,
    channel,
    campaign,
    sum(toInt128(round(share * 1e15))) / 1e15 as conversions,
    sum(toInt128(round(share * toFloat64(revenue) * 1e6))) / 1e6 as revenue
from shares
array join mapKeys(share_by_model) as model, mapValues(share_by_model) as share
where share > 0
group by date, model, channel, campaign
