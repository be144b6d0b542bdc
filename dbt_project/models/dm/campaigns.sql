{# All are computed together, since a name may pass from one campaign to another. #}
{{ config(tags=['reads_dds'], meta={'rebuild_by': 'campaign_key'}) }}

with

sessions as (
    select
        {{ campaign_key('source', 'campaign') }} as campaign_key,
        date,
        channel::String as channel,
        campaign::String as spelling,
        sessions
    from {{ scoped(ref('utm_effectiveness'), campaign_key('source', 'campaign')) }}
),

campaigns as (
    select
        source,
        campaign,
        campaign_id,
        arrayFilter(name -> name != '', groupUniqArrayArray([stated_name, campaign_id])) as names,
        groupUniqArray(date) as days
    from {{ scoped(ref('spend_row'), campaign_key('source', 'campaign')) }}
    group by source, account, campaign_id, campaign
),

-- A former name may be used again. So it holds from two weeks before the campaign's spend to two weeks after.
claims as (
    select
        *,
        name,
        name != campaign_id and lowerUTF8(name) != lowerUTF8(campaign) as is_former,
        arrayConcat(
            arrayMap(day -> (day, campaign, 2 - is_former), days),
            if(is_former, [(toDate(0), name, 0), (arrayMin(days) - 14, campaign, 0)], []),
            if(
                is_former and arrayMax(days) + 15 <= (select max(sessions.date) from sessions),
                [(arrayMax(days) + 15, name, 0)],
                []
            )
        ) as claims
    from campaigns
    array join names as name
),

by_day as (
    select
        {{ campaign_key('source', 'name') }} as campaign_key,
        claim.1 as day,
        any(source) as source,
        argMax(claim.2, (claim.3, claim.2)) as campaign
    from claims
    array join claims as claim
    group by campaign_key, day
),

names as (
    select
        campaign_key,
        if(row_number() over in_order = 1, toDate(0), day) as valid_from,
        source,
        campaign
    from by_day
    window in_order as (partition by campaign_key order by day rows unbounded preceding)
    qualify campaign != lagInFrame(campaign) over in_order
),

traffic as (
    select
        {{ campaign_key('names.source', 'names.campaign') }} as newest_key,
        sessions.channel,
        sessions.spelling,
        sum(sessions.sessions) as sessions
    from sessions
    asof join names on sessions.campaign_key = names.campaign_key and sessions.date >= names.valid_from
    group by all
),

-- Spend goes where most of its campaign's sessions are, so that it meets their revenue.
usual as (
    select
        names.source as source,
        lowerUTF8(names.campaign) as name,
        argMax(traffic.channel, (traffic.sessions, traffic.channel)) as channel,
        coalesce(
            argMaxIf(
                traffic.spelling, (traffic.sessions, traffic.spelling), lowerUTF8(traffic.spelling) = name
            ),
            max(names.campaign)
        ) as campaign,
        groupUniqArray((names.campaign_key, names.valid_from)) as known_by
    from names
    left join traffic on {{ campaign_key('names.source', 'names.campaign') }} = traffic.newest_key
    group by names.source, name
),

channels as (
    {{ channels_of("(select source, materialize('cpc') as medium, campaign from usual)") }}
)

select
    known.1 as campaign_key,
    known.2 as valid_from,
    toLowCardinality(usual.source) as source,
    toLowCardinality(usual.campaign) as campaign,
    toLowCardinality(assumeNotNull(coalesce(usual.channel, channels.channel))) as channel,
    toBool(usual.channel is not null) as has_sessions
from usual
left any join channels on usual.source = channels.source and usual.campaign = channels.campaign
array join known_by as known
