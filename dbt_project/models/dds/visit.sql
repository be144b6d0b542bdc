{{ config(
    order_by=['toDate(started_at)', bucket('user_id'), 'user_id'],
    meta={
        'rebuild_by': 'user_id', 'is_separable': true,
        'indexed_by': ['user_id', 'person_id'],
    },
) }}

with

-- An erased buyer has the nil UUID. They sign nobody in, and still show that a clerk has had others.
orders as (
    select
        assumeNotNull(event_id) as event_id,
        ifNull(own.booked_as, defaultValueOfTypeName('UUID')) as booked_as
    from {{ scoped(ref('order_record'), 'user_id') }} as own
    where event_id is not null and (own.booked_as is not null or is_erased)
),

-- The sender is 0 for the device's own event, 1 for your server's, and 2 for an identify call.
calls as (
    select
        assumeNotNull(user_id) as user_id,
        event_ts,
        toUInt8(is_backend) as sender,
        events.event_id as event_id,
        signed_in_as,
        may_be_anonymous,
        not is_backend and not {{ is_heartbeat('event_type') }} as is_active,
        orders.booked_as
    from {{ scoped(ref('event_enriched'), 'ifNull(user_id, event_id)') }} as events
    left any join orders on events.event_id = orders.event_id
    where user_id is not null and not is_bot and not is_excluded
    union all
    select
        user_id,
        signed_in_at as event_ts,
        2 as sender,
        click_id as event_id,
        person_id as signed_in_as,
        false as may_be_anonymous,
        false as is_active,
        null as booked_as
    from {{ scoped(ref('sign_in'), 'user_id') }}
),

-- Only the device's own events keep a session open.
marked as (
    select
        * except (signed_in_as),
        sender = 0 as is_own,
        -- An id under which the device has also been anonymous is no customer's.
        if(may_be_anonymous and max(calls.signed_in_as is null) over ever, null, calls.signed_in_as)
            as signed_in_as,
        {{ starts_session('event_ts', 'maxIf(event_ts, is_own) over before') }} as is_after_gap,
        maxIf(event_ts, is_active) over before as last_active_at
    from calls
    window
        in_order as (partition by user_id order by event_ts, sender, not is_active, event_id),
        before as (in_order rows between unbounded preceding and 1 preceding),
        ever as (in_order rows between unbounded preceding and unbounded following)
),

-- After a gap, the first of them that is no heartbeat starts one.
opened as (
    select
        *,
        last_active_at >= maxIf(event_ts, is_own and is_after_gap) over so_far as has_begun
    from marked
    window so_far as (
        partition by user_id order by event_ts, sender, not is_active, event_id rows unbounded preceding
    )
),

placed as (
    select
        *,
        if(
            is_active or has_begun and not is_after_gap,
            anyLastIf(event_id, is_active and not has_begun) over so_far,
            null
        ) as session_id,
        if(is_own and session_id is null, 2, sender) as role,
        if(signed_in_as is null, [], [(event_ts, assumeNotNull(signed_in_as))]) as sign_ins
    from opened
    window so_far as (
        partition by user_id order by event_ts, sender, not is_active, event_id rows unbounded preceding
    )
),

visits as (
    select
        user_id,
        role as sender,
        if(role = 0, assumeNotNull(session_id), event_id) as visit_id,
        min(event_ts) as started_at,
        max(event_ts) as ended_at,
        any(session_id) as session_id,
        any(signed_in_as) as signed_in_as,
        minArrayOrDefault(sign_ins) as first_sign_in,
        maxArrayOrDefault(sign_ins) as last_sign_in,
        groupArrayIf((event_ts, assumeNotNull(booked_as), placed.signed_in_as), booked_as is not null)
            as orders
    from placed
    group by user_id, role, visit_id, if(role = 0, null, event_ts)
),

-- An order in the books signs its customer in. Where the session has a customer, the two are a pair.
named as (
    select
        * except (first_sign_in, last_sign_in),
        if(
            session_id is null,
            signed_in_as,
            argMinIf(toNullable(visits.first_sign_in.2), visits.first_sign_in, signed_in_as is not null)
                over (partition by user_id, session_id)
        ) as customer,
        arrayMap(own -> (own.1, own.2), arrayFilter(own -> customer is null and notEmpty(own.2), orders))
            as by_orders,
        if(empty(by_orders), visits.first_sign_in, arrayMin(by_orders)) as first_sign_in,
        if(empty(by_orders), visits.last_sign_in, arrayMax(by_orders)) as last_sign_in
    from visits
),

-- A renewal that a server sends does not show who is at the device, and counts only for want of better.
claimed as (
    select
        *,
        signed_in_as is not null or notEmpty(by_orders) as is_signed,
        sender != 1 or session_id is not null as is_at_device,
        coalesce(
            {%- for kind in ('is_at_device', 'true') %}
                argMinIf(toNullable(first_sign_in.2), first_sign_in, is_signed and {{ kind }}) over onward,
                argMaxIf(toNullable(last_sign_in.2), last_sign_in, is_signed and {{ kind }}) over ever,
            {%- endfor %}
            user_id
        ) as device_person
    from named
    window
        onward as (partition by user_id order by started_at desc range unbounded preceding),
        ever as (partition by user_id)
)

select
    visit_id,
    user_id,
    assumeNotNull(if(
        session_id is null,
        coalesce(signed_in_as, device_person),
        anyIf(device_person, sender = 0) over (partition by user_id, session_id)
    )) as person_id,
    toBool(sender = 1) as is_backend,
    session_id,
    started_at,
    ended_at,
    arraySort(arrayDistinct(arrayMap(
        own -> (assumeNotNull(coalesce(own.3, customer)), own.2), if(customer is null, [], orders)
    ))) as pairs
from claimed
qualify sender != 2
