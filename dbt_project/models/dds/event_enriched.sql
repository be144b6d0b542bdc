{% set user = 'ifNull(user_id, event_id)' %}
{{ config(
    order_by=[shard(user), 'toDate(event_ts)', bucket(user), user],
    meta={
        'rebuild_by': 'ifNull(click_id, event_id)', 'is_separable': true,
        'indexed_by': ['ifNull(click_id, event_id)', user, 'id_key'],
    },
) }}

with

events as (
    select
        *,
        {{ domain_or_url('page_url') }} as page_domain,
        {{ domain_or_url('referer_url') }} as referer_domain,
        {{ path_as_sent('page_url_path', 'page_url') }} as path_as_sent,
        coalesce(page_url, page_url_path) as address,
        {{ click_id_in('address') }} as link,
        {{ order_id_of('properties', 'event_type', own_order_id('event_id')) }} as order_id
    from {{ scoped(ref('event'), 'ifNull(click_id, event_id)') }}
),

-- A later line without a customer, as after signing out, does not make a click anonymous.
sign_ins as (
    select
        click_id,
        argMax(user_custom_id, (landed_at, origin_position, ifNull(origin_partition, 0))) as customer_id,
        {{ person_of('customer_id') }} as person_id,
        {{ device_named('customer_id') }} as as_device_id
    from {{ scoped(ref('device_line'), 'click_id') }}
    where error_reason is null and {{ is_id('user_custom_id') }}
    group by click_id
),

-- An IPv4 address is read as the IPv6 address that stands for it.
located as (
    select
        *,
        toUInt128(toIPv6OrDefault(ifNull(ip_address, ''))) as address_number,
        'geoip' as kind
    from {{ scoped(ref('click'), 'click_id') }}
),

clicks as (
    select
        located.* except (geo_country, geo_region_name),
        address_number between 1 and ranges.end_ip and located.geo_country is null as is_placed_by_address,
        if(is_placed_by_address, ranges.geo_country, located.geo_country) as geo_country,
        coalesce(located.geo_region_name, if(is_placed_by_address, ranges.geo_region_name, null))
            as geo_region_name,
        {{ device_or_null('user_domain_id', 'user_custom_id') }} as device_id,
        {{ is_excluded_address('ip_address') }}
        or {{ is_excluded_user(user_of('user_domain_id', 'click_id'), 'user_custom_id') }} as is_excluded
    from located
    asof left join {{ ref('geo_range') }} as ranges
        on located.kind = ranges.kind and located.address_number >= ranges.start_ip
),

id_changes as (
    select
        user_custom_id,
        changed_at,
        max(user_id) as user_id
    from {{ looked_up(ref('id_change'), 'user_custom_id', ref('device_line')) }}
    group by user_custom_id, changed_at
),

agents as (
    select * from {{ looked_up(ref('user_agent'), 'browser_user_agent', ref('event')) }}
),

own_hosts as (
    select
        {{ host_of('trimBoth(host)') }} as host,
        trimBoth(site) as site
    from {{ ref('sites') }}
),

pairs as (
    select
        page_domain,
        referer_domain,
        {{ host_of('page_domain') }} as page_host,
        {{ host_of('referer_domain') }} as referer_host
    from events
    group by page_domain, referer_domain
),

-- Judged once for each pair of hosts, of which there are few.
hosts as (
    select
        pairs.page_domain,
        pairs.referer_domain,
        coalesce(own_hosts.site, pairs.page_host) as site,
        {{ is_excluded_host('pairs.page_host') }} as is_excluded,
        if(
            {{ is_ignored_referrer('pairs.referer_host', 'pairs.page_host') }}, null, pairs.referer_host
        ) as referrer
    from pairs
    left any join own_hosts on pairs.page_host = own_hosts.host
)

select
    events.event_id,
    events.event_ts,
    events.event_type,
    toLowCardinality(coalesce(events.event_name, events.event_type)) as event_name,
    events.click_id as click_id,
    -- An app with one id goes by the customer's after a sign-in, and is still the same device.
    coalesce(
        if(clicks.device_id = sign_ins.as_device_id and not events.is_server, id_changes.user_id, null),
        {{ user_of('clicks.device_id', 'events.click_id') }}
    ) as user_id,
    toBool(ifNull(agents.is_bot, false) and not events.is_server) as is_bot,
    toBool(ifNull(clicks.is_excluded, false) or ifNull(hosts.is_excluded, false)) as is_excluded,
    events.properties,
    toLowCardinality(hosts.site) as site,
    events.page_url,
    toLowCardinality(events.path_as_sent) as path_as_sent,
    events.referer_url,
    toLowCardinality(hosts.referrer) as referer_host,
    events.referer_medium,
    {%- for tag in ['utm_source', 'utm_medium', 'utm_campaign', 'utm_content'] %}
        toLowCardinality(
            coalesce(events.{{ tag }}, {{ tag_in('events.address', tag) }})
        ) as {{ tag }},
    {%- endfor %}
    -- An id that unpaid links carry too only stands in for a missing referrer.
    toLowCardinality(
        if(events.link.2 != '' or hosts.referrer is null, nullIf(events.link.1, ''), null)
    ) as link_source,
    toLowCardinality(nullIf(events.link.2, '')) as link_medium,
    if(events.link.2 != '', {{ ad_click_id_in('events.address') }}, null) as ad_click_id,
    {% set from_agent = 'if(events.is_server and agents.is_bot, null, agents.{})' -%}
    toLowCardinality(
        {{ stated_or('events.browser_name', from_agent.format('browser_name')) }}
    ) as browser_name,
    events.browser_language,
    toLowCardinality({{ stated_or('clicks.os_name', from_agent.format('os_name')) }}) as os_name,
    -- Segment's apps state their platform here.
    toLowCardinality(if(
        lower(clicks.device_type) in ('ios', 'android'),
        if(agents.device_type = 'Tablet', 'Tablet', 'Mobile'),
        {{ stated_or('clicks.device_type', from_agent.format('device_type')) }}
    )) as device_type,
    clicks.device_is_mobile,
    toLowCardinality(clicks.geo_country) as geo_country,
    toLowCardinality(clicks.geo_region_name) as geo_region_name,
    sign_ins.person_id as signed_in_as,
    -- A server that has only one id may have been given the browser's anonymous one.
    toBool(events.is_server and ifNull(clicks.device_id = sign_ins.as_device_id, false)) as may_be_anonymous,
    toBool(events.is_server and events.address is null) as is_backend,
    events.order_id as order_id,
    {{ id_key('events.order_id') }} as id_key
from events
left any join sign_ins on events.click_id = sign_ins.click_id
left any join clicks on events.click_id = clicks.click_id
asof left join id_changes
    on
        ifNull(sign_ins.customer_id, '') = id_changes.user_custom_id
        and events.event_ts >= id_changes.changed_at
left any join agents on events.browser_user_agent = agents.browser_user_agent
left any join hosts on events.page_domain = hosts.page_domain and events.referer_domain = hosts.referer_domain
