{# The rows of `relation` whose `by` value is being rebuilt. As compiled it is the whole table; a build swaps
   the marker for a condition. `by` names, in the parent's columns, the same thing as the model's `rebuild_by`.
   The columns in `without` are left out, so a change to them alone rebuilds nothing. #}
{% macro scoped(relation, by, without=[]) -%}
    (select *{{ ' except (' ~ without | join(', ') ~ ')' if without }} from {{ relation }} where true /*scope {{ by }} of {{ relation }}*/)
{%- endmacro %}

{# All of `relation`, to be joined on the column `on` to `through`, which is a scoped parent or `this`. When some
   of its rows change, only the keys that have those values are rebuilt; with `as_of`, also those with later ones. #}
{% macro looked_up(relation, on, through, as_of=false) -%}
    (select * from {{ relation }} /*{{ 'as of' if as_of else 'lookup' }} {{ on }} through {{ through }} of {{ relation }}*/)
{%- endmacro %}

{# Triples of `without`, `by` and `relation`. #}
{% macro find_scopes(query) %}
    {{ return(modules.re.findall('(?: except \(([\w, ]+)\) from \S+ where )?true /\*scope (.+?) of (\S+?)\*/', query) | unique | list) }}
{% endmacro %}

{# In each of `conditions`, `$key` stands for the key. #}
{% macro key_filter(key, conditions) %}{% for condition in conditions %}{{ condition | replace('$key', '(' ~ key ~ ')') }} and {% endfor %}true{% endmacro %}

{# With `keys`, a query that lists some, the index of each of `tables` says where they are. #}
{% macro apply_scopes(query, conditions, keys=none, tables={}) %}
    {% set scoped = namespace(query=query) %}
    {% for _, by, relation in machinery.find_scopes(query) %}
        {% set filter = machinery.key_filter(by, conditions) ~ (' and ' ~ machinery.has_keys(tables.get(relation), by, keys) if keys else '') %}
        {% set scoped.query = scoped.query | replace('true /*scope ' ~ by ~ ' of ' ~ relation ~ '*/', filter) %}
    {% endfor %}
    {{ return(scoped.query) }}
{% endmacro %}

{# Conditions that cut the keys of `keys_query` into runs of about `slice_rows` rows, to bound memory. Together
   they cover every key. Ids go by their bucket, and other keys by their value, as tables are sorted. #}
{% macro key_slices(keys_query) %}
    {% set rows, is_id = machinery.fetch_rows("select count(key), match(toTypeName(any(key)), 'UUID|String') from (" ~ keys_query ~ ')')[0] %}
    {% set count, slices = (rows / var('slice_rows')) | round(0, 'ceil') | int, [[]] %}
    {% if is_id or count <= 1 %}{{ return(machinery.bucket_slices(count)) }}{% endif %}
    {% for (bound,) in machinery.fetch_rows(
        'select distinct toString(arrayJoin(arrayMap(i -> keys[intDiv(i * length(keys), ' ~ count
        ~ ') + 1], range(1, ' ~ count ~ ')))) from (select arraySort(groupArray(key)) as keys from ('
        ~ keys_query ~ ') where rand() % ' ~ [rows // (1000 * count), 1] | max ~ ' = 0) where notEmpty(keys)'
    ) %}
        {% do slices[-1].append('$key < ' ~ machinery.sql_literal(bound)) %}
        {% do slices.append(['$key >= ' ~ machinery.sql_literal(bound)]) %}
    {% endfor %}
    {{ return(slices) }}
{% endmacro %}

{% macro bucket_slices(count) %}
    {% set slices, bucket, shard = [[]], machinery.bucket('$key'), machinery.shard('$key') %}
    {% for number in range(1, count) %}
        {% set bound = 65536 * number // count %}
        {% do slices[-1].extend([bucket ~ ' < ' ~ bound, shard ~ ' <= ' ~ bound // 1024]) %}
        {% do slices.append([bucket ~ ' >= ' ~ bound, shard ~ ' >= ' ~ bound // 1024]) %}
    {% endfor %}
    {{ return(slices) }}
{% endmacro %}
