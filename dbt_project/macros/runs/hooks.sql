{% macro is_writing_command() %}
    {{ return(execute and flags.WHICH in ('build', 'run', 'test', 'seed', 'retry')) }}
{% endmacro %}


{% macro start_run() %}
    {% if is_writing_command() %}
        {% do check_settings() %}
        {% do acquire_lock() %}
        {% do drop_scratch_tables() %}
    {% endif %}
{% endmacro %}


{% macro end_run(results) %}
    {% if is_writing_command() %}
        {% set statuses = results | map(attribute='status') | map('string') | list %}
        {% do record_unfinished_checks(results) %}
        {% do drop_scratch_tables() %}
        {% do resume_merges() %}
        {% do forget_old_states() %}
        {% do record_run('failed' if 'error' in statuses else 'red' if 'fail' in statuses else 'green') %}
    {% endif %}
{% endmacro %}


{% macro check_settings() %}
    {% set versions = layer_database('stg') ~ '.format_version' %}
    {% if not run_query('exists table ' ~ versions)[0][0] %}
        {{ exceptions.raise_compiler_error('This warehouse has no STG tables yet. Run `clickgate up` to create them.') }}
    {% elif fetch_rows('select max(version) from ' ~ versions)[0][0] != 1 %}
        {{ exceptions.raise_compiler_error('This warehouse has another format version than this dbt project.') }}
    {% elif not fetch_rows('select 1 from system.time_zones where time_zone = ' ~ sql_literal(var('reporting_timezone'))) %}
        {{ exceptions.raise_compiler_error(
            'reporting_timezone is ' ~ var('reporting_timezone') ~ '. Use an IANA name such as Europe/Berlin.'
        ) }}
    {% endif %}
{% endmacro %}


{# Without them every crawler would pass for a person. #}
{% macro require_lists(relation) %}
    {% if execute and not (run_query('exists table ' ~ relation)[0][0] and fetch_rows('select 1 from ' ~ relation ~ ' limit 1')) %}
        {{ exceptions.raise_compiler_error('This warehouse has no user-agent lists yet. Run `clickgate up` to store them.') }}
    {% endif %}
{% endmacro %}


{# All but those of processes that are still at work. #}
{% macro drop_scratch_tables() %}
    {% set meta = layer_database('meta') %}
    {% set scratch = fetch_rows(
        "select name from system.tables where database = '" ~ meta ~ "' and startsWith(name, 'scratch_')"
    ) %}
    {% set at_work = lock_holders() | map(attribute=0) | join(' ') %}
    {% for (name,) in scratch if name.split('_')[1] not in at_work %}
        {% do run_statement('drop table if exists ' ~ meta ~ '.`' ~ name ~ '`' ~ on_cluster()) %}
    {% endfor %}
{% endmacro %}


{% macro forget_old_states() %}
    {% set states = layer_database('meta') ~ '.table_states' %}
    {% set gone = fetch_rows(
        'select distinct table_uuid from ' ~ states ~ ' where table_uuid not in (select uuid from system.tables)'
    ) %}
    {% if gone | length > 500 %}
        {% do run_statement(
            'alter table ' ~ states ~ ' delete where table_uuid in ('
            ~ gone[:5000] | map('first') | map('tojson') | join(', ') | replace('"', "'") ~ ')'
        ) %}
    {% endif %}
{% endmacro %}
