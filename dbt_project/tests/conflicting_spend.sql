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

-- Days on which overlapping downloads both count, each for what the other lacks.
overlaps as (
    select
        *,
        (if(campaign_id = '', name, campaign_id), breakdown) as part
    from own_rows
    where is_download and fate = 'counted' and amount != 0
    qualify uniqExact(ends_on) over (partition by date, source, account, layout) > 1
),

parts as (
    select distinct ((if(campaign_id = '', name, campaign_id), breakdown), landed_at) as part_in_file
    from own_rows
    where is_download
),

renamed as (
    select one.item as item
    from overlaps as one
    inner join overlaps as other
        on
            one.date = other.date and one.source = other.source and one.account = other.account
            and one.layout = other.layout and one.campaign_id = other.campaign_id
    where
        one.ends_on < other.ends_on
        and (one.part, other.landed_at) not in (select parts.part_in_file from parts)
        and (other.part, one.landed_at) not in (select parts.part_in_file from parts)
),

reports as (
    select
        date,
        source,
        if(campaign_id = '', name, campaign_id) as known_by,
        account,
        any(item) as item,
        max(fate = 'counted') as counts,
        max(breakdown) != 0 as is_broken_down,
        groupUniqArray(currency) as currencies,
        toFloat64(sum(amount)) as total
    from own_rows
    where is_download and amount != 0 and fate != 'repeated'
    group by date, source, known_by, account, layout, fate = 'counted', if(fate = 'counted', null, landed_at)
),

replacements as (
    select
        newer.item as item,
        multiIf(
            not hasAny(newer.currencies, older.currencies),
            ' comes in two currencies. If they are two accounts'', load each file with --account.',
            newer.is_broken_down and not older.is_broken_down and newer.total < 0.99 * older.total,
            ' has less spend in its parts than in the report by campaign. Unload the one that is wrong.',
            ''
        ) as doubt
    from reports as newer
    inner join reports as older
        on
            newer.date = older.date and newer.source = older.source
            and newer.known_by = older.known_by and newer.account = older.account
    where newer.counts and not older.counts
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
    -- A platform gives no two accounts one campaign's id. Without that id, a number and a name may be one.
    select
        'account/' || min(item) as item,
        concat(
            min(own_rows.item), ' is loaded for the accounts ', min(account), ' and ', max(account),
            '. If they are one, unload a file, or export both with the account''s id.'
        ) as message
    from own_rows
    where is_download and fate = 'counted' and account != ''
    group by date, if(campaign_id = '', name, concat(source, '/', campaign_id))
    having uniqExact(if(campaign_id = '', toString(match(account, '^[0-9-]{6,}$')), account)) > 1
    union all
    select
        'overlap/' || item as item,
        concat(
            renamed.item, ' has spend that a download which reaches further lacks. If a campaign or an ad ',
            'group was renamed, unload the older file, and export their ids. ',
            'For two accounts, give --account.'
        ) as message
    from renamed
    union all
    select
        'replaced/' || item as item,
        replacements.item || doubt as message
    from replacements
    where doubt != ''
    union all
    select
        concat(item, '/', twin) as item,
        concat(
            twins.item, ' has the same figures as ', twin, ' in a later file. If a campaign or an '
            || 'ad group was renamed, unload the older file, and export reports with their ids.'
        ) as message
    from twins
)

select distinct
    item as row_key,
    message
from conflicts
