{% macro cause_of(before, release, action) %}
    {% if not before or action != 'publish' %}{{ return('first release' if not before else action) }}{% endif %}
    {% for id in machinery.lineage(machinery.marts() | selectattr('alias', 'eq', 'headline_figures'), {}) if before.definitions.get(id) != release.definitions.get(id) %}
        {{ return('definition' if before.lines == release.lines else 'data and definition') }}
    {% endfor %}
    {{ return('data') }}
{% endmacro %}

{% macro record_restatements(switch, figures) %}
    {% set restatements = machinery.layer_database('dq') ~ '.restatements' %}
    {% do machinery.run_statement(
        'insert into ' ~ restatements ~ ' (publication, release_id, cause, day, figure, old, new) select '
        ~ machinery.sql_literals([switch.number, switch.release_id, switch.release.cause]) ~ ', day, figure, old, new from ('
        ~ restated_figures(figures) ~ ') where ' ~ switch.number ~ ' not in (select publication from ' ~ restatements ~ ')'
    ) %}
{% endmacro %}
