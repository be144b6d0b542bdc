{{ config(
    order_by=['toDate(started_at)', bucket('user_id'), 'user_id'],
    meta={
        'rebuild_by': 'user_id', 'is_separable': true,
        'indexed_by': ['user_id', 'person_id'],
    },
) }}

with

-- The sender is 0 for the device's own event, 1 for your server's, and 2 for an identify call.
calls as (
    select
        assumeNotNull(user_id) as user_id,
        event_ts,
        toUInt8(is_backend) as sender,
        event_id,
        signed_in_as,
        may_be_anonymous
    from {{ scoped(ref('event_enriched'), 'ifNull(user_id, event_id)') }}
    where user_id is not null and not is_bot and not is_excluded
    union all
    select
        user_id,
        signed_in_at as event_ts,
        2 as sender,
        click_id as event_id,
        person_id as signed_in_as,
        false as may_be_anonymous
    from {{ scoped(ref('sign_in'), 'user_id') }}
),

-- Only the device's own events start a session, or keep it open.
marked as (
    select
        * except (signed_in_as),
        sender = 0 as is_own,
        -- An id under which the device has also been anonymous is no customer's.
        if(may_be_anonymous and max(calls.signed_in_as is null) over ever, null, calls.signed_in_as)
            as signed_in_as,
        {{ starts_session('event_ts', 'maxIf(event_ts, is_own) over before') }} as is_after_gap
    from calls
    window
        in_order as (partition by user_id order by event_ts, sender, event_id),
        before as (in_order rows between unbounded preceding and 1 preceding),
        ever as (in_order rows between unbounded preceding and unbounded following)
),

placed as (
    select
        *,
        if(is_own or not is_after_gap, anyLastIf(event_id, is_own and is_after_gap) over so_far, null)
            as session_id,
        if(signed_in_as is null, [], [(event_ts, assumeNotNull(signed_in_as))]) as sign_ins
    from marked
    window so_far as (partition by user_id order by event_ts, sender, event_id rows unbounded preceding)
),

visits as (
    select
        user_id,
        sender,
        if(is_own, assumeNotNull(session_id), event_id) as visit_id,
        min(event_ts) as started_at,
        max(event_ts) as ended_at,
        any(session_id) as session_id,
        any(signed_in_as) as signed_in_as,
        minArrayOrDefault(sign_ins) as first_sign_in,
        maxArrayOrDefault(sign_ins) as last_sign_in
    from placed
    group by user_id, sender, visit_id, if(is_own, null, event_ts)
),

-- A renewal that a server sends does not show who is at the device, and counts only for want of better.
claimed as (
    select
        *,
        signed_in_as is not null as is_signed,
        sender != 1 or session_id is not null as is_at_device,
        coalesce(
            {%- for kind in ('is_at_device', 'true') %}
                argMinIf(toNullable(first_sign_in.2), first_sign_in, is_signed and {{ kind }}) over onward,
                argMaxIf(toNullable(last_sign_in.2), last_sign_in, is_signed and {{ kind }}) over ever,
            {%- endfor %}
            user_id
        ) as device_person
    from visits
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
    ended_at
from claimed
qualify sender != 2
