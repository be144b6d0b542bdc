{{ config(order_by='date', meta={'rebuild_by': 'user_id', 'is_separable': true}) }}

{% set most = [var('max_touches_per_conversion', 100) | int, 3] | max %}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'user_id') }}
),

buyers as (
    select user_id from sessions
    where is_converted
),

of_buyers as (
    select * from sessions
    where user_id in (select buyers.user_id from buyers)
),

conversions as (
    select
        user_id,
        session_id,
        session_number as last_number,
        date,
        converted_at,
        revenue,
        started_at - interval {{ var('attribution_window_days') | int }} day as window_starts_at,
        maxIf(session_number, channel != 'Direct' or notEmpty(later_touches)) over so_far as last_non_direct
    from of_buyers
    window so_far as (partition by user_id order by session_number rows unbounded preceding)
    qualify is_converted
),

-- By session number, since pairing each conversion with each session grows with their square.
journeys as (
    select
        conversions.*,
        toInt64(earliest.session_number) as first_number,
        arraySlice(arrayDistinct(arrayConcat(
            [first_number, greatest(conversions.last_non_direct, first_number)],
            range(conversions.last_number, greatest(first_number, conversions.last_number - {{ most }}), -1)
        )), 1, {{ most }}) as numbers
    from conversions
    asof left join of_buyers as earliest
        on conversions.user_id = earliest.user_id and conversions.window_starts_at <= earliest.started_at
),

steps as (
    select
        * except (numbers),
        toUInt32(assumeNotNull(arrayJoin(numbers))) as step,
        toUInt32(assumeNotNull(last_number - first_number + 1 - length(numbers))) as touches_cut
    from journeys
),

touches as (
    select
        steps.user_id as user_id,
        steps.session_id as conversion_session_id,
        steps.date as date,
        steps.revenue as revenue,
        of_buyers.session_id as session_id,
        of_buyers.started_at as started_at,
        of_buyers.channel,
        of_buyers.campaign,
        arrayFilter(touch -> touch.1 <= assumeNotNull(steps.converted_at), of_buyers.later_touches)
            as later_touches,
        steps.touches_cut
    from steps
    inner join of_buyers on steps.user_id = of_buyers.user_id and steps.step = of_buyers.session_number
)

select
    * except (later_touches, touches_cut),
    row_number() over journey as touch_number,
    count() over journey as touches,
    -- A journey that is Direct all the way is credited to its last touch.
    toBool(
        session_id = argMax(session_id, (channel != 'Direct', started_at)) over journey
    ) as is_last_non_direct,
    later_touches,
    touches_cut
from touches
window journey as (
    partition by conversion_session_id
    order by started_at
    rows between unbounded preceding and unbounded following
)
