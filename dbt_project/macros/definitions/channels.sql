{# Tags say where traffic comes from. A click id fills in for a missing one, and then the referrer. #}
{% macro traffic_source() -%}
    coalesce({{ aliased_source(source_name('utm_source')) }}, link_source, referer_host, '(direct)')
{%- endmacro %}


{% macro source_name(text) -%}
    replaceRegexpOne(lower({{ text }}), '^(https?://)?(www\\.)?([^/]*).*', '\\3')
{%- endmacro %}


{# The source that `source_aliases` gives for a name, else that name. #}
{% macro aliased_source(name) -%}
    {%- set aliases -%}
        assumeNotNull((
            select (groupArray({{ source_name('trimBoth(alias)') }}), groupArray({{ source_name('trimBoth(source)') }}))
            from {{ ref('source_aliases') }}
        ))
    {%- endset -%}
    coalesce(nullIf({{ aliases }}.2[indexOf({{ aliases }}.1, ifNull({{ name }}, ''))], ''), {{ name }})
{%- endmacro %}


{% macro traffic_medium() -%}
    coalesce(
        lower(utm_medium),
        link_medium,
        if(utm_source is null and coalesce(link_source, referer_host) is not null, 'referral', '(none)')
    )
{%- endmacro %}


{% macro traffic_campaign() -%}
    ifNull(utm_campaign, '(not set)')
{%- endmacro %}


{#
    Of a session's tagged page views, those that bring another campaign than the one before. A page
    that repeats an earlier one's click id and names no campaign brings none: the site passed it on.
#}
{% macro further_touches(tagged_views, source, medium, campaign) -%}
    arrayPopFront(arrayCompact(
        touch -> (touch.2, touch.3, touch.4),
        arrayPushFront(
            arrayMap(view -> (view.1, view.3, view.4, view.5), arrayFilter(
                (view, repeat) -> repeat = 1 or view.6 = '' or view.5 != '(not set)',
                {{ tagged_views }},
                arrayEnumerateUniq({{ tagged_views }}.6)
            )),
            (toDateTime64(0, 6, 'UTC'), {{ source }}, {{ medium }}, {{ campaign }})
        )
    ))::Array(Tuple(touched_at DateTime64(6, 'UTC'), source String, medium String, campaign String))
{%- endmacro %}


{# The source and medium that a click id in `url` stands for, or empty texts. A paid one comes first. #}
{% macro click_id_in(url) -%}
    {%- set known -%}
        (
            select (groupArray({{ parameter_regex('parameter') }}), groupArray((source, medium)))
            from (
                select trimBoth(parameter) as parameter, lower(trimBoth(source)) as source, lower(trimBoth(medium)) as medium
                from {{ ref('click_ids') }}
                order by medium = '', parameter
            )
        )
    {%- endset -%}
    {{ known }}.2[arrayMin(multiMatchAllIndices(ifNull({{ url }}, ''), {{ known }}.1))]
{%- endmacro %}


{# The value of the first paid click id in `url`. #}
{% macro ad_click_id_in(url) -%}
    {%- set paid = 'select parameter as pattern from ' ~ ref('click_ids') ~ " where trimBoth(medium) != ''" -%}
    nullIf(extract({{ url }}, {{ parameter_regex(any_pattern(paid)) }}), '')
{%- endmacro %}


{# Whether a visit from `referer_host` says nothing about where the visitor heard of the site. #}
{% macro is_ignored_referrer(referer_host, page_host) -%}
    {%- set ignored = 'select ' ~ host_pattern('pattern') ~ ' as pattern from ' ~ ref('ignored_referrers') -%}
    (
        {{ registrable_domain(referer_host) }} = {{ registrable_domain(page_host) }}
        or {{ referer_host }} in (select {{ host_of('trimBoth(host)') }} from {{ ref('sites') }})
        -- What logs and trackers write for none, such as `-` and `$direct`.
        or match({{ referer_host }}, '^([-($]|(direct|null|undefined)$)')
        or match({{ referer_host }}, {{ any_pattern(ignored, '(^|\\\\.)', '$') }})
    )
{%- endmacro %}


{#
    Whether a row of `source_categories` fits a source that has its name between dots. A platform's
    name may be followed by a country's ending only, and a search engine is only its search hosts.
#}
{% macro is_host_of(source, name, category) -%}
    {%- set place = "position('.' || " ~ source ~ " || '.', '.' || " ~ name ~ " || '.')" -%}
    {%- set before = 'substring(' ~ source ~ ', 1, ' ~ place ~ ' - 1)' -%}
    {%- set after = 'substring(' ~ source ~ ', ' ~ place ~ ' + length(' ~ name ~ '))' -%}
    (
        {{ category }} not in ('search', 'social', 'video', 'shopping', 'ai')
        or {{ after }} = ''
        or (position({{ name }}, '.') = 0 and match({{ after }}, '^(\\.(com?|net|org|ne|or))?(\\.[a-z]{2})?$'))
    )
    and (
        {{ category }} != 'search'
        or match({{ before }}, '^((m|www\\d*|wap|[a-z]{2}|html|lite|images|encrypted|(.*\\.)?[a-z]*search)\\.)?$')
    )
{%- endmacro %}


{# The channel of each distinct `source`, `medium` and `campaign` in `touches`, and the rule that gave it. #}
{% macro channels_of(touches) -%}
    with

    (
        -- Longest first, so that mail.google.com is not taken for google.
        select arraySort(known -> (-length(known.1), known), groupArray((lower(trimBoth(source)), trimBoth(source_category))))
        from {{ ref('source_categories') }}
    ) as known_sources,

    (
        select arraySort(groupArray((
            toUInt32OrZero(trimBoth(priority)), trimBoth(channel), source_category, source_pattern, medium_pattern, campaign_pattern
        )))
        from {{ ref('channel_rules') }}
    ) as rules

    select
        touches.source as source,
        medium,
        campaign,
        coalesce(nullIf(arrayFirst(
            known -> {{ is_host_of('touches.source', 'known.1', 'known.2') }},
            arrayFilter(known -> position('.' || touches.source || '.', '.' || known.1 || '.') > 0, known_sources)
        ).2, ''), listed.source_category, '') as category,
        arrayFirst(
            rule -> {{ fits('category', 'rule.3') }}
            and {{ fits('touches.source', 'rule.4') }}
            and {{ fits('medium', 'rule.5') }}
            and {{ fits('campaign', 'rule.6') }},
            rules
        ) as first_fit,
        ifNull(nullIf(first_fit.2, ''), 'Unassigned') as channel,
        if(first_fit.2 = '', 'none fits', concat(first_fit.1, ': ', arrayStringConcat(arrayFilter(text -> not endsWith(text, '='), [
            'category=' || first_fit.3, 'source=' || first_fit.4, 'medium=' || first_fit.5, 'campaign=' || first_fit.6
        ]), ' ')))::String as channel_rule
    from {{ touches }} as touches
    left any join {{ ref('ga4_sources') }} as listed on touches.source = listed.source
{%- endmacro %}
