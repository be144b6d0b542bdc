{{ config(
    order_by=[landing_time('is_streamed'), bucket('click_id'), 'click_id'],
    meta={
        'rebuild_by': 'click_id', 'is_separable': true, 'keeps_inserts': true,
        'indexed_by': ['click_id'],
        'counted_by': [
            'landed_at', 'notEmpty(ods_parse_errors)', "has(ods_parse_errors, 'device_not_found')"
        ],
    },
) }}

with

device as (
    select * from {{ scoped(ref('device_by_click'), 'click_id') }}
),

geo as (
    select * from {{ scoped(ref('geo_by_click'), 'click_id') }}
)

select
    assumeNotNull(coalesce(device.click_id, geo.click_id)) as click_id,
    device.user_domain_id,
    device.user_custom_id,
    device.os,
    device.os_name,
    device.os_timezone,
    device.device_type,
    device.device_is_mobile,
    geo.geo_latitude,
    geo.geo_longitude,
    geo.geo_country,
    geo.geo_timezone,
    geo.geo_region_name,
    geo.ip_address,
    assumeNotNull(coalesce(geo.first_landed_at, device.first_landed_at)) as landed_at,
    assumeNotNull(coalesce(geo.is_streamed, device.is_streamed)) as is_streamed,
    assumeNotNull(greatest(device.landed_at, geo.landed_at)) as dds_update_ts,
    arrayConcat(
        device.parse_errors,
        geo.parse_errors,
        {{ error_codes({
            'device_not_found': 'device.click_id is null',
            'geo_not_found': 'geo.click_id is null',
        }) }}
    )::Array(LowCardinality(String)) as ods_parse_errors
from device
full join geo on device.click_id = geo.click_id
