{% macro last_switch(release_id=none) %}
    {% set publications = machinery.own("dq.publications") %}
    {% set query %}
        select
            *, (select max(release_id) from {{ publications }}) + 1 as next_id,
            {{ reporting_date("published_at") }} < {{ reporting_date("now()") }} as is_of_earlier_day
        from {{ publications }} final {{ "where release_id = " ~ release_id | int if release_id }}
        order by number desc limit 1
    {% endset %}
    {% for row in machinery.fetch(query) %} {{ return(dict(row, release=fromjson(row.contents))) }}{% endfor %}
    {{ return({"number": 0, "next_id": 1, "is_done": 1, "release": {}}) }}
{% endmacro %}

{% macro mend_switch() %}
    {% do graph.update(shown=machinery.last_switch()) %}
    {% if not graph.shown.is_done %} {% do machinery.show_release(graph.shown) %} {% endif %}
{% endmacro %}

{% macro switch_to(release, action, release_id=none) %}
    {% set last, before = graph.shown, graph.shown.release %}
    {% if before.marts == release.marts and "rollback" not in (action, last.action) %}
        {{ return(machinery.show_release(last)) }}
    {% endif %}
    {% set keeps, replaced = dict(before.keeps or {}), before.get("marts", {}) %}
    {% if last.is_of_earlier_day %} {% do keeps.update(yesterday=replaced.values() | list) %} {% endif %}
    {% if before.definitions != release.definitions %}
        {% do keeps.update(definition=replaced.values() | list) %}
    {% endif %}
    {% set release = dict(release, cause=machinery.cause_of(before, release, action), replaces=replaced, keeps=keeps) %}
    {% do machinery.show_release(
        {
            "number": last.number + 1,
            "release_id": release_id or last.next_id,
            "action": action,
            "release": release,
        }
    ) %}
    {% if action == "publish" %} {% do machinery.drop_old_copies(release) %} {% endif %}
{% endmacro %}

{% macro cause_of(before, release, action) %}
    {% if not before or action != "publish" %} {{ return(action if before else "first release") }}{% endif %}
    {% for id in machinery.lineage(machinery.nodes_with("alias", "headline_figures"))
        if before.definitions.get(id) != release.definitions.get(id) %}
        {{ return("definition" if before.lines == release.lines else "data and definition") }}
    {% endfor %}
    {{ return("data") }}
{% endmacro %}

{# Makes dm equal to a release. A kill can come between two marts, so it stores the intent, and can be repeated. #}
{% macro show_release(switch) %}
    {% set dm, kept, release = machinery.own("dm"), machinery.own("dm_releases"), switch.release %}
    {% set shown, copies, pairs, additions = machinery.tables_in(dm), machinery.tables_in(kept), [], [] %}
    {% for name, copy in release.marts.items()
        if shown.get(name, {}).print != copies[copy].print or not switch.is_done and release.replaces[name] != copy %}
        {% set staged, mart = machinery.scratch(switch.number ~ "_" ~ name), machinery.table_in(dm, name) %}
        {% do machinery.copy_mart(kept, copies[copy], staged) %}
        {% do pairs.append(staged ~ " and " ~ mart) if name in shown else additions.append(staged ~ " to " ~ mart) %}
    {% endfor %}
    {% if not switch.is_done %}
        {% do machinery.record_switch(switch, 0) %}
        {% if release.marts.headline_figures %}
            {% call machinery.write() %}
                insert into {{ machinery.own("dq.restatements") }}
                    (publication, release_id, cause, day, figure, old, new)
                select {{ machinery.literals([switch.number, switch.release_id, release.cause]) }},
                    day, figure, old, new
                from ({{ restated_figures(machinery.table_in(kept, release.marts.headline_figures)) }})
                where {{ switch.number }} not in (select publication from {{ machinery.own("dq.restatements") }})
            {% endcall %}
        {% endif %}
    {% endif %}
    {% do machinery.move_tables("exchange tables", pairs) %}
    {% do machinery.move_tables("rename table", additions) %}
    {% if not switch.is_done %}
        {% for name in release.replaces if name not in release.marts %}
            {% do machinery.drop_tables([machinery.table_in(dm, name)]) %}
        {% endfor %}
        {% do machinery.record_switch(switch, 1) %}
        {% do switch.update(is_done=1) %}
        {% do print("Release " ~ switch.release_id ~ " is published.") %}
    {% endif %}
{% endmacro %}

{% macro record_switch(switch, is_done) %}
    {% call machinery.write() %}
        insert into {{ machinery.own("dq.publications") }} (number, release_id, action, is_done, run_id, contents)
        values ({{ machinery.literals(
            [switch.number, switch.release_id, switch.action, is_done, machinery.run_id(), tojson(switch.release)]
        ) }})
    {% endcall %}
{% endmacro %}
