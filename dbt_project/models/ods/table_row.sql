{{ config(
    order_by=['kind', 'row_key'],
    meta={
        'rebuild_by': 'row_key', 'is_separable': true,
        'counted_by': ['line_count', 'is_contradicted'],
    },
) }}

with

lines as (
    select
        * except (
            error_reason, rejected_raw, alternate_id, campaign_id, product_id, tax, shipping, quantity, price,
            clicks, impressions, row_hash, breakdown, layout, has_item_amounts, file_ends_on, mapping
        )
    from {{ scoped(ref('table_line'), 'row_key') }}
    where error_reason is null
),

ranked as (
    select
        *,
        count() over by_key as line_count,
        {{ row_version() }} = max({{ row_version() }}) over by_key as is_newest,
        -- An ad platform's export has a row for each ad group or device of a campaign.
        sum(amount) over by_version as sum_of_rows,
        uniqExact((if(kind = 'ad_spend', null, amount), rate, currency)) over by_version as readings
    from lines
    window
        by_key as (partition by row_key),
        by_version as (partition by row_key, landed_at, version_at)
)

select
    * except (line_count, is_newest, sum_of_rows, readings, amount),
    if(kind = 'ad_spend', toDecimal64(sum_of_rows, 4), amount) as amount,
    toUInt32(line_count) as line_count,
    toBool(readings > 1) as is_contradicted
from ranked
where is_newest
