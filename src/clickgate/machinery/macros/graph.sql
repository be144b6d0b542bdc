{# The models, snapshots, seeds and sources that a node reads, by relation name. #}
{% macro read_nodes(node) %}
    {% set found = {} %}
    {% for id in node.get('depends_on', {}).get('nodes') or [] %}
        {% set parent = graph.nodes.get(id) or graph.sources[id] %}
        {% do found.update(machinery.read_nodes(parent) if parent.config.materialized == 'ephemeral' else {parent.relation_name: parent}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# The nodes and all that they are made from, by id. #}
{% macro lineage(nodes, found) %}
    {% for node in nodes if node.unique_id not in found %}
        {% do found.update({node.unique_id: node}) %}
        {% do machinery.lineage(machinery.read_nodes(node).values(), found) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro marts() %}
    {{ return(graph.nodes.values() | selectattr('schema', 'eq', machinery.draft_database()) | selectattr('relation_name')
        | selectattr('resource_type', 'in', ['model', 'snapshot', 'seed']) | list) }}
{% endmacro %}

{# The tests of severity error, but for those whose tables share nothing with the marts. #}
{% macro gates() %}
    {% if 'gates' in graph %}{{ return(graph.gates) }}{% endif %}
    {% set behind_marts, found = machinery.lineage(machinery.marts(), {}), [] %}
    {% for test in graph.nodes.values() if test.resource_type == 'test' and test.config.severity | lower == 'error' %}
        {% do found.append(test) if not machinery.read_nodes(test) or machinery.lineage([test], {}) | select('in', behind_marts) | first %}
    {% endfor %}
    {% do graph.update({'gates': found}) %}
    {{ return(found) }}
{% endmacro %}
