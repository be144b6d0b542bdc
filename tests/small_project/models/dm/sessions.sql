-- depends_on: {{ ref('release') }}
{{ config(
    order_by=['date', bucket('session_id'), 'session_id'],
    meta={
        'rebuild_by': 'session_id', 'is_separable': true,
        'indexed_by': ['session_id'], 'counted_by': ['date'],
    },
) }}

with

clicks as (
    select
        assumeNotNull(click_id) as session_id,
        toDate(min(event_ts)) as date,
        count() as events
    from {{ scoped(ref('event'), 'click_id') }}
    where click_id is not null
    group by session_id
),

places as (
    select
        click_id as session_id,
        argMax(geo_country, (landed_at, origin_position)) as geo_country
    from {{ scoped(ref('geo_line'), 'click_id') }}
    group by session_id
)

select
    session_id,
    date,
    events,
    geo_country,
    ifNull(geo_country, '') in (select geo_country from {{ ref('goals') }}) as is_converted
from clicks
left join places using (session_id)
