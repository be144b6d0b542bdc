{{ config(**line_table('geo', 'click_id')) }}

with

lines as (
    {{ json_lines(
        source('stg', 'geo_raw'),
        texts=['click_id', 'geo_latitude', 'geo_longitude', 'ip_address'],
        labels=['geo_country', 'geo_timezone', 'geo_region_name'],
    ) }}
),

typed as (
    select
        *,
        {{ trimmed('click_id') }} as click_id_text,
        {{ trimmed('geo_latitude') }} as latitude_text,
        {{ trimmed('geo_longitude') }} as longitude_text,
        {{ uuid_or_null('click_id_text') }} as click_id,
        {{ coordinate_or_null('latitude_text', 90) }} as geo_latitude,
        {{ coordinate_or_null('longitude_text', 180) }} as geo_longitude,
        {{ line_error('click_id', 'click_id_text') }} as error_reason
    from lines
)

select
    ifNull(click_id, defaultValueOfTypeName('UUID')) as click_id,
    geo_latitude,
    geo_longitude,
    {{ text_or_null('geo_country') }} as geo_country,
    {{ text_or_null('geo_timezone') }} as geo_timezone,
    {{ text_or_null('geo_region_name') }} as geo_region_name,
    {{ text_or_null('ip_address') }} as ip_address,
    {{ error_codes({
        'invalid_geo_latitude': "geo_latitude is null and latitude_text != ''",
        'invalid_geo_longitude': "geo_longitude is null and longitude_text != ''",
    }) }} as parse_errors,
    {{ line_columns() }}
from typed
