{# All days are computed together, since a campaign's names and its id may come on different ones. #}
{{ config(meta={'rebuild_by': 'date'}) }}

{% set campaign_day = 'date, source, account, known_by' %}

with

{{ secret_parameters() }},

lines as (
    select
        * except (source, date, campaign, account, currency),
        assumeNotNull(own.date) as date,
        assumeNotNull({{ aliased_source('own.source::String') }}) as source,
        own.campaign::String as name,
        own.account::String as account,
        own.currency::String as currency,
        {{ edition() }} as edition,
        -- Of two exports that land together, the one that reaches further is the newer.
        ifNull(file_ends_on, toDate(0)) as ends_on
    from {{ scoped(ref('table_line'), 'date') }} as own
    where kind = 'ad_spend' and error_reason is null
),

identified as (
    select
        * except (campaign_id),
        if(
            lines.campaign_id = '' and uniqExactIf(
                lines.campaign_id, lines.campaign_id != ''
            ) over by_name = 1,
            max(lines.campaign_id) over by_name,
            lines.campaign_id
        ) as campaign_id
    from lines
    window by_name as (partition by source, account, lowerUTF8(name))
),

-- A row with no account is that of an account which has its campaign's id, or the same row.
placed as (
    select
        * except (account),
        if(campaign_id = '', lowerUTF8(name), campaign_id) as known_by,
        if(
            identified.account = '',
            max(identified.account) over (
                partition by source, if(campaign_id = '', concat(date, lowerUTF8(name), amount), campaign_id)
            ),
            identified.account
        ) as account,
        -- A report is the files with the same columns and date that landed together.
        (edition.2, edition.3, ifNull(layout, 0)) as report,
        (ifNull(breakdown, 0), currency) as part,
        (edition.1, ends_on) as version,
        row_number() over (
            partition by landed_at, ifNull(row_hash, origin_position), date, name, amount
            order by origin_position
        ) = 1 as is_first
    from identified
),

in_files as (
    select
        *,
        sumIf(amount, is_first) over (partition by {{ campaign_day }}, part, landed_at, version)
            as sum_in_file,
        is_first and (version, landed_at) = max((version, landed_at)) over (
            partition by {{ campaign_day }}, report, part
        ) as is_in_report
    from placed
),

in_reports as (
    select
        *,
        sumIf(amount, is_in_report) over (partition by {{ campaign_day }}, report) as sum_in_report,
        uniqExact(sum_in_file) over (partition by {{ campaign_day }}, report, part, version) > 1
            as has_unlike_copy,
        is_in_report and report = argMax(report, (edition, ends_on, landed_at)) over (
            partition by {{ campaign_day }}
        ) as counts
    from in_files
),

judged as (
    select
        *,
        multiIf(
            counts, 'counted',
            sum_in_file = sumIf(amount, counts) over (partition by {{ campaign_day }}, part), 'repeated',
            'replaced'
        ) as fate,
        -- Reports by ad group and by campaign differ by their rounding.
        counts and (
            has_unlike_copy
            or toFloat64(max(sum_in_report) over alike - min(sum_in_report) over alike)
            > 0.01 * abs(toFloat64(sum_in_report))
        ) as is_contradicted,
        (ifNull(
            coalesce(updated_at, file_at), toDateTime64(ends_on, 6, 'UTC')
        ), date, landed_at, origin_position)
            as named_at,
        argMax(name, named_at) over (partition by source, account, known_by) as campaign
    from in_reports
    window alike as (partition by {{ campaign_day }}, edition, ends_on)
),

rates as (
    {{ rates_by_date() }}
)

select
    judged.date as date,
    source,
    account,
    -- As in the sessions, and only now that the campaigns have been told apart.
    {{ redacted('judged.campaign_id') }} as campaign_id,
    {{ redacted('judged.campaign') }} as campaign,
    {{ redacted('name') }} as stated_name,
    toLowCardinality(ifNull(fate, 'replaced')) as fate,
    toBool(ifNull(is_contradicted, false)) as is_contradicted,
    assumeNotNull(amount) as amount,
    judged.currency as currency,
    {{ rate_for('judged.currency', 'judged.date') }} as rate,
    {{ converted('if(counts, amount, null)', rate_for('judged.currency', 'judged.date')) }} as spend,
    clicks,
    impressions,
    ifNull(breakdown, 0) as breakdown,
    ifNull(layout, 0) as layout,
    ends_on,
    toBool(mapping::String != 'ad_spend:default') as is_download,
    origin,
    origin_position,
    landed_at
from judged
asof left join rates on judged.currency = rates.currency and judged.date >= rates.date
