{{ config(meta={'rebuild_by': 'sent_key', 'is_separable': true}) }}

with

{{ goal_patterns() }},

{% set columns = [
    'id_key', 'order_id', 'event_ts', 'event_type', 'event_name', 'path_as_sent', 'properties', 'is_excluded',
] %}

calls as (
    select
        {{ columns | join(', ') }},
        toNullable(event_id) as event_id,
        user_id,
        signed_in_as,
        may_be_anonymous,
        is_backend,
        is_bot,
        false as is_order
    from {{ scoped(ref('event_enriched'), 'id_key') }}
    where order_id != ''
    union all
    select
        {{ columns | join(', ') }},
        null as event_id,
        null as user_id,
        null as signed_in_as,
        false as may_be_anonymous,
        true as is_backend,
        false as is_bot,
        event_type is null and path_as_sent is null as is_order
    from {{ scoped(ref('erased_event'), 'id_key') }}
),

events as (
    select
        *,
        {{ normal_path('path_as_sent') }} as page_url_path,
        {{ matched_patterns() }} as matched_patterns,
        multiIf(
            is_excluded, 'excluded',
            is_bot, 'uncounted',
            {{ is_cancellation('event_type') }}, 'cancellation',
            {{ is_refund('event_type', 'properties') }}, 'refund',
            is_order or hasAny(matched_patterns, conversion_patterns), 'order',
            'uncounted'
        ) as role,
        coalesce(
            {{ revenue_of('properties') }},
            {%- for name in ('total', 'amount', 'value') %}
                if(role = 'refund', {{ decimal_or_null(property('properties', name)) }}, null)
                {{- ',' if not loop.last }}
            {%- endfor %}
        ) as amount,
        {{ products_in(property('assumeNotNull(properties)', 'products')) }} as listed,
        -- An event for one product may name it among its own properties.
        if(notEmpty(listed), [], {{ products_in("'[' || assumeNotNull(properties) || ']'") }}) as single
    from calls
),

sent as (
    select
        assumeNotNull(id_key) as sent_key,
        order_id,
        assumeNotNull({{ id_without_address(property('properties', 'account')) }}) as account,
        event_id,
        user_id,
        if(may_be_anonymous, null, signed_in_as) as person_id,
        toBool(signed_in_as is null) as is_anonymous,
        is_backend,
        event_ts,
        event_name::Nullable(String) as event_name,
        role,
        amount,
        {{ currency_code(property('properties', 'currency')) }} as currency,
        {%- for name in ('tax', 'shipping') %}
            {{ decimal_or_null(property('properties', name)) }} as {{ name }},
        {%- endfor %}
        assumeNotNull({{ property('properties', 'refund_id') }}) as refund_id,
        arrayConcat(listed, single) as products,
        toBool(notEmpty(listed)) as is_listed
    from events
    where role not in ('excluded', 'uncounted') or amount != 0
),

booked as (
    {%- for key in ('id_key', 'alternate_key') %}
        select
            assumeNotNull({{ key }}) as sent_key,
            id_key,
            account,
            order_id,
            ordered_at,
            not {{ is_cancelled('status') }} and not {{ is_no_sale('status') }} as is_sale
        from {{ scoped(ref('order_row'), key) }}
        where {{ key }} is not null and is_newest and amount is not null
        {{ 'union all' if loop.first }}
    {%- endfor %}
),

each_once as (
    select * from booked
    order by order_id, ordered_at, is_sale
    limit 1 by sent_key, id_key, account
),

known as (
    select
        sent_key,
        arraySort(groupArray((id_key, account, order_id, ordered_at, is_sale))) as orders
    from each_once
    group by sent_key
),

-- Of several orders with its id, an event meets its account's. Else the one that was placed at its time.
met as (
    select
        sent.*,
        groupUniqArrayIf(sent.account, sent.account != '') over (partition by sent.sent_key) as accounts,
        arrayFilter(own -> '' in (own.2, sent.account) or own.2 = sent.account, known.orders) as fitting,
        arrayMap(
            own -> (
                own.2 = sent.account and sent.account != '',
                role = 'order' and abs(dateDiff('hour', own.4, event_ts)) <= 24,
                role = 'order' and abs(dateDiff('minute', own.4, event_ts)) <= 10,
                -- Of the attempts at one payment, the one that went through.
                own.5 and own.1 != sent.sent_key
            ),
            fitting
        ) as ranks,
        fitting[indexOf(ranks, arrayMax(ranks))] as best,
        countEqual(ranks, arrayMax(ranks)) as choices
    from sent
    left any join known on sent.sent_key = known.sent_key
)

select
    sent_key,
    if(choices = 0, sent_key, best.1) as id_key,
    multiIf(choices > 0, best.2, account = '' and length(accounts) = 1, accounts[1], account) as account,
    if(choices = 0, order_id, best.3) as order_id,
    toBool(choices > 1 or choices = 0 and met.account = '' and length(accounts) > 1) as is_ambiguous,
    event_id,
    user_id,
    person_id,
    is_anonymous,
    is_backend,
    event_ts,
    event_name,
    toLowCardinality(role) as role,
    amount,
    currency,
    tax,
    shipping,
    refund_id,
    products,
    is_listed
from met
