{#
    One writer at a time, whether it is clickgate, plain dbt or an Airflow run. The lock is a row in
    dq.runs. Its holder shows signs of life, a fresh row or a running query; one that shows none for
    ten seconds is dead. The dbt processes of one Airflow run share a run id, and so the lock.
#}

{% macro run_id() %}
    {{ return(env_var('CLICKGATE_RUN_ID', '') or invocation_id) }}
{% endmacro %}


{% macro record_run(state) %}
    {% set insert %}
        insert into {{ layer_database('dq') }}.runs (invocation_id, run_id, command, state, started_at)
        select
            '{{ invocation_id }}', {{ sql_literal(run_id()) }}, '{{ flags.WHICH }}', '{{ state }}',
            toDateTime64('{{ run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f') }}', 6, 'UTC')
    {% endset %}
    {% do run_statement(insert) %}
{% endmacro %}


{% macro keep_run_alive() %}
    {% do record_run('running') %}
{% endmacro %}


{# The other processes that claim the lock: id, run id, a pulse that moves while they live, and age. #}
{% macro lock_holders() %}
    {% set query %}
        select
            invocation_id,
            run_id,
            if(
                (select groupArray(substring(query, 1, 60)) from system.processes) as running_queries is not null
                and arrayExists(text -> position(text, invocation_id) > 0, running_queries),
                toString(now64(6)),
                toString(updated_at)
            ) as pulse,
            dateDiff('second', toDateTime64(pulse, 6, 'UTC'), now64(6)) as silent_s
        from {{ layer_database('dq') }}.runs final
        where state = 'running' and invocation_id != '{{ invocation_id }}'
    {% endset %}
    {{ return(fetch_rows(query)) }}
{% endmacro %}


{% macro abandon_run(id) %}
    {% set runs = layer_database('dq') ~ '.runs' %}
    {% do run_statement(
        'insert into ' ~ runs ~ " select * replace ('abandoned' as state, now64(6) as updated_at) from "
        ~ runs ~ ' final where invocation_id = ' ~ sql_literal(id)
    ) %}
{% endmacro %}


{% macro acquire_lock() %}
    {% set pulses = {} %}
    {% for second in range(var('lock_wait_s') + 1) %}
        {% set rivals = [] %}
        {% for id, its_run_id, pulse, silent_s in lock_holders() %}
            {% do pulses.update({id: pulses.get(id, []) + [pulse]}) %}
            {% if pulses[id][-10:] == [pulse] * 10 or silent_s > 24 * 3600 %}
                {% do abandon_run(id) %}
            {% elif its_run_id != run_id() %}
                {% do rivals.append(its_run_id) %}
            {% endif %}
        {% endfor %}
        {% if not rivals %}
            {# Claim, then look again: of two that claim at once, at least one sees the other. #}
            {% do record_run('running') %}
            {% if not lock_holders() | rejectattr(1, 'equalto', run_id()) | list %}{{ return(none) }}{% endif %}
            {% do record_run('waiting') %}
            {% do run_query('select sleep(' ~ (range(1000) | random) / 1000 ~ ')') %}
        {% else %}
            {% if second % 30 == 0 %}
                {% do log('Waiting for run ' ~ rivals[0] ~ ', which holds the build lock.', info=true) %}
            {% endif %}
            {% do run_query('select sleep(1)') %}
        {% endif %}
    {% endfor %}
    {{ exceptions.raise_compiler_error(
        'Another build holds the lock, and did not finish within ' ~ var('lock_wait_s') ~ ' seconds (lock_wait_s).'
    ) }}
{% endmacro %}
