{{ config(**line_table('device', 'click_id')) }}

with

lines as (
    {{ json_lines(
        source('stg', 'device_raw'),
        texts=['click_id', 'user_custom_id', 'user_domain_id', 'identified_at', 'traits', 'previous_id'],
        labels=['os', 'os_name', 'os_timezone', 'device_type', 'device_is_mobile'],
    ) }}
),

typed as (
    select
        *,
        {{ trimmed('click_id') }} as click_id_text,
        {{ trimmed('user_domain_id') }} as user_text,
        lower({{ trimmed('device_is_mobile') }}) as mobile_text,
        {{ uuid_or_null('click_id_text') }} as click_id,
        {{ uuid_or_null('user_text') }} as user_domain_id,
        multiIf(mobile_text in ('true', '1'), true, mobile_text in ('false', '0'), false, null)
            as device_is_mobile,
        if(fields.identified_at = '', null, {{ instant_or_null(trimmed('identified_at')) }}) as identified_at,
        {{ line_error('click_id', 'click_id_text') }} as error_reason
    from lines
)

select
    ifNull(click_id, defaultValueOfTypeName('UUID')) as click_id,
    {{ text_or_null('os') }} as os,
    {{ text_or_null('os_name') }} as os_name,
    {{ text_or_null('os_timezone') }} as os_timezone,
    {{ text_or_null('device_type') }} as device_type,
    cast(device_is_mobile as Nullable(Bool)) as device_is_mobile,
    {{ text_or_null('user_custom_id') }} as user_custom_id,
    user_domain_id,
    identified_at,
    {{ text_or_null('traits') }} as traits,
    {{ text_or_null('previous_id') }} as previous_id,
    {{ error_codes({
        'invalid_device_is_mobile': "device_is_mobile is null and mobile_text != ''",
        'invalid_user_domain_id': "user_domain_id is null and user_text != ''",
        'invalid_identified_at': "identified_at is null and fields.identified_at != ''",
    }) }} as parse_errors,
    {{ line_columns() }}
from typed
