{{ config(
    order_by=['date', bucket('user_id')],
    meta={
        'rebuild_by': 'person_id', 'is_separable': true,
        'indexed_by': ['person_id', 'user_id'],
    },
) }}

with

visits as (
    select * from {{ scoped(ref('visit'), 'person_id') }}
),

sent as (
    select * from visits
    where is_backend
),

-- Sessions on two devices may overlap. Of those that have started, the one that lasts longest is open.
sessions as (
    select
        person_id,
        started_at,
        max((ended_at, visit_id, user_id)) over (partition by person_id order by started_at) as longest
    from visits
    where not is_backend and person_id in (select sent.person_id from sent)
),

joined as (
    select
        sent.*,
        ifNull(not {{ starts_session('sent.started_at', 'sessions.longest.1') }}, false) as is_open,
        sessions.longest
    from sent
    asof left join sessions on sent.person_id = sessions.person_id and sent.started_at >= sessions.started_at
)

select
    visit_id as event_id,
    user_id,
    person_id,
    coalesce(session_id, if(is_open, longest.2, null)) as session_id,
    multiIf(session_id is not null, user_id, is_open, longest.3, null) as session_user_id,
    toDate(started_at) as date
from joined
