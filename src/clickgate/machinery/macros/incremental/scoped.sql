{# The rows of `relation` whose `by` value is being rebuilt. As compiled it is the whole table; a build swaps
   the marker for a condition. `by` names, in the parent's columns, the same thing as the model's `rebuild_by`. #}
{% macro scoped(relation, by) %}(select * from {{ relation }} where true /*scope {{ by }} of {{ relation }}*/){% endmacro %}

{# All of `relation`, to be joined on the column `on` to the scoped parent `through`. When some of its rows
   change, only the keys that have those values are rebuilt. #}
{% macro looked_up(relation, on, through) -%}
    (select * from {{ relation }} /*lookup {{ on }} through {{ through }} of {{ relation }}*/)
{%- endmacro %}

{# Pairs of `by` and `relation`. #}
{% macro find_scopes(query) %}{{ return(modules.re.findall('/\*scope (.+?) of (\S+?)\*/', query) | unique | list) }}{% endmacro %}

{# `conditions` are SQL suffixes such as "in (…)" that the key must meet. #}
{% macro key_filter(key, conditions) %}{% for condition in conditions %}({{ key }}) {{ condition }} and {% endfor %}true{% endmacro %}

{% macro apply_scopes(query, conditions) %}
    {% set filter = machinery.key_filter('\\1', conditions | map('replace', '\\', '\\\\')) %}
    {{ return(modules.re.sub('true /\*scope (.+?) of \S+?\*/', filter, query)) }}
{% endmacro %}

{# Conditions that cut the keys of `keys_query` into runs of about `slice_rows` rows, to bound memory.
   The first and last are open-ended, so together they cover every key. #}
{% macro key_slices(keys_query, rows) %}
    {% set count, slices = (rows / var('slice_rows')) | round(0, 'ceil') | int, [[]] %}
    {% for (bound,) in ([] if count <= 1 else machinery.fetch_rows(
        'select distinct toString(arrayJoin(arrayMap(i -> keys[intDiv(i * length(keys), ' ~ count
        ~ ') + 1], range(1, ' ~ count ~ ')))) from (select arraySort(groupArray(key)) as keys from ('
        ~ keys_query ~ ') where rand() % ' ~ [rows // (1000 * count), 1] | max ~ ' = 0) where notEmpty(keys)'
    )) %}
        {% do slices[-1].append('< ' ~ machinery.sql_literal(bound)) %}
        {% do slices.append(['>= ' ~ machinery.sql_literal(bound)]) %}
    {% endfor %}
    {{ return(slices) }}
{% endmacro %}
