{#
    One writer at a time, whether it is clickgate, plain dbt or an Airflow run. The lock is a row in
    dq.runs. Its holder shows signs of life, a fresh row or a running query; one that shows none for
    ten seconds is dead. Processes that share a run id share the lock.

    One that was only paused finds itself abandoned before its next write. If it was paused at the
    very moment of an exchange, its successor has dropped the scratch tables.
#}

{% macro run_id() %}{{ return(env_var('CLICKGATE_RUN_ID', '') or invocation_id) }}{% endmacro %}

{% macro record_run(state, command=none) %}
    {% call statement() %}
        insert into {{ machinery.layer_database('dq') }}.runs (invocation_id, run_id, command, state, started_at)
        select
            '{{ invocation_id }}', {{ machinery.sql_literal(machinery.run_id()) }}, '{{ command or flags.WHICH }}', '{{ state }}',
            toDateTime64('{{ run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f') }}', 6, 'UTC')
        where not throwIf(
            '{{ invocation_id }}' in (select invocation_id from {{ machinery.layer_database('dq') }}.runs final where state = 'abandoned'),
            'This run was silent for too long, and another has taken the build lock. Build again'
        )
    {% endcall %}
{% endmacro %}

{# The time of the last sign of life spares most writes a query. `graph` is all that nodes share. #}
{% macro keep_run_alive() %}
    {% set now = modules.datetime.datetime.now().timestamp() %}
    {% if execute and invocation_id in graph and not 0 <= now - graph[invocation_id] < 3 %}
        {% do machinery.record_run('running') %}
        {% do graph.update({invocation_id: now}) %}
    {% endif %}
{% endmacro %}

{# The other processes that claim the lock: id, run id, a pulse that moves while they live, and age. #}
{% macro lock_holders() %}
    {% set query %}
        with (select groupArray(substring(query, 1, 60)) from {{ machinery.system_table('processes') }}) as running_queries
        select
            invocation_id, run_id,
            if(arrayExists(text -> position(text, invocation_id) > 0, running_queries), toString(now64(6)), toString(updated_at)) as pulse,
            dateDiff('second', toDateTime64(pulse, 6, 'UTC'), now64(6)) as silent_s
        from {{ machinery.layer_database('dq') }}.runs final
        where state = 'running' and invocation_id != '{{ invocation_id }}'
    {% endset %}
    {{ return(machinery.fetch_rows(query)) }}
{% endmacro %}

{# Unless it has shown life since that pulse. #}
{% macro abandon_run(id, pulse) %}
    {% set runs = machinery.layer_database('dq') ~ '.runs' %}
    {% do run_query(
        'insert into ' ~ runs ~ " select * replace ('abandoned' as state, now64(6) as updated_at) from (select * from " ~ runs
        ~ ' final where (invocation_id, toString(updated_at)) = (' ~ machinery.sql_literals([id, pulse]) ~ '))'
    ) %}
{% endmacro %}

{# Whether it had to wait. #}
{% macro acquire_lock() %}
    {% set pulses = {} %}
    {% for second in range(var('lock_wait_s') + 1) %}
        {% set rivals = [] %}
        {% for id, its_run_id, pulse, silent_s in machinery.lock_holders() %}
            {% do pulses.update({id: pulses.get(id, []) + [pulse]}) %}
            {% if pulses[id][-10:] == [pulse] * 10 or silent_s > 24 * 3600 %}
                {% do machinery.abandon_run(id, pulse) %}
            {% elif its_run_id != machinery.run_id() %}
                {% do rivals.append(its_run_id) %}
            {% endif %}
        {% endfor %}
        {% if not rivals %}
            {# Claim, then look again: of two that claim at once, at least one sees the other. #}
            {% do machinery.record_run('running') %}
            {% if not machinery.lock_holders() | rejectattr(1, 'equalto', machinery.run_id()) | list %}
                {% do graph.update({invocation_id: 0}) %}
                {{ return(second > 0) }}
            {% endif %}
            {% do machinery.record_run('waiting') %}
            {% do run_query('select sleep(' ~ (range(1000) | random) / 1000 ~ ')') %}
        {% else %}
            {% do log('Waiting for run ' ~ rivals[0] ~ ', which holds the build lock.', info=true) if second % 30 == 0 %}
            {% do run_query('select sleep(1)') %}
        {% endif %}
    {% endfor %}
    {% do machinery.refuse('Another build holds the lock, and did not finish within ' ~ var('lock_wait_s') ~ ' seconds (lock_wait_s).') %}
{% endmacro %}
