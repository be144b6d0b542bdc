{{ config(**line_table('table', 'row_key')) }}

{% set texts = ['order_id', 'customer_id', 'status', 'source', 'campaign', 'country', 'region'] %}
{% set times = ['ordered_at', 'updated_at', 'refunded_at', 'date'] %}
{% set amounts = ['amount', 'refunded_amount', 'spend'] %}
{% set others = ['currency', 'rate', 'traits', 'start_ip', 'end_ip'] %}
{% set of_erasure = ['refund_id', 'products', 'is_refund', 'is_erased'] %}

with

lines as (
    {{ json_lines(
        source('stg', 'table_raw'),
        texts=texts + times + amounts + others + of_erasure,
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
        {%- for name in amounts %}
            {{ decimal_or_null(number_in('fields.' ~ name)) }} as {{ name }},
        {%- endfor %}
        nullIf(greatest({{ decimal_or_null(number_in('fields.rate'), 10) }}, 0), 0) as rate,
        {{ address_range('fields.start_ip') }} as start_ip,
        {{ address_range('fields.end_ip') }} as end_ip,
        coalesce(toDateOrNull(extract(fields.date, '^\\d{4}-\\d\\d-\\d\\d')), {{ reporting_date('date') }})
            as day,
        {{ source_name('fields.source') }} as source,
        {{ instant_or_day('toString(toDate(broker_at))') }} as file_at,
        {{ currency_code(
            "if(fields.currency != '', fields.currency, extract(fields.amount || fields.spend, '" ~ currency_sign() ~ "'))"
        ) }} as currency,
        -- A mapping leaves out an empty field, unless the kind requires it.
        extract(json, '"(\\w+)":""') as missing,
        multiIf(
            {{ is_too_long('raw') }}, 'line_too_long',
            not isValidUTF8(raw), 'invalid_utf8',
            kind = '', 'invalid_json',
            missing != '', missing || '_missing',
            {%- for name in times %}
                fields.{{ name }} != '' and ifNull(toYear({{ name }}), 0) < 2000, '{{ name }}_unreadable',
            {%- endfor %}
            {%- for name in amounts + ['rate'] %}
                fields.{{ name }} != '' and {{ name }} is null, '{{ name }}_unreadable',
            {%- endfor %}
            not match(currency, '^([A-Z]{3})?$'), 'currency_unreadable',
            ordered_at > landed_at + interval 1 day, 'ordered_at_in_future',
            -- As in 1.23457E+12.
            match(fields.order_id || ' ' || fields.customer_id, '\\b\\d[.,]\\d+E\\+\\d'),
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
        coalesce(amount, spend) as figure,
        -- The row itself is among those that are added up, unless it has a fault.
        ifNull(figure * if(fault is null, 2, 1), 0) as sum_if_total,
        abs(sum_if_total - sumIf(figure, fault is null) over by_file) < 0.1 as is_sum_of_file,
        abs(sum_if_total - sumIf(figure, fault is null) over by_day) < 0.1 as is_sum_of_day
    from typed
    window
        by_file as (partition by landed_at),
        by_day as (partition by landed_at, day)
),

judged as (
    select
        *,
        -- A campaign may be called Total, and a row of totals may have no label.
        ifNull(if(
            fields.label != '',
            fault is not null or position(fields.label, ':') > 0 or fields.label = fields.customer_id
            or (figure is not null and (is_sum_of_file or is_sum_of_day)),
            missing != '' and fields.order_id = '' and figure is not null and is_sum_of_file
        ), false) as is_total,
        if(is_total, 'totals_row', fault) as error_reason
    from summed
)

select
    kind,
    concat(kind, '/', ifNull(multiIf(
        kind = 'orders', fields.order_id,
        kind = 'ad_spend', concat(day, '/', {{ campaign_key('source', 'fields.campaign') }}),
        kind = 'exchange_rates', concat(day, '/', currency),
        concat(landed_at, '/', origin_position)
    ), ''))::String as row_key,
    assumeNotNull(coalesce(updated_at, file_at, landed_at)) as version_at,
    file_at,
    updated_at,
    fields.order_id as order_id,
    fields.customer_id as customer_id,
    ordered_at,
    toLowCardinality(fields.status) as status,
    figure as amount,
    toLowCardinality(currency) as currency,
    abs(refunded_amount) as refunded_amount,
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
    toBool(fields.is_refund = 'true') as is_refund,
    fields.refund_id as refund_id,
    fields.products as products,
    {{ line_columns() }}
from judged
