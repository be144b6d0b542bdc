{{ config(
    order_by=['date', 'order_id'],
    meta={'rebuild_by': 'id_key', 'is_separable': true},
) }}

{% set items = 'Array(Tuple(product_id String, quantity Decimal(18, 4), revenue Decimal(18, 4)))' %}

with

events as (
    select
        *,
        role = 'order' as places,
        -- The amount comes before the id, which an erasure takes away.
        (event_ts, -ifNull(amount, 0), event_id) as place,
        arrayMap(
            item -> (item.1, item.2, toDecimal64(toDecimal128(item.2, 4) * item.3, 4)), products
        ) as priced,
        priced[1] as first_item,
        if(is_listed, priced, arrayMap(item -> (item.1, item.2, ifNull(amount, 0)), priced)) as items,
        places and amount is not null and length(products) = 1
        and row_number() over of_product = 1 as is_of_a_product,
        argMinIf((amount, user_id, person_id, is_backend), place, places and amount is not null) over by_order
            as earliest,
        places and amount != earliest.1 and if(
            person_id is not null and earliest.3 is not null,
            person_id != earliest.3,
            user_id != earliest.2 and not (is_backend or earliest.4)
        ) as is_a_strangers
    from {{ scoped(ref('order_event'), 'id_key') }}
    where role not in ('excluded', 'uncounted')
    window
        by_order as (partition by id_key, account),
        of_product as (
            partition by id_key, account, role, products.1
            order by amount is null, event_ts, -amount, event_id
        )
),

-- The first event places the order. What it lacks, as a confirmation page may, a later one gives.
tracked as (
    select
        id_key,
        account,
        minOrNullIf(event_ts, places) as tracked_at,
        argMinIf((event_id, user_id, person_id, is_anonymous, order_id), place, places) as first_event,
        countIf(is_of_a_product) > 1 and not max(places and length(products) > 1) as is_in_parts,
        -- Events for one product each add up, unless each has the whole order's amount.
        is_in_parts and (
            uniqExactIf(amount, is_of_a_product) > 1 or minIf(amount = first_item.3, is_of_a_product)
        ) is true as adds_up,
        argMinIf((amount, currency), (amount is null, length(products) < 2, place), places) as price,
        if(adds_up, toDecimal64(sumIf(amount, is_of_a_product), 4), price.1) as amount,
        {%- for name in ('tax', 'shipping') %}
            argMinIf({{ name }}, place, places) as {{ name }},
        {%- endfor %}
        if(
            is_in_parts,
            arraySort(groupArrayIf(if(is_listed, priced, items)[1], is_of_a_product)),
            argMinIf(items, (empty(items), length(items) < 2, place), places)
        ) as items,
        max(role = 'cancellation') as is_cancelled,
        multiIf(
            max(is_ambiguous),
            'has an event that fits several orders. '
            || 'Load the events with --account, or send an account with them.',
            max(is_a_strangers),
            'is tracked for different buyers and amounts. If they are two shops'', load each one''s '
            || 'events with --account. Else send an order_id that is the order''s own.',
            ''
        ) as doubt,
        is_in_parts and not adds_up and minIf(first_item.3 = 0, is_of_a_product) as may_add_up
    from events
    group by id_key, account
),

own_rows as (
    select
        *,
        (edition.1, edition.3) as version,
        updated_at is not null or file_at is not null as is_versioned,
        {{ is_cancelled('status') }} as cancels,
        {{ is_no_sale('status') }} as is_unpaid,
        fate = 'counted' as counts,
        (edition, landed_at, origin_position) as place
    from {{ scoped(ref('order_row'), 'id_key') }}
    where not is_refund
),

books as (
    select
        id_key,
        account,
        argMax(order_id, (amount is not null, place)) as order_id,
        argMax(ordered_at, (amount is not null, place)) as ordered_at,
        argMaxIf(person_id, place, is_newest) as person_id,
        maxIf(is_erased, is_newest) as is_erased,
        argMaxIf(status, place, status != '') as status,
        -- Only a row with a version undoes a cancellation, or a payment.
        max(cancels)
        and maxIf(version, cancels) >= maxIf(version, is_versioned and own_rows.status != '' and not cancels)
        or max(is_unpaid) and maxIf(version, is_unpaid and is_versioned) >= maxIf(version, not is_unpaid)
        or not max(counts) as is_cancelled,
        toDecimal64(sumIf(amount, counts), 4) as amount,
        argMaxIf(currency, place, counts) as currency,
        toDecimal64(sumIf(tax, counts), 4) as tax,
        toDecimal64(sumDistinctIf(shipping, counts), 4) as shipping,
        arraySort(
            groupArrayIf((product_id, quantity, ifNull(item_amount, 0)), is_newest and product_id != '')
        ) as items,
        argMax(mapping, place)::String as mapping,
        greatest(
            max(doubt),
            if(
                (uniqExact(own_rows.person_id) > 1)
                + (uniqExact(total) > 1 or uniqExactIf(own_rows.amount, not adds_up) > 1)
                + (uniqExact({{ reporting_date('own_rows.ordered_at') }}) > 1)
                + (uniqExact(alternate_key) > 1) > 1
                and not (uniqExact(own_rows.ordered_at) = 1 and uniqExact(alternate_key) = 1),
                'has rows that differ in two of customer, day, amount and alternate_id, so they are not '
                || 'one order''s. Load each shop''s file with --account.',
                ''
            )
        ) as doubt
    from own_rows
    group by id_key, account
),

orders as (
    select
        assumeNotNull(coalesce(books.id_key, tracked.id_key)) as id_key,
        assumeNotNull(coalesce(books.account, tracked.account)) as account,
        assumeNotNull(coalesce(books.order_id, tracked.first_event.5)) as order_id,
        tracked.first_event.1 as event_id,
        tracked.first_event.2 as user_id,
        coalesce(books.person_id, tracked.first_event.3) as person_id,
        books.person_id as booked_as,
        ifNull(tracked.first_event.4, true) as is_anonymous,
        assumeNotNull(coalesce(books.ordered_at, tracked.tracked_at)) as ordered_at,
        tracked.tracked_at,
        books.id_key is not null as is_booked,
        ifNull(books.is_cancelled, false) or ifNull(tracked.is_cancelled, false) as is_cancelled,
        ifNull(books.is_erased, false) as is_erased,
        ifNull(books.status, '') as status,
        ifNull(books.mapping, '') as mapping,
        coalesce(books.amount, tracked.amount) as amount,
        -- A file with no currency takes that of an event with the same amount.
        coalesce(
            if(
                books.currency = '' and books.amount = tracked.amount, null, books.currency
            ), tracked.price.2, ''
        )::String as currency,
        {%- for name in ('tax', 'shipping') %}
            coalesce(books.{{ name }}, if(is_booked and amount != tracked.amount, null, tracked.{{ name }}))
                as {{ name }},
        {%- endfor %}
        tracked.amount as tracked_amount,
        ifNull(tracked.price.2, '') as tracked_currency,
        books.items as booked_items,
        tracked.items as tracked_items,
        multiIf(
            books.doubt != '', books.doubt,
            tracked.doubt != '', tracked.doubt,
            tracked.may_add_up and not is_booked,
            'is sent once for each product, always with the same revenue and no price. '
            || 'Send the prices, or accept this, and that revenue counts once.',
            books.person_id != tracked.first_event.3 and books.amount != tracked.amount
            and abs(dateDiff('hour', books.ordered_at, tracked.tracked_at)) > 48,
            'has another customer, day and amount in the tracker than in the books. '
            || 'If they are two shops'', load each with --account.',
            ''
        ) as doubt,
        {{ reporting_date('assumeNotNull(coalesce(books.ordered_at, tracked.tracked_at))') }} as date
    from tracked
    full join books on tracked.id_key = books.id_key and tracked.account = books.account
    where books.id_key is not null or tracked.tracked_at is not null
),

rates as (
    {{ rates_by_date() }}
),

rated as (
    select
        orders.*,
        {{ rate_for('orders.currency', 'orders.date') }} as rate
    from orders
    asof left join rates on orders.currency = rates.currency and orders.date >= rates.date
),

rated_as_tracked as (
    select
        rated.*,
        {{ rate_for('rated.tracked_currency', 'rated.date') }} as tracked_rate,
        notEmpty(booked_items) and (empty(tracked_items) or arrayExists(item -> item.3 != 0, booked_items))
            as has_booked_items
    from rated
    asof left join rates on rated.tracked_currency = rates.currency and rated.date >= rates.date
)

select
    id_key,
    account,
    order_id,
    event_id,
    user_id,
    person_id,
    booked_as,
    toBool(is_anonymous) as is_anonymous,
    ordered_at,
    date,
    tracked_at,
    toBool(is_booked) as is_booked,
    toBool(is_cancelled) as is_cancelled,
    toBool(is_erased) as is_erased,
    status,
    mapping,
    amount,
    currency,
    rate,
    {{ converted('if(is_cancelled, null, amount)', 'rate') }} as revenue,
    {%- for name in ('tax', 'shipping') %}
        if({{ name }} is null, null, {{ converted(name, 'rate') }}) as {{ name }},
    {%- endfor %}
    tracked_amount,
    tracked_currency,
    {{ converted('tracked_amount', 'tracked_rate') }} as tracked_revenue,
    arrayMap(
        item -> (item.1, item.2, {{ converted('item.3', 'if(has_booked_items, rate, tracked_rate)') }}),
        if(has_booked_items, booked_items, tracked_items)
    )::{{ items }} as products,
    arrayFilter(
        item -> item.2 != 0 and item.3 != 0,
        arrayConcat(booked_items, if(tracked_currency in ('', currency), tracked_items, []))
    )::{{ items }} as priced_items,
    multiIf(
        is_cancelled, null,
        rate is null and amount != 0, currency,
        tracked_rate is null and not has_booked_items and notEmpty(tracked_items), tracked_currency,
        null
    ) as missing_rate,
    ifNull(doubt, '') as doubt
from rated_as_tracked
