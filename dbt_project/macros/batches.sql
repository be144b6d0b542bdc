{# The condition that a row of `relation` came in a batch that no release of `streams` has. With
   `until_settled`, a streamed batch stays under judgement until its grace period is over. #}
{% macro is_unpublished(relation, streams, until_settled=false) -%}
    {%- if machinery.asked_for() %}{{ return('true') }}{% endif -%}
    landed_at in (
        select landed_at from {{ machinery.batches_of(relation) }}
        where landed_at not in (
            select landed_at from {{ machinery.shared('dq.published_batches') }}
            where stream in ({{ machinery.literals([streams] if streams is string else streams) }})
            {{ 'and is_settled' if until_settled }}
        )
    )
{%- endmacro %}


{# Not by source(): dbt skips the marts after a red test only if they descend from all that it reads. #}
{% macro starts_a_file(landed_at) -%}
    {{ landed_at }} in (
        select min(landed_at) from {{ machinery.shared('stg.loaded_files') }}
        where not {{ machinery.is_unloaded() }} group by stream, first_line_hash
    )
{%- endmacro %}
