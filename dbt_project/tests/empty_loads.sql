-- Unpublished files and topics that give no event, or events but no session: most often, a wrong mapping.
{{ config(
    severity='error' if 'empty_loads' in var('gates') else 'warn', tags=['parsing'],
    meta={'judges_unpublished': true, 'is_steady': true},
) }}

{% set lines = get_where_subquery(ref('browser_line')) %}
{% set place = "concat(toString(landed_at), '/', ifNull(origin_partition, 0), '/', origin_position)" %}

with

-- The few lines by which a log or a topic has grown may well be all broken, or all anonymous.
new_files as (
    select min(landed_at) as landed_at
    from {{ source('stg', 'loaded_files') }}
    where not {{ machinery.is_unloaded() }}
    group by stream, first_line_hash
),

loads as (
    select
        origin,
        min(landed_at) as first_landed_at,
        count() as line_count,
        countIf(error_reason is null) as events,
        countIf(error_reason is null and click_id is not null) as events_with_user,
        topK(1)(error_reason::Nullable(String))[1] as usual_reason
    from {{ lines }}
    where
        {{ machinery.is_unpublished(lines, 'browser') }}
        and not {{ is_accepted(place, 'rejected_lines_browser') }}
        and not {{ is_accepted("'browser_event/' || " ~ place, 'rejected_lines') }}
    group by origin, if(origin_partition is null, landed_at, null)
)

select
    concat(origin, '/', toString(first_landed_at)) as row_key,
    origin,
    first_landed_at as landed_at,
    line_count,
    multiIf(
        events > 0, 'no session: click_id, user_domain_id, user_custom_id and ip_address are empty',
        usual_reason = 'timestamp_missing', 'no event: event_timestamp is empty',
        usual_reason = 'key_missing', 'no event: event_id is empty',
        'no event: ' || usual_reason
    ) as gives
from loads
where
    events_with_user = 0
    and (line_count >= {{ var('min_failing_rows') }} or first_landed_at in (select new_files.landed_at from new_files))
