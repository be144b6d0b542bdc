{{ config(**line_table('browser', 'event_id')) }}

select
    toUUIDOrZero(JSONExtractString(raw, 'event_id')) as event_id,
    toUUIDOrNull(JSONExtractString(raw, 'click_id')) as click_id,
    toDateTime64OrZero(JSONExtractString(raw, 'event_timestamp'), 6, 'UTC') as event_ts,
    nullIf(JSONExtractString(raw, 'event_type'), '') as event_type,
    emptyArrayString() as parse_errors,
    if(isValidJSON(raw), null, 'invalid_json') as error_reason,
    origin_partition,
    origin_position,
    landed_at
from {{ scoped(source('stg', 'browser_raw'), 'landed_at') }}
