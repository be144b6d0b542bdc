{# Each table has a change log: the rows that a version took out (`_sign` -1) and put in, in a partition per
   version. Old rows matter too, because a corrected row also changes the day or user that it left. #}

{% macro change_log(node) %}{{ return(machinery.table_in(machinery.layer_database('meta'), 'changes_' ~ node.name)) }}{% endmacro %}

{# How to catch up with `parents`, given the versions last read. The result has `key_queries`,
   which list the keys to rebuild, or else `reason`, which says why everything must be. #}
{% macro find_changes(query, parents, read_versions) %}
    {% set key_queries = [] %}
    {# A view or a stock table can change and keep its version. #}
    {% for name, parent in parents.items() if not parent.built_version or parent.version != read_versions.get(name) %}
        {% set history = parent.state.get('history', []) %}
        {# A parent that is also read outside scoped() can change any row. #}
        {% set is_scoped = modules.re.sub(' through \S+', '', query).count(name) == 2 * query.count(' of ' ~ name ~ '*/') > 0 %}
        {% if not is_scoped or read_versions.get(name) not in history or history[-1] != parent.version %}
            {{ return({'reason': parent.node.name ~ ' has changed'}) }}
        {% endif %}
        {% set versions = history[history.index(read_versions[name]) + 1:] | map('truncate', 36, true, '', 0) %}
        {% set changed_rows = machinery.change_log(parent.node) ~ ' where _version in (' ~ machinery.sql_literals(versions) ~ ')' %}
        {% do key_queries.extend(machinery.changed_keys(query, name, changed_rows)) %}
        {% if changed_rows not in key_queries | join %}{{ return({'reason': parent.node.name ~ ' has changed'}) }}{% endif %}
    {% endfor %}
    {{ return({'key_queries': key_queries}) }}
{% endmacro %}

{# Queries for the keys of `query` that the changed rows of its parent `name` bear on. #}
{% macro changed_keys(query, name, changed_rows) %}
    {% set found, keys_of = [], [(this | string, machinery.option('rebuild_by'))] %}
    {% for without, by, relation in machinery.find_scopes(query) %}
        {% do keys_of.append((relation, by)) %}
        {% set cancels_out = ' group by key, sipHash128(toString(tuple(* except (_sign, _version, ' ~ without ~ ')))) having sum(_sign) != 0' %}
        {% do found.append('select ' ~ by ~ ' as key from ' ~ changed_rows ~ (cancels_out if without else '')) if relation == name %}
    {% endfor %}
    {% for how, on, through in modules.re.findall('/\*(lookup|as of) (\S+) through (\S+) of ' ~ name ~ '\*/', query) | unique %}
        {% set is_affected = on ~ ' >= (select min(' ~ on ~ ') from ' ~ changed_rows ~ ')' if how == 'as of'
            else machinery.has_keys(machinery.known_table(through), on, 'select ' ~ on ~ ' as key from ' ~ changed_rows) %}
        {% for relation, by in keys_of if relation == through %}
            {% do found.append('select ' ~ by ~ ' as key from ' ~ relation ~ ' where ' ~ is_affected) %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro create_log(log, target) %}
    {% do machinery.run_statement(
        'create or replace table ' ~ log ~ machinery.on_cluster() ~ ' engine = ' ~ machinery.merge_tree()
        ~ ' partition by _version order by tuple() settings min_bytes_for_wide_part = 1000000000'
        ~ ", auto_statistics_types = '' empty as select *, toInt8(0) as _sign, toLowCardinality('') as _version from " ~ target
    ) %}
{% endmacro %}

{# Drops the partitions of all other versions: old ones, and those that never committed. #}
{% macro keep_versions(table, versions) %}
    {% set drops = [] %}
    {% for (version,) in machinery.fetch_rows('select _version from ' ~ table ~ ' group by _version') if version not in versions | join %}
        {% do drops.append('drop partition ' ~ machinery.sql_literal(version)) %}
    {% endfor %}
    {% do machinery.run_statement('alter table ' ~ table ~ ' ' ~ drops | join(', ')) if drops %}
{% endmacro %}
