{{ config(
    order_by=['date', 'person_id'],
    meta={'rebuild_by': 'person_id', 'is_separable': true},
) }}

{% set most = [var('max_touches_per_conversion') | int, 3] | max %}

with

sessions as (
    select * from {{ scoped(ref('sessions'), 'person_id') }}
),

outcomes as (
    select
        person_id,
        '' as order_id,
        toNullable(session_id) as outcome_session_id,
        date,
        assumeNotNull(converted_at) as reached_at,
        revenue,
        '' as account,
        false as is_anothers
    from sessions
    where is_converted
    {%- for person in ('person_id', 'guest_id') %}
        union all
        select
            assumeNotNull({{ person }}) as person_id,
            order_id,
            session_id as outcome_session_id,
            date,
            coalesce(tracked_at, ordered_at) as reached_at,
            revenue,
            account::String as account,
            -- In another person's session, that session alone is a touch.
            {{ 'session_id is not null' if person == 'guest_id' else 'false' }} as is_anothers
        from {{ scoped(ref('orders'), person) }}
        where {{ person }} is not null
    {%- endfor %}
),

-- Joined, because ClickHouse 26.3 may run an `in` here before its set is ready.
buyers as (
    select distinct person_id from outcomes
),

of_buyers as (
    select
        *,
        toInt64(row_number() over so_far) as number
    from sessions
    inner join buyers using (person_id)
    window so_far as (partition by person_id order by started_at, session_id rows unbounded preceding)
),

marked as (
    select
        person_id,
        started_at,
        max(number) over so_far as last_number,
        maxIf(number, channel != 'Direct' or notEmpty(later_touches)) over so_far as last_non_direct
    from of_buyers
    window so_far as (partition by person_id order by started_at)
),

starts as (
    select
        person_id,
        started_at,
        min(number) as earliest
    from of_buyers
    group by person_id, started_at
),

windows as (
    select
        outcomes.*,
        if(is_anothers, own.number, null) as only_number,
        coalesce(own.started_at, outcomes.reached_at)
        - interval {{ var('attribution_window_days') | int }} day as window_starts_at
    from outcomes
    left any join of_buyers as own
        on outcomes.person_id = own.person_id and outcomes.outcome_session_id = own.session_id
),

ends as (
    select
        windows.*,
        assumeNotNull(coalesce(only_number, marked.last_number, 0)) as last_number,
        assumeNotNull(coalesce(only_number, marked.last_non_direct, 0)) as last_non_direct
    from windows
    asof left join marked on windows.person_id = marked.person_id and windows.reached_at >= marked.started_at
),

-- By number, since pairing each outcome with each session grows with their square.
spans as (
    select
        ends.*,
        assumeNotNull(coalesce(only_number, starts.earliest, last_number + 1)) as first_number,
        arraySlice(arrayDistinct(arrayConcat(
            [first_number, greatest(last_non_direct, first_number)],
            range(last_number, greatest(first_number, last_number - {{ most }}), -1)
        )), 1, {{ most }}) as numbers
    from ends
    asof left join starts on ends.person_id = starts.person_id and ends.window_starts_at <= starts.started_at
    where first_number <= last_number
),

steps as (
    select
        *,
        arrayJoin(numbers) as step
    from spans
)

select
    steps.person_id as person_id,
    steps.order_id,
    if(steps.order_id = '', steps.outcome_session_id, null) as conversion_session_id,
    steps.date as date,
    toDecimal128(steps.revenue, 4) as revenue,
    of_buyers.user_id,
    of_buyers.session_id,
    of_buyers.started_at,
    of_buyers.channel,
    of_buyers.source,
    of_buyers.campaign,
    of_buyers.channel_rule,
    arrayFilter(touch -> touch.1 <= steps.reached_at, of_buyers.later_touches) as later_touches,
    toUInt32(steps.last_number - steps.first_number + 1 - length(steps.numbers)) as touches_cut,
    toLowCardinality(steps.account) as account
from steps
inner join of_buyers on steps.person_id = of_buyers.person_id and steps.step = of_buyers.number
