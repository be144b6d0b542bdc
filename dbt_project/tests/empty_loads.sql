-- Unpublished files and topics that give no event, or events but no session: most often, a wrong mapping.
{{ config(
    severity='error' if 'empty_loads' in var('gates') else 'warn', tags=['parsing'],
    meta={'judges_unpublished': true, 'is_steady': true},
) }}

{% set lines = get_where_subquery(ref('browser_line')) %}
{% set devices = get_where_subquery(ref('device_line')) %}
{% set place = "concat(toString(landed_at), '/', ifNull(origin_partition, 0), '/', origin_position)" %}

with

loads as (
    select
        origin,
        min(landed_at) as first_landed_at,
        count() as line_count,
        countIf(error_reason is null) as events,
        countIf(error_reason is null and click_id is not null) as events_with_user,
        argMin(error_reason, origin_position)::Nullable(String) as first_reason
    from {{ lines }}
    where
        {{ is_unpublished(lines, 'browser') }}
        and not {{ is_accepted(place, 'rejected_lines_browser') }}
        and not {{ is_accepted("'browser_event/' || " ~ place, 'rejected_lines') }}
    group by origin, if(origin_partition is null, landed_at, null)
),

fruitless as (
    select
        origin,
        first_landed_at,
        line_count,
        multiIf(
            events > 0, 'no session: click_id, user_domain_id, user_custom_id and ip_address are empty',
            first_reason = 'timestamp_missing', 'no event: event_timestamp is empty',
            first_reason = 'key_missing', 'no event: event_id is empty',
            'no event: ' || first_reason
        ) as gives
    from loads
    where
        events_with_user = 0
        -- The few lines by which a log or a topic has grown may well be all broken, or all anonymous.
        and (line_count >= {{ var('min_failing_rows') }} or {{ starts_a_file('first_landed_at') }})
    union all
    -- A record that is no event has only a device line. A quiet hour may bring a few and nothing else.
    select
        origin,
        landed_at as first_landed_at,
        count() as line_count,
        'no event: the mapping leaves every record out, and user_custom_id is empty' as gives
    from {{ devices }}
    where {{ is_unpublished(devices, 'device') }} and origin_partition is null
    group by origin, landed_at
    having
        countIf(identified_at is null or user_custom_id is not null) = 0
        and line_count >= {{ var('min_failing_rows') }}
)

select
    concat(origin, '/', toString(first_landed_at)) as row_key,
    origin,
    first_landed_at as landed_at,
    line_count,
    gives
from fruitless
