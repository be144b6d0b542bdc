{#
    Landed = accepted + duplicate + rejected. Batches that ODS has yet to read are not lost, but waiting.
    What an interrupted `unload` has left does not count as landed, so that half a file is never published.
    `accepted` is not `model`: the sum holds for whole tables only, never for one date.
    With `only_repeats` it has just the keys that came more than once.
#}
{% test lines_add_up(model, landed, lines, accepted, rejected, only_repeats=false) %}
    {% set is_expired = machinery.is_expired() %}
    {% set taken = machinery.batches_of(lines) %}
    with counts as (
        select
            (
                select sum(row_count) from {{ machinery.landed_batches(landed, lines) }}
                where landed_at in (select landed_at from {{ taken }}) and not ({{ is_expired }} or {{ machinery.is_unloaded() }})
            ) + (select sum(row_count) from {{ taken }} where {{ is_expired }}) as landed,
            {{ '(select events from (' ~ event_counts(lines, accepted) ~ '))' if only_repeats else 'sum(row_count)' }} as accepted,
            sum((line_count - 1) * row_count) as duplicate,
            (select count() from {{ rejected }}) as rejected
        from {{ row_counts(accepted, {'line_count': 'line_count'}) }}
    )

    select * from counts
    where landed != accepted + duplicate + rejected
{% endtest %}
