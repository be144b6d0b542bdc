{% macro exclusions_of(match_on, pattern='pattern') -%}
    select {{ pattern }} as pattern from {{ ref('exclusions') }} where trimBoth(match_on) = '{{ match_on }}'
{%- endmacro %}


{% macro is_excluded_host(host) -%}
    {{ fits_any(host, exclusions_of('host', host_pattern('pattern'))) }}
{%- endmacro %}


{# An IPv4 address is read as the IPv6 address that stands for it, so one comparison serves both. #}
{% macro is_excluded_address(address) -%}
    arrayExists(
        range -> ifNull(toIPv6OrNull({{ address }}) between range.1 and range.2, false),
        (
            select groupArray(IPv6CIDRToRange(
                toIPv6(pattern[1]),
                toUInt8(ifNull(toUInt8OrNull(pattern[2]) + if(isIPv4String(pattern[1]), 96, 0), 128))
            ))
            from ({{ exclusions_of('ip', "splitByChar('/', trimBoth(pattern))") }})
        )
    )
{%- endmacro %}


{% macro is_excluded_user(user_id, user_custom_id) -%}
    (
        {{ fits_any(user_custom_id, exclusions_of('user')) }}
        or {{ user_id }} in (
            select arrayJoin([toUUIDOrNull(pattern), toUUID({{ hashed_uuid('pattern') }})])
            from ({{ exclusions_of('user', "trimBoth(arrayJoin(splitByChar('|', pattern)))") }})
        )
    )
{%- endmacro %}
