{{ config(tags=['reads_dds'], order_by='date', meta={'rebuild_by': 'date', 'is_separable': true}) }}

with

spend as (
    select
        date,
        account,
        campaign_id,
        {{ campaign_key('source', 'campaign') }} as campaign_key,
        toDecimal64(sum(spend), 4) as spend,
        sum(clicks) as clicks,
        sum(impressions) as impressions
    from {{ scoped(ref('spend_row'), 'date') }}
    where fate = 'counted'
    group by date, account, campaign_id, campaign_key
),

campaigns as (
    select * from {{ looked_up(ref('campaigns'), 'campaign_key', this) }}
)

select
    date,
    has_sessions,
    channel,
    source,
    campaign,
    spend.spend as spend,
    spend.campaign_key as campaign_key,
    toLowCardinality(account) as account,
    campaign_id,
    clicks,
    impressions
from spend
asof join campaigns
    on spend.campaign_key = campaigns.campaign_key and spend.date >= campaigns.valid_from
