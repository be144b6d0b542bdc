{# Landed = accepted + duplicate + rejected. Batches that ODS has yet to read are not lost, but waiting. #}
{% test lines_add_up(model, landed, lines, accepted, rejected) %}
    {% set is_expired = 'toDate(landed_at) in (select day from ' ~ machinery.production_database('stg') ~ '.expired_days)' %}
    with counts as (
        select
            (
                select count() from {{ landed }}
                where landed_at in (select distinct landed_at from {{ lines }}) and not ({{ is_expired }})
            ) + (select count() from {{ lines }} where {{ is_expired }}) as landed,
            count() as accepted,
            sum(line_count) - accepted as duplicate,
            (select count() from {{ rejected }}) as rejected
        {# Not `model`: the sum holds for whole tables only, never for one date. #}
        from {{ accepted }}
    )

    select * from counts
    where landed != accepted + duplicate + rejected
{% endtest %}
