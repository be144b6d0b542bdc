{{ config(
    order_by=['date', bucket(outcome_key())],
    meta={
        'rebuild_by': outcome_key(), 'is_separable': true,
        'indexed_by': [outcome_key()],
    },
) }}

{% set outcome = 'date, account, order_id, conversion_session_id, revenue' %}

with

sessions as (
    select * from {{ scoped(ref('journeys'), outcome_key(), without=['person_id']) }}
),

later as (
    select
        {{ outcome }},
        (touch.1, session_id, place_in_session) as place,
        touch.2 as source,
        touch.3 as medium,
        touch.4 as campaign
    from sessions
    array join later_touches as touch, arrayEnumerate(later_touches) as place_in_session
),

channels as (
    {{ channels_of('(select distinct source, medium, campaign from later)') }}
),

unattributed as (
    select * from {{ scoped(ref('orders'), 'order_id') }}
    where (account, order_id) not in (select (sessions.account, sessions.order_id) from sessions)
),

all_touches as (
    select {{ outcome }}, (started_at, session_id, 0) as place, channel, source, campaign, channel_rule
    from sessions
    union all
    select {{ outcome }}, place, channel, source, campaign, channel_rule
    from later
    inner join channels using (source, medium, campaign)
    union all
    select
        date,
        account,
        order_id,
        null as conversion_session_id,
        revenue,
        (ordered_at, defaultValueOfTypeName('UUID'), 0) as place,
        'Unattributed' as channel,
        '(none)' as source,
        '(not set)' as campaign,
        '' as channel_rule
    from unattributed
),

touches as (
    select
        *,
        row_number() over journey as number,
        count() over journey as touches,
        place = argMax(place, (channel != 'Direct', place)) over journey as is_last_non_direct,
        {{ attribution_weights('number', 'touches', 'is_last_non_direct') }} as weights
    from all_touches
    window journey as (
        partition by account, order_id, conversion_session_id
        order by place
        rows between unbounded preceding and unbounded following
    )
),

weighed as (
    select
        *,
        model,
        weight,
        sum(weight) over (by_model order by number) as so_far,
        sum(weight) over by_model as total,
        {{ campaign_key('source', 'campaign') }} as campaign_key,
        {{ reporting_date('place.1') }} as touched_on,
        if(order_id = '', 0, revenue) as to_share
    from touches
    array join mapKeys(weights) as model, mapValues(weights) as weight
    where weight > 0
    window by_model as (partition by account, order_id, conversion_session_id, model)
),

campaigns as (
    select
        campaign_key,
        valid_from,
        campaign as name
    from {{ looked_up(ref('campaigns'), 'campaign_key', this) }}
)

select
    date,
    order_id,
    conversion_session_id,
    toLowCardinality(model) as model,
    toUInt32(number) as touch_number,
    if(channel_rule = '', null, place.2) as session_id,
    place.1 as touched_at,
    toLowCardinality(channel) as channel,
    toLowCardinality(source) as source,
    toLowCardinality(ifNull(campaigns.name::Nullable(String), campaign::String)) as campaign,
    toLowCardinality(channel_rule) as channel_rule,
    weight / total as share,
    {{ part_of('to_share', 'weight', 'so_far', 'total') }} as revenue,
    toLowCardinality(account) as account,
    toLowCardinality(weighed.campaign_key) as campaign_key
from weighed
asof left join campaigns
    on weighed.campaign_key = campaigns.campaign_key and weighed.touched_on >= campaigns.valid_from
