{% set key = campaign_key('source', 'campaign') %}
{{ config(tags=['reads_dds'], order_by='date', meta={'rebuild_by': 'campaign_key', 'is_separable': true}) }}

with

stated as (
    select
        {{ key }} as campaign_key,
        assumeNotNull(date) as date,
        source::String as source,
        -- ClickHouse 26.3 holds no patterns against a constant.
        materialize('cpc') as medium,
        campaign::String as campaign,
        amount,
        currency::String as currency
    from {{ scoped(ref('table_row'), key) }}
    where kind = 'ad_spend'
),

traffic as (
    select
        {{ key }} as campaign_key,
        (channel::String, source::String, campaign::String) as names,
        sum(sessions) as sessions
    from {{ scoped(ref('utm_effectiveness'), key) }}
    group by campaign_key, names
),

-- Spend goes where most of its campaign's sessions are, so that it meets their revenue.
usual as (
    select
        campaign_key,
        argMax(names, (sessions, names)) as names
    from traffic
    group by campaign_key
),

channels as (
    {{ channels_of('(select distinct source, medium, campaign from stated)') }}
),

rates as (
    {{ rates_by_date() }}
),

rated as (
    select
        stated.*,
        {{ rate_for('stated.currency', 'rates.rate') }} as rate
    from stated
    asof left join rates on stated.currency = rates.currency and stated.date >= rates.date
)

select
    rated.date as date,
    toBool(usual.campaign_key is not null) as has_sessions,
    toLowCardinality(assumeNotNull(if(has_sessions, usual.names.1, channels.channel))) as channel,
    toLowCardinality(assumeNotNull(if(has_sessions, usual.names.2, rated.source))) as source,
    toLowCardinality(assumeNotNull(if(has_sessions, usual.names.3, rated.campaign))) as campaign,
    {{ converted('rated.amount', 'rated.rate') }} as spend,
    rated.campaign_key as campaign_key
from rated
left any join usual on rated.campaign_key = usual.campaign_key
left any join channels on rated.source = channels.source and rated.campaign = channels.campaign
