-- Spend that may be one figure in two files, or two figures.
{{ config(tags=['money']) }}

with

own_rows as (
    select
        *,
        {{ campaign_key('source', 'stated_name') }} as name,
        concat(source, ' / ', stated_name, ' on ', date) as item
    from {{ ref('spend_row') }}
),

by_file as (
    select
        date,
        source,
        name,
        campaign_id,
        landed_at,
        any(item) as item,
        any(origin) as origin,
        (sum(amount), sum(ifNull(clicks, 0)), sum(ifNull(impressions, 0))) as figures
    from own_rows
    where fate = 'counted' and amount != 0
    group by date, source, account, name, campaign_id, landed_at
),

twins as (
    select
        one.item as item,
        other.item as twin
    from by_file as one
    inner join by_file as other
        on one.date = other.date and one.source = other.source and one.figures = other.figures
    where
        one.landed_at < other.landed_at
        and if(
            one.campaign_id != '' and other.campaign_id != '',
            one.campaign_id = other.campaign_id,
            (one.name, other.landed_at) not in (select (own_rows.name, own_rows.landed_at) from own_rows)
            and (other.name, one.landed_at) not in (select (own_rows.name, own_rows.landed_at) from own_rows)
        )
),

conflicts as (
    select
        item,
        concat(
            'Files that landed together differ on ', item,
            '. Unload the older, or load each with its --date or --account.'
        ) as message
    from own_rows
    where is_contradicted
    union all
    select
        min(item) as item,
        concat(
            min(own_rows.item), ' is loaded both with an account or a campaign_id and without. '
            || 'Unload the file that lacks it, or load that with --account.'
        ) as message
    from own_rows
    where fate = 'counted'
    group by date, name
    having
        uniqExact(landed_at) > 1
        and (
            min(account) = '' and max(account) != ''
            or uniqExact(account) = 1 and min(campaign_id) = '' and max(campaign_id) != ''
        )
    union all
    select
        concat(item, '/', twin) as item,
        concat(
            twins.item, ' has the same figures as ', twin, ' in a later file. If it is one campaign '
            || 'that was renamed, unload the older file, and export reports with the campaign''s id.'
        ) as message
    from twins
)

select distinct
    item as row_key,
    message
from conflicts
