{{ config(meta={'rebuild_by': 'id_key', 'is_separable': true}) }}

with

orders as (
    select * from {{ scoped(ref('order_record'), 'id_key') }}
),

own_rows as (
    select
        *,
        max(is_refund and fate = 'counted') over by_order as has_refund_rows,
        -- The status `refunded` with no amount is all of it.
        if(
            lower(status) = 'refunded' and ifNull(refunded_so_far, 0) = 0
            and not (is_refund or has_refund_rows),
            total,
            refunded_so_far
        ) as so_far,
        so_far is not null or has_refund_rows as speaks,
        if(file_at > min(file_at) over by_order, file_at, null) as noticed_at
    from {{ scoped(ref('order_row'), 'id_key') }}
    window by_order as (partition by id_key, account)
),

editions as (
    select
        *,
        if(
            updated_at is null and file_at is null,
            null,
            max(so_far) over (partition by id_key, account, edition)
        ) as versioned_so_far
    from own_rows
),

-- A later version may correct a refund downwards. A row with no version never does.
corrected as (
    select
        *,
        least(so_far, min(versioned_so_far) over (partition by id_key, account order by edition desc))
            as level
    from editions
    where so_far is not null
),

levels as (
    select
        id_key,
        account,
        assumeNotNull(level) as level,
        argMin(
            (order_id, currency, origin::String, landed_at, ordered_at), (edition, landed_at, origin_position)
        ) as earliest,
        argMax(refunded_at, (edition, landed_at, origin_position)) as stated_at,
        min(updated_at) as changed_at,
        min(noticed_at) as noticed_at,
        max(ifNull(refunded_so_far, 0) > 0) as is_stated
    from corrected
    where level > 0
    group by id_key, account, level
),

-- Each rise of the total is a refund.
rises as (
    select
        id_key,
        account,
        earliest,
        coalesce(if(stated_at = lagInFrame(stated_at) over in_order, null, stated_at), changed_at)
            as refunded_at,
        coalesce(noticed_at, stated_at) as guessed_at,
        level,
        toDecimal64(level - lagInFrame(level) over in_order, 4) as stated,
        is_stated,
        false as is_row
    from levels
    window in_order as (partition by id_key, account order by level rows unbounded preceding)
    union all
    select
        id_key,
        account,
        (order_id, currency, origin::String, landed_at, ordered_at) as earliest,
        coalesce(refunded_at, ordered_at) as refunded_at,
        null as guessed_at,
        null as level,
        -assumeNotNull(amount) as stated,
        true as is_stated,
        true as is_row
    from own_rows
    where is_refund and fate = 'counted'
),

-- A file may have each refund both as a row and in its order's total.
booked as (
    select * from rises
    window by_order as (partition by id_key, account)
    qualify is_row = (sumIf(stated, is_row) over by_order >= sumIf(stated, not is_row) over by_order)
),

books as (
    select
        id_key,
        account,
        -- An export with no date was made between its last order and its loading.
        maxOrNullIf(coalesce(updated_at, file_at, file_ends_on::Nullable(DateTime64(6, 'UTC'))), speaks)
            as speak_until,
        maxOrNullIf(edition.1, speaks) + interval 1 day as may_speak_until,
        greatest(ifNull(max(so_far), 0), -ifNull(sumIf(amount, is_refund and fate = 'counted'), 0))
            as refunded
    from own_rows
    group by id_key, account
),

events as (
    select
        own.*,
        arrayMap(
            (item, sold) -> multiIf(
                item.3 != 0, toDecimal128(item.3, 4) * item.2,
                sold.2 != 0, toDecimal128(sold.3, 4) * item.2 / if(sold.2 = 0, toDecimal64(1, 4), sold.2),
                null
            ),
            own.products,
            arrayMap(item -> arrayFirst(sold -> sold.1 = item.1, orders.priced_items), own.products)
        ) as prices,
        own.amount is null and arrayExists(one -> one is null, prices) as is_unpriced,
        if(empty(prices), null, toDecimal64(arraySum(one -> ifNull(one, 0), prices), 4)) as price,
        abs(coalesce(own.amount, price)) as stated,
        if(refund_id = '' and stated is not null, {{ reporting_date('event_ts') }}, null) as day,
        -- What it takes from its order is in the order's currency.
        if(own.amount is null and not arrayExists(item -> item.3 != 0, own.products), '', own.currency)
            as stated_in
    from {{ scoped(ref('order_event'), 'id_key') }} as own
    left any join orders on own.id_key = orders.id_key and own.account = orders.account
    where role = 'refund'
),

-- The same amount on the same day is one refund that was sent again, unless it has another refund_id or is
-- the price of other products.
named as (
    select
        *,
        if(amount is null or stated = price, arraySort(products.1), []) as own_products,
        if(
            empty(own_products),
            max(own_products) over (partition by id_key, account, stated, refund_id, day),
            own_products
        ) as given_back
    from events
),

tracked as (
    select
        id_key,
        account,
        min(order_id) as order_id,
        min(event_ts) as refunded_at,
        stated,
        max(stated_in) as currency,
        max(is_unpriced) as is_unpriced,
        max(amount is not null) as is_stated,
        sum(stated) over (partition by id_key, account order by min(event_ts)) as so_far
    from named
    group by id_key, account, stated, refund_id, given_back, day
),

told as (
    select
        id_key,
        account,
        arraySort(groupArray((refunded_at, stated, so_far))) as sent
    from tracked
    group by id_key, account
),

-- A rise with no day of its own is the events that add up to it.
dated as (
    select
        booked.* except (id_key, account),
        booked.id_key as id_key,
        booked.account as account,
        arrayFilter(own -> own.3 > level - stated and own.3 <= level, sent) as within,
        if(
            refunded_at is null and ifNull(arraySum(own -> ifNull(own.2, 0), within) = stated, false),
            arrayMap(own -> (own.1, ifNull(own.2, 0)), within),
            [(
                assumeNotNull(coalesce(
                    refunded_at,
                    guessed_at,
                    arrayFirstOrNull(own -> own.2 = stated, sent).1, -- noqa: LT01
                    arrayLastOrNull(own -> true, sent).1, -- noqa: LT01
                    earliest.5
                )),
                stated
            )]
        ) as parts
    from booked
    left any join told on booked.id_key = told.id_key and booked.account = told.account
),

refunds as (
    select
        id_key,
        account,
        earliest.1 as order_id,
        part.1 as refunded_at,
        toNullable(part.2) as stated,
        earliest.2 as currency,
        false as is_unpriced,
        is_stated,
        earliest.3 as origin,
        toNullable(earliest.4) as landed_at
    from dated
    array join parts as part
    union all
    -- The books speak for the time up to their version. An event soon after may be a refund that they have.
    select
        tracked.id_key as id_key,
        tracked.account as account,
        order_id,
        refunded_at,
        stated,
        currency,
        is_unpriced,
        is_stated,
        '' as origin,
        null as landed_at
    from tracked
    left any join books on tracked.id_key = books.id_key and tracked.account = books.account
    where not ifNull(
        refunded_at <= speak_until
        or refunded_at <= may_speak_until and ifNull(tracked.so_far <= books.refunded, books.refunded > 0),
        false
    )
),

of_orders as (
    select
        refunds.* except (order_id, currency),
        coalesce(orders.order_id, refunds.order_id) as order_id,
        {{ reporting_date('refunded_at') }} as date,
        coalesce(nullIf(refunds.currency, ''), orders.currency, '') as currency,
        orders.order_id is not null as has_order,
        ifNull(orders.is_cancelled, false) as is_cancelled,
        orders.amount as order_amount,
        orders.currency as order_currency,
        orders.revenue as order_revenue
    from refunds
    left any join orders on refunds.id_key = orders.id_key and refunds.account = orders.account
),

rates as (
    {{ rates_by_date() }}
),

-- Where an order's currencies differ, its refunds are held against it once both are converted.
sized as (
    select
        of_orders.*,
        {{ rate_for('of_orders.currency', 'of_orders.date') }} as rate,
        ifNull(max(of_orders.currency != order_currency) over (partition by id_key, account), false)
            as is_mixed,
        if(is_mixed and order_amount is not null, order_revenue, order_amount) as most,
        -- One without an amount gives back what is left of the order.
        ifNull(if(stated is null, most, if(is_mixed, {{ converted('stated', 'rate') }}, stated)), 0) as size
    from of_orders
    asof left join rates on of_orders.currency = rates.currency and of_orders.date >= rates.date
),

capped as (
    select
        *,
        sum(size) over (
            partition by id_key, account
            order by refunded_at, stated, currency, origin rows unbounded preceding
        ) as so_far,
        toDecimal64(if(is_cancelled, 0, least(so_far, most) - least(so_far - size, most)), 4) as kept
    from sized
)

select
    id_key,
    account,
    order_id,
    refunded_at,
    date,
    coalesce(stated, kept) as amount,
    if(stated is null and is_mixed, {{ reporting_currency() }}, currency) as currency,
    assumeNotNull(if(is_mixed, kept, {{ converted('kept', 'rate') }})) as refunded,
    assumeNotNull(if(stated is null or is_cancelled, 0, size - kept)) as excess,
    if(is_mixed, {{ reporting_currency() }}, capped.currency) as excess_currency,
    toBool(is_stated) as is_stated,
    toBool(has_order) as has_order,
    toBool(is_cancelled) as is_cancelled,
    if(rate is null and not is_cancelled, capped.currency, null) as missing_rate,
    toBool(is_unpriced and not is_cancelled) as is_unpriced,
    origin,
    landed_at
from capped
