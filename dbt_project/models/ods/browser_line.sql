{{ config(**line_table('browser', 'event_id', [has_unreadable_revenue()])) }}

{% set clocks = ['device_created_at', 'device_sent_at', 'server_received_at'] %}

with

lines as (
    {{ json_lines(
        source('stg', 'browser_raw'),
        texts=['event_id', 'event_timestamp', 'click_id', 'properties', 'delay_us'] + clocks,
        labels=[
            'event_type', 'event_name', 'is_server', 'is_provisional',
            'browser_name', 'browser_user_agent', 'browser_language',
        ],
    ) }}
),

typed as (
    select
        *,
        {{ trimmed('event_id') }} as event_id_text,
        {{ trimmed('click_id') }} as click_id_text,
        {{ trimmed('event_timestamp') }} as timestamp_text,
        {{ trimmed('properties') }} as properties_text,
        {{ uuid_or_null('event_id_text') }} as event_id,
        {{ uuid_or_null('click_id_text') }} as click_id,
        {%- for clock in clocks %}
            {{ trimmed(clock) }} as {{ clock }},
        {%- endfor %}
        {{ is_uncorrected('timestamp_text', *clocks) }} as is_uncorrected,
        if(is_uncorrected, {{ corrected_instant(*clocks) }}, null) as corrected_ts,
        -- A mapping's `event_order` parts the events of one instant.
        coalesce(corrected_ts, {{ instant_or_null('timestamp_text') }})
        + toIntervalMicrosecond(toUInt32OrZero(fields.delay_us)) as event_ts,
        lower({{ trimmed('is_server') }}) as server_text,
        if(startsWith(properties_text, '{'), properties_text, null) as properties,
        coalesce(
            {{ line_error('event_id', 'event_id_text') }},
            multiIf(
                event_ts is null and timestamp_text = '', 'timestamp_missing',
                event_ts is null, 'timestamp_unreadable',
                event_ts < toDateTime64('2000-01-01', 6, 'UTC'), 'timestamp_before_2000',
                event_ts > landed_at + interval 1 day, 'timestamp_in_future',
                null
            )
        ) as error_reason
    from lines
)

select
    ifNull(event_id, defaultValueOfTypeName('UUID')) as event_id,
    ifNull(event_ts, toDateTime64(0, 6, 'UTC')) as event_ts,
    {{ text_or_null('event_type') }} as event_type,
    click_id,
    {{ text_or_null('browser_name') }} as browser_name,
    {{ text_or_null('browser_user_agent') }} as browser_user_agent,
    {{ text_or_null('browser_language') }} as browser_language,
    properties,
    {{ text_or_null('event_name') }} as event_name,
    cast(server_text in ('true', '1') as Bool) as is_server,
    cast(lower({{ trimmed('is_provisional') }}) in ('true', '1') as Bool) as is_provisional,
    {{ error_codes({
        'invalid_clock': 'is_uncorrected and corrected_ts is null',
        'invalid_is_server': "server_text not in ('true', '1', 'false', '0', '')",
        'invalid_click_id': "click_id is null and click_id_text != ''",
        'invalid_properties': "properties is null and properties_text != ''",
        'invalid_revenue': "properties is not null and " ~ revenue_text('properties_text') ~ " != '' and "
            ~ revenue_of('properties_text') ~ ' is null',
    }) }} as parse_errors,
    {{ line_columns() }}
from typed
