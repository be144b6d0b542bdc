{% macro publish_after(results) %}
    {% set mode, built = env_var("CLICKGATE_PUBLISH", "") | lower, results | map(attribute="node.unique_id") | list %}
    {% set built_marts = machinery.marts() | selectattr("unique_id", "in", built) | list %}
    {% if mode == "erasure" %} {% do machinery.publish_correction(built_marts) %}
    {% elif mode not in ("", "true", "yes", "1") or not (built_marts or flags.WHICH in ("build", "retry")) %}
        {% do log(
            "Nothing is published by this command. `clickgate publish` publishes a draft that has passed.",
            true,
        ) %}
    {% elif graph.shown.action == "rollback" %}
        {% do print("Nothing is published: a release was rolled back. `clickgate publish` ends that.") %}
    {% else %} {% do machinery.publish_draft() %}
    {% endif %}
{% endmacro %}

{# The one step that asks whether the checks passed. #}
{% macro publish_draft() %}
    {% set gates, marts = machinery.gates(), machinery.marts() %}
    {% set found = machinery.obstacles(gates + marts) %}
    {% if found %} {{ return(print("Nothing is published: " ~ found[:3] | join("; ") ~ ".")) }}{% endif %}
    {% set release = {"marts": machinery.keep_copies(marts), "versions": {}, "definitions": {}} %}
    {% for id, node in machinery.lineage(marts).items() if id in graph.nodes %}
        {% do release.versions.update({id: graph.records[id].version}) %}
        {% do release.definitions.update({id: machinery.definition_of(node)}) %}
    {% endfor %}
    {% set streams = machinery.stream_models() | map(attribute="relation_name") | map("string") | list %}
    {% do release.update(lines=graph.tables.items() | selectattr(0, "in", streams) | sum("1.rows")) %}
    {% do machinery.switch_to(release, "publish") %}
    {% for mart in marts if mart.config.grants %}
        {% set published = api.Relation.create(schema=machinery.own("dm"), identifier=mart.alias) %}
        {% do apply_grants(published, mart.config.grants) %}
    {% endfor %}
    {% set counts = machinery.nodes_with("alias", "pending_release") %}
    {% call machinery.write() %}
        insert into {{ machinery.own("dq.release") }} (run_id, versions, figures)
        select {{ machinery.literals([machinery.run_id(), tojson(release.versions)]) }},
            {{ "(select figures from " ~ counts[0].relation_name ~ " where run_id = '')" if counts else "[]" }}
    {% endcall %}
    {% set checks = graph.records.items() | selectattr(0, "in", gates | map(attribute="unique_id") | list) %}
    {% do machinery.publish_batches(checks | map(attribute="1.started_at") | min or "2200-01-01") %}
    {% if var("stg_retention_days") | int > 0 %}
        {% do machinery.expire_raw_lines(var("stg_retention_days") | int) %}
    {% endif %}
    {{ return(true) }}
{% endmacro %}

{# After an erasure under a red gate: only marts that were rebuilt as published, from what is published. #}
{% macro publish_correction(built) %}
    {% set shown = graph.shown.release %}
    {% for mart in built %}
        {% set is_built = graph.records[mart.unique_id].status in ("success", "unchecked") %}
        {% if not (shown and is_built and machinery.definition_of(mart) == shown.definitions.get(mart.unique_id)) %}
            {{ return(none) }}
        {% endif %}
        {% for parent in machinery.parents_of(mart).values() if parent not in built %}
            {% set version = graph.records.get(parent.unique_id, {}).version %}
            {% if not version or version != shown.versions.get(parent.unique_id) %} {{ return(none) }}{% endif %}
        {% endfor %}
    {% endfor %}
    {% if built %}
        {% do machinery.switch_to(dict(shown, marts=dict(shown.marts, **machinery.keep_copies(built))), "erasure") %}
    {% endif %}
{% endmacro %}

{# What changes a figure without new data. #}
{% macro definition_of(node) %}
    {% if node.resource_type == "seed" or node.config.meta.is_definition %}
        {{ return(machinery.content_hash(node)) }}
    {% endif %}
    {{ return(graph.tables.get(node.relation_name, {}).get("state", {}).definition or node.checksum.checksum) }}
{% endmacro %}

{# For `dbt run-operation`, which runs no hooks. With no argument it only mends. #}
{% macro switch_marts(publish=false, roll_back_to=none) %}
    {% do machinery.open_run() %}
    {% if publish or roll_back_to %} {% do machinery.refuse_while_erasing() %} {% endif %}
    {% set state = "done" if not publish else "green" if machinery.publish_draft() else "red" %}
    {% if roll_back_to %}
        {% do machinery.switch_to(machinery.last_switch(roll_back_to).release, "rollback", roll_back_to) %}
    {% endif %}
    {% do machinery.tidy_tables() %}
    {% do machinery.record_run(state, "publish" if publish else "rollback" if roll_back_to else "mend") %}
{% endmacro %}
