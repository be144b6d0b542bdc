-- Spend on a source and campaign that no session has. Usually the ad's link has other tags, or none.
{{ config(severity='error' if 'unmatched_spend' in var('gates') else 'warn', tags=['money']) }}

select
    campaign_key as row_key,
    concat('No session has ', any(source), ' / ', any(campaign), ', on which ', sum(spend), ' was spent.')
        as message
from {{ ref('ad_spend') }}
where not has_sessions and spend != 0
group by campaign_key
