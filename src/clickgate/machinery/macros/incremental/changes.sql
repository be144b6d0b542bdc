{# A table's log has the rows that each version took out (`_sign` -1) and put in. Old rows matter too, because a
   corrected row also changes the day or user that it left. #}
{% macro changed_rows(node, versions) -%}
    {{ machinery.aid("changes", node) }}
    where _version in ({{ machinery.literals(versions | map("truncate", 8, true, "", 0)) }})
{%- endmacro %}

{% macro row_hash(left_out) -%}
    reinterpretAsInt128(sipHash128(toString(tuple(*{{ " except (" ~ left_out ~ ")" if left_out }}))))
{%- endmacro %}

{# How `query` catches up with `parents` from the versions that it has `read`: `queries` for the keys to compute,
   with the number of changed `rows`, or the `reason` why that is not enough. #}
{% macro find_changes(query, parents, read) %}
    {% set keys, sizes = [], [] %}
    {% for name, parent in parents.items() if parent.version != read.get(name) %}
        {% set history = parent.state.history if parent.is_intact else [] %}
        {% set versions = history[history.index(read[name]) + 1 :] if read.get(name) in history else [] %}
        {# A parent that is also read outside scoped() can change any row. #}
        {% set is_scoped = modules.re.sub(" through \\S+", "", query).count(name) == 2 * query.count(name ~ "*/") %}
        {% set found = machinery.changed_keys(query, name, machinery.changed_rows(parent.node, versions)) %}
        {% if not (versions and is_scoped and found) %}
            {{ return({"reason": parent.node.name ~ " has changed"}) }}
        {% endif %}
        {% do keys.extend(found) %}
        {% for version in versions %} {% do sizes.append(version.split(":")[2] | int) %} {% endfor %}
    {% endfor %}
    {{ return({"queries": keys, "rows": sizes | sum}) }}
{% endmacro %}

{# Queries for the keys of `query` that the `changes` of its parent `name` bear on. #}
{% macro changed_keys(query, name, changes) %}
    {% set found, keys_of = [], [(model.relation_name, machinery.option("rebuild_by"))] %}
    {% for without, by, relation in machinery.find_scopes(query) %}
        {% do keys_of.append((relation, by)) %}
        {% set keys %}
            select {{ by }} as key from {{ changes }}
            {% if without %}
                group by key having sum({{ machinery.row_hash("_sign, _version, " ~ without) }} * _sign) != 0
            {% endif %}
        {% endset %}
        {% if relation == name %} {% do found.append(keys) %} {% endif %}
    {% endfor %}
    {% set lookups = modules.re.findall("/\\*(lookup|as of) (\\S+) through (\\S+) of " ~ name, query) %}
    {% for how, on, through in lookups | unique %}
        {% for relation, by in keys_of if relation == through %}
            {% set keys %}
                select {{ by }} as key from {{ through }} where
                {% if how == "as of" %}{{ on }} >= (select min({{ on }}) from {{ changes }})
                {% else %}{{ machinery.has_keys(through, on, "select " ~ on ~ " as key from " ~ changes) }}
                {% endif %}
            {% endset %}
            {% do found.append(keys) %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
