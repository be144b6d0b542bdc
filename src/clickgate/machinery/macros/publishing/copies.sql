{# By name. Two tables with the same `print` have the same columns and files. #}
{% macro tables_in(database) %}
    {% set query %}
        select name, engine, if(engine = 'View', body, '') as view, hex(sipHash64(body, ifNull(files, 0))) as print
        from (
            select name, engine, replaceRegexpOne(create_table_query, '^CREATE \\w+ (`[^`]*`|[^ `])+', '') as body
            from system.tables where database = '{{ database }}'
        ) as tables
        left join (
            select table as name, sum(sipHash64(hash_of_all_files)) as files
            from system.parts where active and database = '{{ database }}' group by table
        ) as parts using (name)
    {% endset %}
    {% set rows = machinery.fetch(query) %}
    {% if not rows %} {% do adapter.create_schema(api.Relation.create(schema=database)) %} {% endif %}
    {{ return(dict(zip(rows | map(attribute="name"), rows))) }}
{% endmacro %}

{# A copy of each mart in dm_releases, named after its version, so that releases share the marts that did not change. #}
{% macro keep_copies(marts) %}
    {% set kept, copies, moves = machinery.own("dm_releases"), {}, [] %}
    {% set present, drafts = machinery.tables_in(kept), machinery.tables_in(machinery.draft_database()) %}
    {% for mart in marts %}
        {% set version = tojson([graph.records[mart.unique_id].version, mart.description, mart.columns]) %}
        {% set name = mart.alias ~ "_" ~ local_md5(version)[:12] %}
        {% do copies.update({mart.alias: name}) %}
        {% if name not in present %}
            {# A view on anything but marts would show what no gate has passed. #}
            {% set schemas = machinery.parents_of(mart).values() | map(attribute="schema") | unique | list %}
            {% do machinery.copy_mart(
                mart.schema, drafts[mart.alias], machinery.scratch(name), schemas == [mart.schema]
            ) %}
            {% do moves.append(machinery.scratch(name) ~ " to " ~ machinery.table_in(kept, name)) %}
        {% endif %}
    {% endfor %}
    {% do machinery.move_tables("rename table", moves) %}
    {{ return(copies) }}
{% endmacro %}

{# A copy never merges, which would end the sharing of its files. #}
{% macro copy_mart(database, table, copy, may_stay_view=true) %}
    {% set original = machinery.table_in(database, table.name) %}
    {% if table.engine.endswith("MergeTree") %} {% do machinery.link_table(original, copy, 1000) %}
    {% elif table.view and may_stay_view %}
        {% set body = modules.re.sub(
            "\\b" ~ machinery.draft_database() ~ "(?=`?\\.)", machinery.own("dm"), table.view
        ) %}
        {% do machinery.write("create or replace view " ~ copy ~ machinery.on_cluster() ~ body) %}
    {% else %}
        {% do machinery.create_table(
            copy, "select * from " ~ original, "order by tuple() settings min_parts_to_merge_at_once = 1000"
        ) %}
    {% endif %}
{% endmacro %}

{# Kept are the last releases, yesterday's last one, and the one before the newest change of definition. #}
{% macro drop_old_copies(release) %}
    {% set kept = machinery.own("dm_releases") %}
    {% set query %}
        select format('`{}`.`{}`', database, name) as name from system.tables
        where database = '{{ kept }}'
            and tables.name not in ({{ machinery.literals(release.keeps.values() | sum(start=[""])) }})
            and tables.name not in (
                select arrayJoin(JSONExtractKeysAndValues(contents, 'marts', 'String').2) from (
                    select contents from {{ machinery.own("dq.publications") }} final
                    order by number desc limit 1 by release_id limit {{ [var("releases_kept") | int, 1] | max }}
                )
            )
    {% endset %}
    {% do machinery.drop_tables(machinery.fetch(query) | map(attribute="name")) %}
{% endmacro %}
