{#
    The rows of `relation` whose `by` value is being rebuilt. As compiled it is the whole table;
    the materialization swaps the marker for a condition. `by` names, in the parent's columns,
    the same thing as the model's `rebuild_by`.
#}
{% macro scoped(relation, by) -%}
    (select * from {{ relation }} where true /*scope {{ by }} of {{ relation }}*/)
{%- endmacro %}

{#
    All of `relation`, to be joined on the column `on` to the scoped parent `through`. When some of
    its rows change, only the keys that have those values are rebuilt.
#}
{% macro looked_up(relation, on, through) -%}
    (select * from {{ relation }} /*lookup {{ on }} through {{ through.identifier }} of {{ relation }}*/)
{%- endmacro %}

{% macro find_lookups(query) %}
    {% set lookups = [] %}
    {% for on, through, relation in modules.re.findall('/\*lookup (\S+) through (\S+) of (\S+?)\*/', query) | unique %}
        {% for scope in machinery.find_scopes(query) if scope.relation.endswith('.`' ~ through ~ '`') %}
            {% do lookups.append({'on': on, 'through': scope, 'relation': relation}) %}
        {% endfor %}
    {% endfor %}
    {{ return(lookups) }}
{% endmacro %}

{% macro find_scopes(query) %}
    {% set scopes = [] %}
    {% for marker, by, relation in modules.re.findall('(true /\*scope (.+?) of (\S+?)\*/)', query) | unique %}
        {% do scopes.append({'marker': marker, 'by': by, 'relation': relation}) %}
    {% endfor %}
    {{ return(scopes) }}
{% endmacro %}

{# `conditions` are SQL suffixes such as "in (…)" that the key must meet. #}
{% macro key_filter(key, conditions) -%}
    {%- for condition in conditions %}({{ key }}) {{ condition }} and {% endfor %}true
{%- endmacro %}

{% macro apply_scopes(query, conditions) %}
    {% set applied = namespace(query=query) %}
    {% for scope in machinery.find_scopes(query) %}
        {% set applied.query = applied.query.replace(scope.marker, machinery.key_filter(scope.by, conditions)) %}
    {% endfor %}
    {{ return(applied.query) }}
{% endmacro %}

{#
    Conditions that cut the keys of `keys_query` into runs of about `slice_rows` rows, to bound
    memory. The first and last are open-ended, so together they cover every key.
#}
{% macro key_slices(keys_query, rows) %}
    {% set count = (rows / var('slice_rows')) | round(0, 'ceil') | int %}
    {% if count <= 1 %}{{ return([[]]) }}{% endif %}
    {% set bounds = machinery.fetch_rows(
        'select distinct toString(arrayJoin(arrayMap(i -> keys[intDiv(i * length(keys), ' ~ count
        ~ ') + 1], range(1, ' ~ count ~ ')))) from (select arraySort(groupArray(key)) as keys from ('
        ~ keys_query ~ ') where rand() % ' ~ [rows // (1000 * count), 1] | max ~ ' = 0) where notEmpty(keys)'
    ) %}
    {% set slices = [[]] %}
    {% for (bound,) in bounds %}
        {% do slices[-1].append('< ' ~ machinery.sql_literal(bound)) %}
        {% do slices.append(['>= ' ~ machinery.sql_literal(bound)]) %}
    {% endfor %}
    {{ return(slices) }}
{% endmacro %}
