{#
    The share of a stream's unpublished rows that meet `failing`: of all of them, and of each of their
    `parts` on its own, so that a backfill hides no lost day. It fails, with the rows, where the share
    is above `max_share` and there are at least `min_rows`. Accepted rows do not count.

    With `max_rise`, it also fails that far above the share among the published rows.

    A click has no time, and takes the day of its first event in `dated_by`.
#}
{% test share_of_rows(
    model, check_name, stream, failing, row_key, shown, max_share, min_rows, waits_for_streams=false,
    parts=[], dated_by=none, max_rise=none
) %}
    {{ config(fail_calc='countIf(is_failing)', meta={'judges_unpublished': true, 'is_steady': true}) }}
    {% set part_of_row = {
        'event_day': reporting_date('nullIf(event_ts, toDateTime64(0, 6))'),
        'landing_day': "'what landed on ' || toString(" ~ reporting_date('landed_at') ~ ')',
        'path_day': "extract(origin, '[0-9]{4}(?:-|/|/month=)[0-9]{1,2}(?:-|/|/day=)[0-9]{1,2}')",
        'file': 'origin',
    } %}
    with

    judged as (
        select
            *,
            {{ failing }} and not {{ is_accepted(row_key, check_name) }} as fails
        from {{ model }}
        where
            {{ is_unpublished(model, stream, until_settled=waits_for_streams) }}
            {% if waits_for_streams %}and not {{ is_in_grace_period('is_streamed', 'landed_at') }}{% endif %}
    ),

    (select (countIf(fails) / greatest(count(), 1), countIf(fails)) from judged) as totals,
    -- Spares most builds all that follows.
    totals.2 >= greatest({{ min_rows }}, 1) as may_be_broken,

    {% if max_rise is not none and not machinery.asked_for() %}
        (
            select if(sum(row_count) < {{ min_rows }}, 1, sumIf(row_count, fails) / sum(row_count) + {{ max_rise }})
            from {{ row_counts(model, {'landed_at': 'landed_at', 'fails': failing}) }}
            where not {{ is_unpublished(model, stream, until_settled=waits_for_streams) }}
        ) as most_by_past,
    {% else %}
        1 as most_by_past,
    {% endif %}

    placed as (
        select
            *,
            -- A path and an event may name one day.
            arrayDistinct(arrayFilter(part -> part != '', [
                {% for part in parts %}ifNull(toString({{ part_of_row[part] }}), '')::String,{% endfor %}
                'all unpublished rows'
            ])) as parts
        from judged
        {% if dated_by %}
            left any join (
                select click_id as dated_click, min(event_ts) as event_ts
                from {{ rows_with(dated_by, 'click_id', 'select click_id as key from judged where may_be_broken') }}
                where may_be_broken
                group by click_id
            ) as dates on judged.click_id = dates.dated_click
        {% endif %}
        where may_be_broken
    ),

    (
        select (groupArray(part), max(share)) from (
            select arrayJoin(parts) as part, countIf(fails) / count() as share
            from placed
            group by part
            having share > least({{ max_share }}, most_by_past) and countIf(fails) >= {{ min_rows }}
        )
    ) as broken

    select
        greatest(totals.1, broken.2) as value,
        toBool(row_key is not null) as is_failing,
        failing_rows.*
    from (select 1 as one) as always_a_row
    left join (
        select
            {{ row_key }} as row_key,
            {{ shown | join(', ') }},
            arrayFirst(part -> has(broken.1, part), parts) as too_many_in
        from placed
        where notEmpty(broken.1) and fails and too_many_in != ''
    ) as failing_rows on true
{% endtest %}
