{{ config(**line_table('geo', 'click_id')) }}

select
    toUUIDOrZero(JSONExtractString(raw, 'click_id')) as click_id,
    nullIf(JSONExtractString(raw, 'geo_country'), '') as geo_country,
    emptyArrayString() as parse_errors,
    if(isValidJSON(raw), null, 'invalid_json') as error_reason,
    origin_partition,
    origin_position,
    landed_at
from {{ scoped(source('stg', 'geo_raw'), 'landed_at') }}
