{{ config(meta={'rebuild_by': 'date', 'is_separable': true}) }}

with

sessions as (
    select * from {{ scoped(ref('conversion_touches'), 'date') }}
),

later as (
    select
        date,
        conversion_session_id,
        revenue,
        (touch_number, place_in_session) as place,
        touch.2 as source,
        touch.3 as medium,
        touch.4 as campaign
    from sessions
    array join later_touches as touch, arrayEnumerate(later_touches) as place_in_session
),

channels as (
    {{ channels_of('(select distinct source, medium, campaign from later)') }}
),

journeys as (
    select
        date,
        conversion_session_id,
        revenue,
        (touch_number, 0) as place,
        channel,
        campaign
    from sessions
    union all
    select
        date,
        conversion_session_id,
        revenue,
        place,
        channel,
        campaign
    from later
    inner join channels using (source, medium, campaign)
),

touches as (
    select
        *,
        row_number() over journey as touch_number,
        count() over journey as touches,
        place = argMax(place, (channel != 'Direct', place)) over journey as is_last_non_direct
    from journeys
    window journey as (
        partition by conversion_session_id
        order by place
        rows between unbounded preceding and unbounded following
    )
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
    toLowCardinality(channel) as channel,
    toLowCardinality(campaign) as campaign,
    sum(toInt128(round(share * 1e15))) / 1e15 as conversions,
    sum(toInt128(round(share * toFloat64(revenue) * 1e6))) / 1e6 as revenue
from shares
array join mapKeys(share_by_model) as model, mapValues(share_by_model) as share
where share > 0
group by date, model, channel, campaign
