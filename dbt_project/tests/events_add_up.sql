-- Each accepted event is in dds.event, waiting for its click, or in quarantine.
{{ config(tags=['integrity']) }}

with

counts as (
    select
        (select events from ({{ event_counts(ref('browser_line'), ref('browser_repeat')) }})) as accepted,
        (select sum(row_count) from {{ row_counts(ref('event')) }}) as in_dds,
        (select count() from {{ ref('event_waiting') }}) as waiting,
        (select count() from {{ ref('event_quarantine') }}) as quarantined
)

-- Not an equality, because dds.event also takes rows by INSERT.
select * from counts
where accepted > in_dds + waiting + quarantined
