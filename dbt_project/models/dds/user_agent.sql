{{ config(meta={'rebuild_by': 'agent_key', 'is_separable': true}) }}

with

agents as (
    select distinct
        agent_key,
        browser_user_agent,
        -- No real one is longer, and each rule reads all of it.
        leftUTF8(browser_user_agent, 1000) as agent
    from {{ scoped(ref('agent_seen'), 'agent_key') }}
),

rules as (
    select * from {{ ref('maintained_list') }}
    where list in ('browsers', 'systems')
),

-- A rule is held against many agents at a time, or ClickHouse would compile it again for each.
bundles as (
    select groupArray(agent) as bundle
    from agents
    group by intDiv(rowNumberInAllBlocks(), 1000)
),

first_fits as (
    select
        agent,
        rules.list,
        argMin((rules.pattern, replaceAll(rules.name, '$', '\\')), rules.position) as rule,
        trimBoth(replaceRegexpOne(agent, '(?s)^.*?(?:' || rule.1 || ').*', rule.2)) as family
    from rules
    cross join bundles
    array join arrayFilter(text -> match(text, rules.pattern), bundles.bundle) as agent
    group by agent, rules.list
),

names as (
    select
        agent,
        nullIf(nullIf(anyIf(family, list = 'browsers'), ''), 'Other') as browser,
        nullIf(nullIf(anyIf(family, list = 'systems'), ''), 'Other') as system
    from first_fits
    group by agent
)

select
    agents.agent_key,
    agents.browser_user_agent,
    -- One name for a browser on every device, since device_type tells those apart.
    toLowCardinality(
        replaceRegexpAll(names.browser, '^Mobile | (Mobile|iOS|Android|UI/WKWebView|WebView)', '')
    ) as browser_name,
    toLowCardinality(names.system) as os_name,
    toLowCardinality({{ device_type_of('agents.agent', 'names.system') }}) as device_type,
    {{ is_bot('agents.agent') }}::Bool as is_bot
from agents
left any join names on agents.agent = names.agent
-- Few bundles at a time, to bound memory.
settings max_block_size = 64, max_joined_block_size_rows = 64
