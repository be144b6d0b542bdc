{#
    The share of a stream's unpublished rows that meet `failing`. It fails, with those rows, when
    the share is above `max_share` and there are at least `min_rows`. Accepted rows do not count.
#}
{% test share_of_rows(
    model, check_name, stream, failing, row_key, shown, max_share, min_rows, waits_for_streams=false
) %}
    with

    judged as (
        select
            *,
            {{ failing }} and not {{ is_accepted(row_key, check_name) }} as fails
        from {{ model }}
        where
            {{ is_unpublished('landed_at', stream, until_settled=waits_for_streams) }}
            {% if waits_for_streams %}and not {{ is_in_grace_period('is_streamed', 'landed_at') }}{% endif %}
    ),

    (select (countIf(fails) / greatest(count(), 1), countIf(fails)) from judged) as totals,
    totals.1 > {{ max_share }} and totals.2 >= {{ min_rows }} as is_broken

    select
        totals.1 as value,
        toBool(row_key is not null) as is_failing,
        failing_rows.*
    from (select 1 as one) as always_a_row
    left join (
        select {{ row_key }} as row_key, {{ shown | join(', ') }}
        from judged
        where is_broken and fails
    ) as failing_rows on true
{% endtest %}
