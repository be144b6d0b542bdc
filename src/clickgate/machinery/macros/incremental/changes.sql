{# Each table has a change log: the rows that a version took out and put in, in a partition per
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
        {% for by, relation in machinery.find_scopes(query) %}
            {% do key_queries.append('select ' ~ by ~ ' as key from ' ~ changed_rows) if relation == name %}
            {% for on in modules.re.findall('/\*lookup (\S+) through ' ~ relation ~ ' of ' ~ name, query) %}
                {% do key_queries.append('select ' ~ by ~ ' as key from ' ~ relation ~ ' where ' ~ on ~ ' in (select ' ~ on ~ ' from ' ~ changed_rows ~ ')') %}
            {% endfor %}
        {% endfor %}
        {% if changed_rows not in key_queries | join %}{{ return({'reason': parent.node.name ~ ' has changed'}) }}{% endif %}
    {% endfor %}
    {{ return({'key_queries': key_queries}) }}
{% endmacro %}

{# A source has no log. A model on one keeps a row for each of its rows, so the batches to read
   are those whose counts differ. Unlike a watermark, that finds an insert that commits late. #}
{% macro unread_batches(scope, target, key) %}
    select landed.key as key
    from (select {{ scope[0] }} as key, count() as n from {{ scope[1] }} group by key) as landed
    left join (select {{ key }} as key, count() as n from {{ target }} group by key) as taken on landed.key = taken.key
    where landed.n != ifNull(taken.n, 0)
{% endmacro %}

{% macro create_change_log(target) %}
    {% do machinery.run_statement(
        'create or replace table ' ~ machinery.change_log(model) ~ machinery.on_cluster() ~ ' engine = ' ~ machinery.merge_tree()
        ~ ' partition by _version order by tuple() settings min_bytes_for_wide_part = 1000000000'
        ~ " empty as select *, toLowCardinality('') as _version from " ~ target
    ) %}
{% endmacro %}

{# Drops the partitions of all other versions: old ones, and those that never committed. #}
{% macro trim_change_log(versions) %}
    {% for (version,) in machinery.fetch_rows('select distinct _version from ' ~ machinery.change_log(model)) if version not in versions | join %}
        {% do machinery.run_statement('alter table ' ~ machinery.change_log(model) ~ ' drop partition ' ~ machinery.sql_literal(version)) %}
    {% endfor %}
{% endmacro %}
