{# UTM tags say where traffic comes from. Without any, the referrer does. #}
{% macro traffic_source() -%}
    coalesce(replaceRegexpOne(lower(utm_source), '^(https?://)?(www\\.)?([^/]*).*', '\\3'), referer_host, '(direct)')
{%- endmacro %}


{% macro traffic_medium() -%}
    coalesce(lower(utm_medium), if(utm_source is null and referer_host is not null, 'referral', '(none)'))
{%- endmacro %}


{# The channel of each distinct `source`, `medium` and `campaign` in `touches`. #}
{% macro channels_of(touches) -%}
    with

    (
        -- Longest first, so that mail.google.com is not taken for google.
        select arraySort(known -> -length(known.1), groupArray((lower(trimBoth(source)), trimBoth(source_category))))
        from {{ ref('source_categories') }}
    ) as known_sources,

    (
        select arraySort(groupArray((
            toUInt32OrZero(trimBoth(priority)), trimBoth(channel), source_category, source_pattern, medium_pattern, campaign_pattern
        )))
        from {{ ref('channel_rules') }}
    ) as rules

    select
        source,
        medium,
        campaign,
        arrayFirst(known -> position('.' || source || '.', '.' || known.1 || '.') > 0, known_sources).2 as category,
        ifNull(nullIf(arrayFirst(
            rule -> {{ fits('category', 'rule.3') }}
            and {{ fits('source', 'rule.4') }}
            and {{ fits('medium', 'rule.5') }}
            and {{ fits('campaign', 'rule.6') }},
            rules
        ).2, ''), 'Unassigned') as channel
    from {{ touches }}
{%- endmacro %}
