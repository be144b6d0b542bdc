{{ config(meta={'rebuild_by': 'agent_key', 'is_separable': true}) }}

{% set agent_key = "cityHash64(ifNull(browser_user_agent, ''))::UInt64" %}

with

agents as (
    select distinct browser_user_agent
    from {{ scoped(ref('event'), agent_key) }}
    where browser_user_agent is not null
)

select
    {{ agent_key }} as agent_key,
    browser_user_agent::String as browser_user_agent
from agents
