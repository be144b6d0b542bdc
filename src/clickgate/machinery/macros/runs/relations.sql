{# dbt listed the tables before it waited for the lock, and the run ahead may have made more. #}
{% macro list_relations_again() %}
    {% for schema in graph.nodes.values() | map(attribute="schema") | unique %}
        {% for row in list_relations_without_caching(api.Relation.create(schema=schema)) %}
            {% do machinery.remember_relation(schema, row[0], row[2]) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}

{% macro remember_relation(schema, name, type) %}
    {% set traits = {"can_exchange": type == "table", "can_on_cluster": machinery.on_cluster() != ""} %}
    {% do adapter.cache_added(api.Relation.create(database="", schema=schema, identifier=name, type=type, **traits)) %}
{% endmacro %}
