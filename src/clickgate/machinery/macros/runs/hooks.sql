{% macro is_writing_command() %}{{ return(execute and flags.WHICH in ('build', 'run', 'test', 'seed', 'snapshot', 'clone', 'retry')) }}{% endmacro %}

{% macro start_run() %}
    {% if not machinery.is_writing_command() %}{{ return('') }}{% endif %}
    {% do machinery.check_settings() %}
    {% do machinery.create_dev_tables() if machinery.is_dev() %}
    {% do machinery.list_relations_again() if machinery.acquire_lock() %}
    {% do machinery.mend_switch() if not machinery.is_dev() %}
    {% do machinery.drop_scratch_tables() %}
    {% do machinery.start_nodes() %}
{% endmacro %}

{% macro end_run(results) %}
    {% if not machinery.is_writing_command() %}{{ return('') }}{% endif %}
    {% set statuses = results | map(attribute='status') | map('string') | list %}
    {% do machinery.record_checks(results) %}
    {% if not machinery.is_partial_check() %}
        {% do machinery.finish_nodes(results) %}
        {% do machinery.publish_after(results) if not machinery.is_dev() %}
    {% endif %}
    {% do machinery.drop_scratch_tables() %}
    {% do machinery.resume_merges() %}
    {% do machinery.forget_old_states() %}
    {% do machinery.record_run('failed' if 'error' in statuses else 'red' if 'fail' in statuses else 'green') %}
{% endmacro %}

{% macro refuse(reason) %}{{ exceptions.raise_compiler_error(reason) }}{% endmacro %}

{% macro check_settings() %}
    {% if not (machinery.has_table(machinery.production_database('meta') ~ '.node_results') and machinery.has_table(machinery.production_database('stg') ~ '.format_version')) %}
        {% do machinery.refuse('This warehouse lacks some of its tables. Run `clickgate up` to create them.') %}
    {% elif machinery.fetch_rows('select max(version) from ' ~ machinery.production_database('stg') ~ '.format_version')[0][0] != 1 %}
        {% do machinery.refuse('This warehouse has another format version than this dbt project.') %}
    {% elif not machinery.fetch_rows('select 1 from system.time_zones where time_zone = ' ~ machinery.sql_literal(var('reporting_timezone'))) %}
        {% do machinery.refuse('reporting_timezone is ' ~ var('reporting_timezone') ~ '. Use an IANA name such as Europe/Berlin.') %}
    {% elif (invocation_args_dict.get('empty') or invocation_args_dict.get('sample')) and not machinery.is_dev() %}
        {% do machinery.refuse('--empty and --sample would leave rows out of the marts. Use them with --target dev.') %}
    {% endif %}
    {% for node in graph.nodes.values() if node.relation_name and node.unique_id in selected_resources %}
        {% if node.schema == machinery.production_database('dm') or machinery.is_dev() and not node.schema.endswith('_' ~ target.name) %}
            {% do machinery.refuse(node.name ~ ' would be written straight to ' ~ node.schema ~ '. Set its schema, not target_schema.') %}
        {% elif node.config.materialized == 'materialized_view' and not node.config.refreshable %}
            {% for parent in machinery.read_nodes(node).values() if parent.config.materialized == 'exact_incremental' or parent.source_name == 'stg' %}
                {% do machinery.refuse(node.name ~ ' would go stale: ' ~ parent.name ~ ' gets its rows by no INSERT. Make it a table.') %}
            {% endfor %}
        {% endif %}
    {% endfor %}
{% endmacro %}

{% macro create_dev_tables() %}
    {% for layer, name in [('dq', 'runs'), ('dq', 'check_results'), ('meta', 'table_states'), ('meta', 'node_results')] %}
        {% set table = machinery.table_in(machinery.layer_database(layer), name) %}
        {% do adapter.create_schema(table) %}
        {% do machinery.run_statement('create table if not exists ' ~ table ~ machinery.on_cluster() ~ ' as ' ~ machinery.production_database(layer) ~ '.' ~ name) %}
    {% endfor %}
{% endmacro %}

{# The end of the run drops these, and after a crash the start of the next run does. #}
{% macro scratch_table(name) %}{{ return(machinery.table_in(machinery.layer_database('meta'), 'scratch_' ~ invocation_id[:8] ~ '_' ~ name)) }}{% endmacro %}

{# All but those of processes that are still at work. #}
{% macro drop_scratch_tables() %}
    {% set meta, at_work = machinery.layer_database('meta'), machinery.lock_holders() | map(attribute=0) | join(' ') %}
    {% set names = machinery.fetch_rows(
        "select name from system.tables where database = '" ~ meta ~ "' and startsWith(name, 'scratch_') "
        ~ "and not position('" ~ at_work ~ "', splitByChar('_', name)[2])"
    ) %}
    {% do machinery.drop_tables(meta, names | map('first')) %}
{% endmacro %}

{# Also the log, index and counts of a model that has become a view or a stock table. #}
{% macro forget_old_states() %}
    {% set meta, unused = machinery.layer_database('meta'), [] %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' and node.config.materialized != 'exact_incremental' %}
        {% do unused.extend([machinery.change_log(node), machinery.index_table(node), machinery.counts_table(node)] | map(attribute='identifier')) %}
    {% endfor %}
    {% do machinery.drop_tables(meta, machinery.tables_in(meta) | select('in', unused)) %}
    {% set states = machinery.layer_database('meta') ~ '.table_states' %}
    {% set gone = machinery.fetch_rows('select distinct table_uuid from ' ~ states ~ ' where table_uuid not in (select uuid from system.tables)') %}
    {% if gone | length > 500 %}
        {% do machinery.run_statement('alter table ' ~ states ~ ' delete where table_uuid in (' ~ machinery.sql_literals(gone[:5000] | map('first')) ~ ')') %}
    {% endif %}
{% endmacro %}
