{{ config(**line_table('location', 'event_id')) }}

with

lines as (
    {{ json_lines(
        source('stg', 'location_raw'),
        texts=['event_id', 'page_url', 'referer_url'],
        labels=[
            'page_url_path', 'referer_medium', 'is_provisional',
            'utm_source', 'utm_medium', 'utm_campaign', 'utm_content',
        ],
    ) }}
),

typed as (
    select
        *,
        {{ trimmed('event_id') }} as event_id_text,
        {{ uuid_or_null('event_id_text') }} as event_id,
        {{ line_error('event_id', 'event_id_text') }} as error_reason
    from lines
)

select
    ifNull(event_id, defaultValueOfTypeName('UUID')) as event_id,
    {{ text_or_null('page_url') }} as page_url,
    {{ text_or_null('page_url_path') }} as page_url_path,
    {{ text_or_null('referer_url') }} as referer_url,
    {{ text_or_null('referer_medium') }} as referer_medium,
    {{ text_or_null('utm_source') }} as utm_source,
    {{ text_or_null('utm_medium') }} as utm_medium,
    {{ text_or_null('utm_campaign') }} as utm_campaign,
    {{ text_or_null('utm_content') }} as utm_content,
    cast(fields.is_provisional = 'true' as Bool) as is_provisional,
    cast([] as Array(LowCardinality(String))) as parse_errors,
    {{ line_columns() }}
from typed
