{# Makes dm show a release. A kill can come between two marts, so dq.publications has the intent
   first, and repeating is safe. #}
{% macro last_switch(release_id=none) %}
    {% for number, id, action, is_done, release in machinery.fetch_rows(
        'select number, release_id, action, is_done, contents from ' ~ machinery.layer_database('dq') ~ '.publications final '
        ~ ('where release_id = ' ~ release_id | int if release_id else '') ~ ' order by number desc limit 1'
    ) %}
        {{ return({'number': number, 'release_id': id, 'action': action, 'is_done': is_done, 'release': fromjson(release)}) }}
    {% endfor %}
    {{ return({}) }}
{% endmacro %}

{% macro mend_switch() %}
    {% set last = machinery.last_switch() %}
    {% do machinery.show_release(last) if last and not last.is_done %}
{% endmacro %}

{% macro switch_to(release, action, release_id=none) %}
    {% set last = machinery.last_switch() %}
    {% if last and last.release.marts == release.marts and 'rollback' not in (action, last.action) %}
        {% do machinery.show_release(last) %}
    {% else %}
        {% set release_id = release_id or machinery.fetch_rows('select max(release_id) + 1 from ' ~ machinery.layer_database('dq') ~ '.publications')[0][0] %}
        {% do machinery.show_release({
            'number': last.get('number', 0) + 1, 'release_id': release_id, 'action': action,
            'release': dict(release, cause=machinery.cause_of(last.release, release, action), replaces=last.release.marts | list if last else []),
        }) %}
        {% do machinery.drop_old_releases() if action == 'publish' %}
    {% endif %}
{% endmacro %}

{% macro show_release(switch) %}
    {% set dm, kept, copies = machinery.layer_database('dm'), machinery.layer_database('dm_releases'), switch.release.marts %}
    {% set present, shown, definitions = machinery.tables_in(dm), machinery.inspect_names(dm, copies), machinery.tables_in(kept) %}
    {% set staged, states, pairs, additions = {}, [], [], [] %}
    {% do adapter.create_schema(machinery.table_in(dm, '')) if not present %}
    {% for name, copy in copies.items() if shown.get(name, {}).state != {'copy_of': copy, 'version': shown.get(name, {}).version} %}
        {% set table = machinery.scratch_table(switch.number ~ '_' ~ name) %}
        {% do machinery.copy_mart(machinery.table_in(kept, copy), definitions[copy], table, true) %}
        {% do staged.update({table.identifier: copy}) %}
        {% do pairs.append(table ~ ' and ' ~ machinery.table_in(dm, name)) if name in present else additions.append(table ~ ' to ' ~ machinery.table_in(dm, name)) %}
    {% endfor %}
    {% for name, table in machinery.inspect_names(machinery.layer_database('meta'), staged).items() %}
        {% do states.append([table.uuid, tojson({'copy_of': staged[name], 'version': table.version})]) %}
    {% endfor %}
    {% do machinery.insert_rows('meta', 'table_states (table_uuid, state)', states) %}

    {% if not switch.is_done %}
        {% do machinery.record_switch(switch, 0) %}
        {% do machinery.record_restatements(switch, machinery.table_in(kept, copies.headline_figures)) if copies.headline_figures %}
    {% endif %}
    {% do machinery.move_tables('exchange tables', pairs) %}
    {% do machinery.move_tables('rename table', additions) %}
    {% if not switch.is_done %}
        {% do machinery.drop_tables(dm, switch.release.replaces | reject('in', copies)) %}
        {% do machinery.record_switch(switch, 1) %}
        {% do print('Release ' ~ switch.release_id ~ ' is published.') %}
    {% endif %}
{% endmacro %}

{% macro record_switch(switch, is_done) %}
    {% do machinery.insert_rows('dq', 'publications (number, release_id, action, is_done, run_id, contents)', [
        [switch.number, switch.release_id, switch.action, is_done, machinery.run_id(), tojson(switch.release)]
    ]) %}
{% endmacro %}

{% macro drop_old_releases() %}
    {% set wanted, kept = [], machinery.layer_database('dm_releases') %}
    {% for (release,) in machinery.fetch_rows(
        'select contents from ' ~ machinery.layer_database('dq') ~ '.publications final order by number desc limit 1 by release_id limit '
        ~ [var('releases_kept', 5) | int, 1] | max
    ) %}{% do wanted.extend(fromjson(release).marts.values()) %}{% endfor %}
    {% do machinery.drop_tables(kept, machinery.tables_in(kept) | reject('in', wanted)) %}
{% endmacro %}
