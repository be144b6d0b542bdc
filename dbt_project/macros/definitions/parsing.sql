{#
    A stream's unread lines, with the one JSON parse of each in `fields`. Every value is taken as
    text, so a number and a quoted number read alike. `labels` are fields with few distinct values.
#}
{% macro json_lines(raw_table, texts, labels) -%}
    select
        *,
        {{ json_text('raw') }} as json,
        JSONExtract(json, 'Tuple(
            {%- for name in texts %}{{ name }} String, {% endfor -%}
            {%- for name in labels %}{{ name }} LowCardinality(String){{ ', ' if not loop.last }}{% endfor -%}
        )') as fields
    from {{ scoped(raw_table, 'landed_at') }}
{%- endmacro %}


{# The bytes of a byte order mark turn up in the middle of files that were joined. #}
{% macro json_text(raw) -%}
    trimLeft({{ raw }}, ' \t\r\n\xEF\xBB\xBF')
{%- endmacro %}


{% macro is_too_long(raw) -%}
    length({{ raw }}) > 1048576
{%- endmacro %}


{% macro trimmed(field) -%}
    trimBoth(fields.{{ field }}, ' \t\r\n')
{%- endmacro %}


{# NULL is the one spelling of "unknown". #}
{% macro text_or_null(field) -%}
    nullIf({{ trimmed(field) }}, '')
{%- endmacro %}


{# Printed back and compared, because toUUIDOrNull takes 36 characters of junk on some versions. #}
{% macro is_uuid(text) -%}
    (lower({{ text }}) = toString(toUUIDOrZero({{ text }})) or (length({{ text }}) = 32 and match({{ text }}, '^[0-9a-fA-F]+$')))
{%- endmacro %}


{% macro uuid_or_null(text) -%}
    if({{ is_uuid(text) }}, toUUIDOrZero({{ text }}), null)
{%- endmacro %}


{# The text of the UUID that a mapping makes of a tracker's id which is none. #}
{% macro hashed_uuid(text) -%}
    UUIDNumToString(MD5({{ text }}))
{%- endmacro %}


{% macro coordinate_or_null(text, limit) -%}
    if(
        abs(toFloat64OrNull(replaceOne({{ text }}, ',', '.'))) <= {{ limit }}
        and match({{ text }}, '[0-9]'),
        toFloat64OrNull(replaceOne({{ text }}, ',', '.')),
        null
    )
{%- endmacro %}


{# The regex for the shapes of a time, without its offset, that have one reading. #}
{% macro local_time_shapes() -%}
    {%- set time = '([01]?\\\\d|2[0-3]):[0-5]\\\\d(:([0-5]\\\\d|60)(\\\\.\\\\d+)?)?' -%}
    {%- set compact = '\\\\d{8}T([01]\\\\d|2[0-3])[0-5]\\\\d[0-5]\\\\d(\\\\.\\\\d+)?' -%}
    {%- set day = '(19|2\\\\d)\\\\d\\\\d-(0[1-9]|1[0-2])-(0[1-9]|[12]\\\\d|3[01])' -%}
    {%- set dotted_day = '(0?[1-9]|[12]\\\\d|3[01])\\\\.(0?[1-9]|1[0-2])\\\\.(19|2\\\\d)\\\\d\\\\d' -%}
    {%- set slashed_day = '(19|2\\\\d)\\\\d\\\\d/(0?[1-9]|1[0-2])/(0?[1-9]|[12]\\\\d|3[01])' -%}
    (({{ day }}[ T]|({{ dotted_day }}|{{ slashed_day }}) ){{ time }}|{{ compact }})
{%- endmacro %}


{# Only those go to the best-effort parser, which otherwise invents dates. No branch throws, even if it is not taken. #}
{% macro instant_or_null(text) -%}
    {%- set zone = '( ?(Z|UTC|[+-](0\\\\d|1[0-4])(:?[0-5]\\\\d)?))?' -%}
    {%- set is_epoch -%}
        match({{ text }}, '^\\d{1,16}(\\.\\d+)?$') and toFloat64OrZero({{ text }}) < 9e15
    {%- endset -%}
    multiIf(
        match({{ text }}, '^{{ local_time_shapes() }}{{ zone }}$'),
        parseDateTime64BestEffortOrNull({{ text }}, 6, 'UTC'),
        {{ is_epoch }},
        fromUnixTimestamp64Micro(toInt64(
            toDecimal128OrZero(if({{ is_epoch }}, {{ text }}, ''), 6)
            * multiIf(toFloat64OrZero({{ text }}) < 9e9, 1000000, toFloat64OrZero({{ text }}) < 9e12, 1000, 1)
        ), 'UTC'),
        null
    )
{%- endmacro %}


{# The server's time, less the time that the event waited on the device, whose own clock may be off. #}
{% macro corrected_instant(created, sent, received) -%}
    {%- set waited = "dateDiff('microsecond', " ~ instant_or_null(created) ~ ', ' ~ instant_or_null(sent) ~ ')' -%}
    fromUnixTimestamp64Micro(toUnixTimestamp64Micro({{ instant_or_null(received) }}) - {{ waited }} * ({{ waited }} > 0), 'UTC')
{%- endmacro %}


{# Any other time was set by the sender or corrected by the tracker, and stands. #}
{% macro is_uncorrected(stated, created, sent, received) -%}
    ({{ created }} != '' and {{ sent }} != '' and {{ received }} != ''
    and ({{ stated }} = '' or {{ stated }} = {{ created }} or {{ stated }} = {{ received }}))
{%- endmacro %}


{# Why a line is rejected, or NULL. Only a line without its key gets a second look. #}
{% macro line_error(key, key_text) -%}
    multiIf(
        {{ is_too_long('raw') }}, 'line_too_long',
        not isValidUTF8(raw), 'invalid_utf8',
        {{ key }} is not null and startsWith(json, '{'), null,
        not isValidJSON(json), 'invalid_json',
        not startsWith(json, '{'), 'not_a_json_object',
        {{ key_text }} = '', 'key_missing',
        'key_not_uuid'
    )
{%- endmacro %}


{# `codes` maps each error code to the condition that earns it. #}
{% macro error_codes(codes) -%}
    cast(arrayFilter(
        (code, applies) -> applies,
        [{% for code in codes %}'{{ code }}'{{ ', ' if not loop.last }}{% endfor %}],
        [{% for condition in codes.values() %}toBool({{ condition }}){{ ', ' if not loop.last }}{% endfor %}]
    ) as Array(LowCardinality(String)))
{%- endmacro %}


{# The config of a stream's `_line` model. #}
{% macro line_table(stream, key, also_counted_by=[]) %}
    {{ return({
        'tags': ['reads_stg'],
        'order_by': [landing_time(), bucket(key), key],
        'meta': {
            'rebuild_by': 'landed_at', 'is_separable': stream == 'table', 'stream': stream,
            'indexed_by': [key] * (stream != 'table'),
            'counted_by': [
                'landed_at', 'origin_partition is not null', 'error_reason is not null',
            ] + ['notEmpty(parse_errors)'] * (stream != 'table') + also_counted_by,
        },
    }) }}
{% endmacro %}


{# To sort by. Kafka's batches are too many and too small to stand alone. #}
{% macro landing_time(is_streamed='origin_partition is not null') -%}
    toDateTime(if({{ is_streamed }}, toStartOfHour(landed_at), landed_at), 'UTC')
{%- endmacro %}


{% macro line_columns() -%}
    cast(error_reason as LowCardinality(Nullable(String))) as error_reason,
    if(error_reason is null, '', raw) as rejected_raw,
    origin,
    origin_partition,
    origin_position,
    landed_at
{%- endmacro %}
