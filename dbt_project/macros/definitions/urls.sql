{# As much of an address as host_of() needs. It is quick, and has few distinct values. #}
{% macro domain_or_url(url) -%}
    ifNull(if(domainRFC({{ url }}) = '', {{ url }}, domainRFC({{ url }})), '')
{%- endmacro %}


{# In lower case, without `www.` or a port. NULL if there is none. #}
{% macro host_of(url) -%}
    nullIf(leftUTF8(extract(
        lowerUTF8({{ url }}), '^(?:[^/?#]*//)?(?:www\\.)?([^/?#:\\s]*[^/?#:\\s.]|[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*)\\.?(?::\\d*)?(?:[/?#]|$)'
    ), 253), '')
{%- endmacro %}


{# A seed's pattern for hosts, spelled as host_of() spells them. #}
{% macro host_pattern(pattern) -%}
    replaceRegexpAll({{ pattern }}, '(?i)(^|\\|)\\s*www\\.', '\\1')
{%- endmacro %}


{# The part of a host that one owner holds: shop.co.uk, or shop.myshopify.com. See publicsuffix.org/list. #}
{% macro registrable_domain(host) -%}
    {%- set listed = "in (select pattern from " ~ ref('maintained_list') ~ " where list = 'public_suffixes')" -%}
    {%- set labels = "splitByChar('.', ifNull(" ~ host ~ ", ''))" -%}
    {%- set from_label = "arrayStringConcat(arraySlice(" ~ labels ~ ", {}), '.')" -%}
    if(isIPv4String({{ host }}), {{ host }}, {{ from_label.format('arrayFirst(
        n -> n + 1 >= length(' ~ labels ~ ')
        or ' ~ from_label.format('n + 1') ~ ' ' ~ listed ~ "
        or '!' || " ~ from_label.format('n') ~ ' ' ~ listed ~ "
        or ('*.' || " ~ from_label.format('n + 2') ~ ' ' ~ listed ~ " and '!' || " ~ from_label.format('n + 1') ~ ' not ' ~ listed ~ '),
        arrayEnumerate(' ~ labels ~ ')
    )') }})
{%- endmacro %}


{% macro path_in(url) -%}
    '/' || extract({{ url }}, '^(?:[^/?#]*//)?[^/?#]*/?([^?#]*)')
{%- endmacro %}


{# A screen's name, else a #/route, else the path that the record states, else the one in its URL. #}
{% macro path_as_sent(stated_path, url) -%}
    {%- set route = "nullIf(extract(fragment({}), '^!?(/[^?#]*)'), '')" -%}
    {%- set address = "if(ifNull(startsWith(" ~ stated_path ~ ", '/'), false), '', coalesce(" ~ stated_path ~ ', ' ~ url ~ '))' -%}
    multiIf(
        not match({{ stated_path }}, '^/|://'), {{ stated_path }},
        position({{ url }}, '#') > 0 and {{ route.format(url) }} is not null, {{ route.format(url) }},
        {{ route.format(stated_path) }} is not null, {{ route.format(stated_path) }},
        startsWith({{ stated_path }}, '/'), {{ stated_path }},
        {{ path_in(address) }}
    )
{%- endmacro %}


{# Decoded, unless that gives no valid text, and without query or trailing slash. A screen's name stays. #}
{% macro normal_path(path) -%}
    {%- set bare = "replaceRegexpOne(" ~ path ~ ", '(?s)^(/.*?)/*([?#].*)?$', '\\\\1')" -%}
    if(
        match({{ path }}, '^[/*]') and isValidUTF8(decodeURLComponent({{ path }})),
        decodeURLComponent({{ bare }}),
        {{ bare }}
    )
{%- endmacro %}


{# The start of a parameter that has a value. Mail programs leave `&amp;` in links. #}
{% macro parameter_regex(name) -%}
    '(?i)[?&](?:amp;)?' || {{ name }} || '=([^&#]+)'
{%- endmacro %}


{# Not decodeURLFormComponent, which leaves the `+` after a stray `%`. #}
{% macro url_parameter(url, name) -%}
    if(position({{ url }}, '=') > 0, nullIf(trimBoth(toValidUTF8(decodeURLComponent(
        replaceAll(extract({{ url }}, {{ parameter_regex("'" ~ name ~ "'") }}), '+', ' ')
    ))), ''), null)
{%- endmacro %}


{# A link's `utm_` tag, or Matomo's. A campaign's id stands in for a name that the link lacks. #}
{% macro tag_in(url, tag) -%}
    {%- set own = url_parameter(url, tag | replace('utm', '(?:utm|mtm|pk|matomo|piwik)')) -%}
    {{ 'coalesce(' ~ own ~ ', ' ~ url_parameter(url, '(?:utm_id|mtm_cid|gad_campaignid)') ~ ')' if tag == 'utm_campaign' else own }}
{%- endmacro %}
