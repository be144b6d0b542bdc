{#
    One writer at a time, whether it is clickgate, plain dbt or Airflow. The lock is a row in dq.runs. A holder whose
    pulse stands still for ten seconds is dead. If it was only paused, it finds itself abandoned before its next write.
#}
{% macro run_id() %} {{ return(env_var("CLICKGATE_RUN_ID", "") or invocation_id) }}{% endmacro %}

{% macro record_run(state, command=none) %}
    {% set runs = machinery.own("dq.runs") %}
    {% call statement() %}
        insert into {{ runs }} (invocation_id, run_id, command, state, started_at)
        select {{ machinery.literals([invocation_id, machinery.run_id(), command or flags.WHICH, state]) }},
            toDateTime64('{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S.%f") }}', 6, 'UTC')
        where not throwIf(
            (select any(state) from {{ runs }} final where invocation_id = '{{ invocation_id }}') = 'abandoned',
            'This run was silent for too long, and another has taken the build lock. Build again'
        )
    {% endcall %}
{% endmacro %}

{% macro keep_run_alive() %}
    {% set now = modules.datetime.datetime.now().timestamp() %}
    {% if execute and "alive_at" in graph and not 0 <= now - graph.alive_at < 3 %}
        {% do machinery.record_run("running") %} {% do graph.update(alive_at=now) %}
    {% endif %}
{% endmacro %}

{# A clickgate command that holds the lock through run-operation shares it with the dbt runs that it starts. #}
{% macro rivals() %}
    {% set processes = machinery.system_table("processes", target.name) %}
    {% set query %}
        select * from ({{ machinery.run_pulses(machinery.own("dq.runs"), processes) }})
        where invocation_id != '{{ invocation_id }}'
            and (run_id, command) != ({{ machinery.literals([machinery.run_id(), "run-operation"]) }})
    {% endset %}
    {{ return(machinery.fetch(query)) }}
{% endmacro %}

{# Whether it had to wait. #}
{% macro acquire_lock() %}
    {% set pulses, runs = [], machinery.own("dq.runs") %}
    {% for second in range(var("lock_wait_s") + 1) %}
        {% for rival in machinery.rivals() %}
            {% set pulse = machinery.literals([rival.invocation_id, rival.pulse]) %}
            {% do pulses.append(pulse) %}
            {% if pulses.count(pulse) >= 10 or rival.silent_s > 24 * 3600 %}
                {% call statement() %}
                    insert into {{ runs }} select * replace ('abandoned' as state, now64(6) as updated_at)
                    from (select * from {{ runs }} final where (invocation_id, toString(updated_at)) = ({{ pulse }}))
                {% endcall %}
            {% else %}
                {% do log("Waiting for run " ~ rival.run_id ~ ", which holds the build lock.", info=second % 30 == 0) %}
                {% do run_query("select sleep(1)") %}
            {% endif %}
        {% else %}
            {# Claim, then look again: of two that claim at once, at least one sees the other. #}
            {% do machinery.record_run("running") %}
            {% if not machinery.rivals() %} {% do graph.update(alive_at=0) %} {{ return(second > 0) }}
            {% endif %}
            {% do machinery.record_run("waiting") %}
            {% do run_query("select sleep(" ~ (range(1000) | random) / 1000 ~ ")") %}
        {% endfor %}
    {% endfor %}
    {% do machinery.refuse(
        "Another build holds the lock, and did not finish within "
        ~ var("lock_wait_s")
        ~ " seconds (lock_wait_s)."
    ) %}
{% endmacro %}
