{# The models, snapshots, seeds and sources that a node reads, by relation name. #}
{% macro parents_of(node) %}
    {% set found = {} %}
    {% for id in node.get("depends_on", {}).nodes %}
        {% set parent = graph.nodes.get(id) or graph.sources[id] %}
        {% do found.update({parent.relation_name: parent} if parent.relation_name else machinery.parents_of(parent)) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# The nodes and all that they are made from, by id. #}
{% macro lineage(nodes) %}
    {% set found, queue = {}, nodes | list %}
    {% for node in queue if node.unique_id not in found %}
        {% do found.update({node.unique_id: node}) %} {% do queue.extend(machinery.parents_of(node).values()) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro nodes_with(field, value) %}
    {{ return(graph.nodes.values() | selectattr(field, "eq", value) | list) }}
{% endmacro %}

{% macro marts() %}
    {% set in_draft = machinery.nodes_with("schema", machinery.draft_database()) %}
    {{ return(in_draft | selectattr("relation_name") | rejectattr("resource_type", "eq", "test") | list) }}
{% endmacro %}

{# The tests of severity error, but for those whose tables share nothing with the marts. #}
{% macro gates() %}
    {% if "gates" in graph %} {{ return(graph.gates) }}{% endif %}
    {% set behind_marts, found = machinery.lineage(machinery.marts()), [] %}
    {% for test in machinery.nodes_with("resource_type", "test") if test.config.severity | lower == "error" %}
        {% set read = test.depends_on.nodes %}
        {% if not read or read[0] in behind_marts or machinery.lineage([test]) | select("in", behind_marts) | first %}
            {% do found.append(test) %}
        {% endif %}
    {% endfor %}
    {% do graph.update(gates=found) %}
    {{ return(found) }}
{% endmacro %}
