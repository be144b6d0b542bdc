{% macro start_run() %}
    {% if execute and flags.WHICH in ("build", "run", "test", "seed", "snapshot", "clone", "retry") %}
        {% do machinery.check_settings() %}
        {% do machinery.open_run() %}
        {% do machinery.finish_changes() %}
        {% if not machinery.asked_for() %}
            {% if not (machinery.is_dev() or env_var("CLICKGATE_FOLLOWS_TOPICS", "")) %}
                {% do machinery.refuse_skipped_topics() %}
            {% endif %}
            {% if not machinery.is_dev() %}
                {% do machinery.refuse_while_erasing() %} {% do machinery.reset_unchecked_marts() %}
            {% endif %}
            {% do machinery.start_nodes() %}
        {% endif %}
    {% endif %}
{% endmacro %}

{% macro open_run() %}
    {% if machinery.acquire_lock() %} {% do machinery.list_relations_again() %} {% endif %}
    {% if not machinery.is_dev() %} {% do machinery.mend_switch() %} {% endif %}
    {% do graph.update(machinery.fetch("select now64(6, 'UTC') as started_at")[0]) %}
    {% do machinery.load_records() %}
    {% do machinery.inspect_tables() %}
{% endmacro %}

{# An erasure reaches beyond what dbt can, and half of one must not be published. #}
{% macro refuse_while_erasing() %}
    {% if machinery.rows_of(machinery.table_in(machinery.shared("stg"), "erasing")) and not env_var(
        "CLICKGATE_ERASING", ""
    ) %}
        {% do machinery.record_run("failed") %}
        {% do machinery.refuse("An erasure is unfinished. `clickgate build` finishes it.") %}
    {% endif %}
{% endmacro %}

{% macro end_run(results) %}
    {% if execute and "tables" in graph %}
        {% do machinery.record_checks(results) %}
        {% do machinery.resume_merges() %}
        {% if not machinery.asked_for() %}
            {% do machinery.finish_nodes(results) %}
            {% if not machinery.is_dev() %} {% do machinery.publish_after(results) %} {% endif %}
        {% endif %}
        {% do machinery.tidy_tables() %}
        {% set statuses = results | map(attribute="status") | map("string") | list %}
        {% do machinery.record_run("failed" if "error" in statuses else "red" if "fail" in statuses else "green") %}
    {% endif %}
{% endmacro %}

{% macro check_settings() %}
    {% if var("project_format", 1) != 2 %}
        {% do machinery.refuse("This project was made for another version of Clickgate. Run `clickgate upgrade`.") %}
    {% endif %}
    {% set query %}
        select
            {{ machinery.literals([var("reporting_timezone")]) }} in (select * from system.time_zones) as has_zone,
            count() as is_made
        from system.columns
        where database = '{{ machinery.shared("meta") }}' and table = 'node_results' and name = 'state'
    {% endset %}
    {% set found = machinery.fetch(query)[0] %}
    {% if not found.is_made %}
        {% do machinery.refuse("This warehouse lacks some of its tables. Run `clickgate up` to create them.") %}
    {% elif machinery.fetch("select max(version) as n from " ~ machinery.shared("stg.format_version"))[0].n != 1 %}
        {% do machinery.refuse("This warehouse has another format version than this dbt project.") %}
    {% elif not found.has_zone %}
        {% do machinery.refuse(
            "reporting_timezone is " ~ var("reporting_timezone") ~ ". Use an IANA name such as Europe/Berlin."
        ) %}
    {% endif %}
    {% if (invocation_args_dict.empty or invocation_args_dict.sample) and not machinery.is_dev() %}
        {% do machinery.refuse("--empty and --sample would leave rows out of the marts. Use them with --target dev.") %}
    {% endif %}
    {% set dm, suffix = machinery.shared("dm"), "_" ~ target.name if machinery.is_dev() else "" %}
    {% for node in graph.nodes.values() if node.relation_name and node.unique_id in selected_resources %}
        {% if node.schema == dm or not node.schema.endswith(suffix) %}
            {% do machinery.refuse(
                node.name
                ~ " would be written straight to "
                ~ node.schema
                ~ ". Set its schema, not target_schema."
            ) %}
        {% elif node.config.materialized == "materialized_view" and not node.config.refreshable %}
            {% for parent in machinery.parents_of(node).values()
                if parent.config.materialized == "exact_incremental" or parent.source_name == "stg" %}
                {% do machinery.refuse(
                    node.name
                    ~ " would go stale: it would miss rows that "
                    ~ parent.name
                    ~ " gains or loses. Make it a table."
                ) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% for name in ("dq.runs", "dq.check_results", "meta.node_results") if suffix %}
        {% set table = machinery.own(name) %}
        {% do adapter.create_schema(api.Relation.create(schema=table.split(".")[0])) %}
        {% call machinery.write() %}
            create table if not exists {{ table }}{{ machinery.on_cluster() }} as {{ machinery.shared(name) }}
        {% endcall %}
    {% endfor %}
{% endmacro %}
