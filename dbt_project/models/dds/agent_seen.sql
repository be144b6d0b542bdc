{{ config(meta={'rebuild_by': 'date'}) }}

with

agents as (
    select distinct
        toDate(event_ts) as date,
        browser_user_agent
    from {{ scoped(ref('event'), 'toDate(event_ts)') }}
    where browser_user_agent is not null
)

select
    cityHash64(ifNull(browser_user_agent, ''))::UInt64 as agent_key,
    browser_user_agent::String as browser_user_agent,
    date
from agents
