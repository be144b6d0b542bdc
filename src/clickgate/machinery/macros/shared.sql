{# Rules that the `clickgate` command has too. It renders them with plain Jinja. #}
{# What reads the clock, chance, a dictionary or a table function. #}
{% macro unsteady_sql() -%}
    {{ "(?i)\\b(now\\w*|today|yesterday|curdate|utc_?timestamp|rand\\w*|generate\\w+|dict\\w+|joinGet\\w*) ?\\(" -}}
    {{ '|\\bcurrent_(date|timestamp)|\\b(from|(?<!array )join) [\\w`"]+\\(' }}
{%- endmacro %}

{# An erasure writes each part anew that has a row of the person. Parts of that size are not "too many". #}
{% macro small_parts() -%}
    max_bytes_to_merge_at_max_space_in_pool = 20000000, max_avg_part_size_for_too_many_parts = 4000000
{%- endmacro %}

{# The runs that claim the build lock. One lives while its pulse moves: it has a query running, or writes its row. #}
{% macro run_pulses(runs, processes) %}
    with (select groupArray(substring(query, 1, 60)) from {{ processes }}) as queries
    select
        invocation_id,
        run_id,
        command,
        if(arrayExists(text -> position(text, invocation_id) > 0, queries), now64(6, 'UTC'), updated_at) as pulse,
        dateDiff('second', pulse, now64(6)) as silent_s
    from {{ runs }} final
    where state = 'running'
{% endmacro %}

{# On Cloud any node may answer, and each knows only its own queries and mutations. #}
{% macro system_table(name, target_name) -%}
    {{ ("clusterAllReplicas('default', system.{})" if target_name == "cloud" else "system.{}").format(name) }}
{%- endmacro %}
