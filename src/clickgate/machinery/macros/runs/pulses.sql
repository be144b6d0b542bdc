{# The runs that claim the build lock. One lives as long as its pulse moves: it has a query running, or writes its
   row again. `clickgate status` renders this too. #}
{% macro run_pulses(runs, processes) %}
    with (select groupArray(substring(query, 1, 60)) from {{ processes }}) as queries
    select
        invocation_id, run_id, command,
        if(arrayExists(text -> position(text, invocation_id) > 0, queries), now64(6, 'UTC'), updated_at) as pulse,
        dateDiff('second', pulse, now64(6)) as silent_s
    from {{ runs }} final where state = 'running'
{% endmacro %}
