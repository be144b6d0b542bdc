{{ config(**line_table('table', 'row_key')) }}

{% set texts = [
    'order_id', 'customer_id', 'status', 'source', 'campaign', 'country', 'region',
    'account', 'alternate_id', 'cancelled_at', 'refund_of', 'product_id', 'campaign_id', 'rate_currency',
] %}
{% set times = ['ordered_at', 'updated_at', 'refunded_at', 'date'] %}
{% set amounts = ['amount', 'captured_amount', 'refunded_amount', 'spend'] %}
{# No total depends on these, so one that is unreadable is NULL. #}
{% set details = ['tax', 'shipping', 'quantity', 'price'] %}
{% set integers = ['clicks', 'impressions', 'row_hash', 'breakdown', 'layout'] %}
{% set others = ['currency', 'rate', 'traits', 'start_ip', 'end_ip'] %}
{% set of_erasure = ['refund_id', 'products', 'is_refund', 'is_erased', 'erased_event'] %}
{% set is_rounded = "match({}, '\\\\b\\\\d[.,]\\\\d+E\\\\+\\\\d')" %}

with

lines as (
    {{ json_lines(
        source('stg', 'table_raw'),
        texts=texts + times + amounts + details + integers + others + of_erasure,
        labels=['kind', 'label'],
    ) }}
),

typed as (
    select
        *,
        fields.kind as kind,
        {%- for name in times %}
            {{ instant_or_day('fields.' ~ name) }} as {{ name }},
        {%- endfor %}
        {%- for name in amounts + details %}
            {{ decimal_or_null(number_in('fields.' ~ name)) }} as {{ name }},
        {%- endfor %}
        if(captured_amount > 0 and captured_amount < amount, toDecimal64(amount - captured_amount, 4), null)
            as released,
        nullIf(greatest({{ decimal_or_null(number_in('fields.rate'), 10) }}, 0), 0) as rate,
        -- WooCommerce's refund is a row with an id of its own, and its order's as the parent.
        fields.refund_of not in ('', '0') and ifNull(amount <= 0, false) as is_child,
        replaceRegexpOne(if(is_child, fields.refund_of, fields.order_id), '^(#?\\d+)[.]0$', '\\1')
            as stated_id,
        {{ id_without_address('stated_id') }} as order_id,
        {{ address_range('fields.start_ip') }} as start_ip,
        {{ address_range('fields.end_ip') }} as end_ip,
        coalesce(toDateOrNull(extract(fields.date, '^\\d{4}-\\d\\d-\\d\\d')), {{ reporting_date('date') }})
            as day,
        {{ source_name(without_addresses('fields.source')) }} as source,
        {{ instant_or_day('toString(toDate(broker_at))') }} as file_at,
        {{ currency_code(
            "if(fields.currency != '', fields.currency, extract(
                fields.amount || fields.spend, '" ~ currency_sign() ~ "'
            ))"
        ) }} as currency,
        -- A mapping leaves out an empty field, unless the kind requires it.
        extract(json, '"(\\w+)":""') as missing,
        multiIf(
            {{ is_too_long('raw') }}, 'line_too_long',
            not isValidUTF8(raw), 'invalid_utf8',
            kind = '', 'invalid_json',
            missing != '', missing || '_missing',
            {%- for name in times %}
                fields.{{ name }} != '' and ifNull(toYear({{ name }}), 0) < 1999, '{{ name }}_unreadable',
            {%- endfor %}
            {%- for name in amounts + ['rate'] %}
                fields.{{ name }} != '' and {{ name }} is null, '{{ name }}_unreadable',
            {%- endfor %}
            -- Before its API of 2025, Stripe counts what was never captured as refunded.
            refunded_amount > released, 'refund_may_include_what_was_not_captured',
            not match(currency, '^([A-Z]{3})?$'), 'currency_unreadable',
            ordered_at > landed_at + interval 1 day, 'ordered_at_in_future',
            -- As in 1.23457E+12.
            {{ is_rounded.format("fields.order_id || ' ' || fields.customer_id") }},
            'id_rounded_by_a_spreadsheet',
            kind = 'geoip' and empty(start_ip), 'start_ip_unreadable',
            fields.end_ip != '' and end_ip[-1] < start_ip[1], 'end_ip_unreadable',
            null
        ) as fault
    from lines
),

summed as (
    select
        *,
        coalesce(if(released is null, amount, captured_amount), spend) as figure,
        fault is null and not match(fields.label, '{{ known_totals_label() }}') as is_added,
        -- The row itself may be among those that are added up. Each of them was rounded.
        ifNull(figure * (1 + is_added), 0) as sum_if_total,
        {%- for part in ('file', 'day') %}
            ifNull(
                abs(toFloat64(sum_if_total - sumIf(figure, is_added) over by_{{ part }}))
                < 0.1 + 0.005 * sqrt(count() over by_{{ part }})
                and (position(fields.label, ':') = 0 or countIf(is_added) over by_{{ part }} > 2),
                false
            ) as is_sum_of_{{ part }},
        {%- endfor %}
        maxIf(coalesce(day, {{ reporting_date('ordered_at') }}), fault is null) over by_file as last_day,
        fault is null and fields.product_id != '' and amount >= 0 as is_item,
        -- Items that were each stamped when they were synced are still one version.
        uniqExactIf(fields.product_id, is_item) over by_order = count() over by_order
        and max(updated_at) over by_order - min(updated_at) over by_order < 3600 as is_one_version,
        max(fault is null and ifNull(amount >= 0, false) and not is_child) over by_order as has_head,
        max(updated_at) over by_order as last_updated_at
    from typed
    window
        by_file as (partition by landed_at),
        by_day as (partition by landed_at, day),
        by_order as (partition by landed_at, fields.account, order_id)
),

versioned as (
    select
        * except (updated_at),
        if(
            ifNull(is_one_version, false) or fields.amount = '' and order_id != '',
            last_updated_at,
            updated_at
        ) as updated_at
    from summed
),

compared as (
    select
        *,
        uniqExactIf(amount, is_item) over by_version > 1
        and uniqExactIf(fields.product_id, is_item) over by_version > 1 as has_unlike_items
    from versioned
    window by_version as (partition by landed_at, fields.account, order_id, fields.customer_id, updated_at)
),

judged as (
    select
        *,
        max(has_unlike_items) over (partition by landed_at) as has_item_amounts,
        -- A campaign may be called Total, and a row of totals may have no label.
        ifNull(if(
            fields.label != '' and (fields.label != fields.campaign or fields.campaign_id = ''),
            not is_added or fields.label = fields.customer_id
            or (figure is not null and (is_sum_of_file or is_sum_of_day)),
            missing != '' and order_id = '' and figure is not null and is_sum_of_file
        ), false) as is_total,
        -- An export with a row for each item may have the order's own columns in the first one only.
        kind = 'orders' and order_id != '' and fields.amount = '' and has_head and not has_item_amounts
            as is_further_item,
        multiIf(
            is_total, 'totals_row',
            is_further_item, null,
            -- A draft may have no amount or time yet.
            missing != '' and {{ is_no_sale('fields.status') }}, 'no_sale',
            fault
        ) as error_reason
    from compared
)

select
    kind,
    concat(kind, '/', if(fields.account = '', '', fields.account || '/'), ifNull(multiIf(
        kind = 'orders' and (is_child or amount < 0), concat(order_id, '/', ordered_at, '/', amount),
        kind = 'orders', order_id,
        kind = 'ad_spend', concat(day, '/', {{ campaign_key('source', 'fields.campaign') }}),
        fields.erased_event != '', 'event/' || order_id,
        kind = 'exchange_rates', concat(day, '/', currency, fields.rate_currency),
        concat(landed_at, '/', origin_position)
    ), ''))::String as row_key,
    assumeNotNull(coalesce(updated_at, file_at, landed_at)) as version_at,
    file_at,
    updated_at,
    order_id,
    fields.customer_id as customer_id,
    ordered_at,
    toLowCardinality(if(match(fields.cancelled_at, '[1-9]'), 'cancelled', fields.status)) as status,
    figure as amount,
    toLowCardinality(currency) as currency,
    abs(if(refunded_amount = released, 0, refunded_amount)) as refunded_amount,
    refunded_at,
    JSONExtract(fields.traits, 'Map(String, String)') as traits,
    day as date,
    toLowCardinality(source) as source,
    toLowCardinality(fields.campaign) as campaign,
    rate,
    start_ip[1] as start_ip,
    if(empty(end_ip), start_ip[-1], end_ip[-1]) as end_ip,
    toLowCardinality(fields.country) as country,
    toLowCardinality(fields.region) as region,
    toBool(fields.is_erased = 'true') as is_erased,
    toBool(fields.is_refund = 'true' or is_child) as is_refund,
    if(is_child, fields.order_id, fields.refund_id) as refund_id,
    fields.products as products,
    fields.erased_event as erased_event,
    toLowCardinality(
        if({{ is_rounded.format('fields.account') }}, '', {{ id_without_address('fields.account') }})
    ) as account,
    toLowCardinality(upperUTF8(fields.rate_currency)) as rate_currency,
    toDecimal128OrNull({{ plain_number(number_in('fields.rate')) }}, 18) as exact_rate,
    {%- for name in ('alternate_id', 'campaign_id') %}
        if({{ is_rounded.format('fields.' ~ name) }}, '', replaceRegexpOne(fields.{{ name }}, '[.]0$', ''))
            as {{ name }},
    {%- endfor %}
    fields.product_id as product_id,
    {{ details | join(', ') }},
    {%- for name in integers %}
        toUInt64OrNull(fields.{{ name }}) as {{ name }},
    {%- endfor %}
    toBool(has_item_amounts) as has_item_amounts,
    last_day as file_ends_on,
    toLowCardinality(splitByChar('@', mapping::String)[1]) as mapping,
    {{ line_columns() }}
from judged
