{# Computes the planned keys, logs how they differ from the table, and applies that in place. #}
{% macro update_table(plan) %}
    {% set table, key = graph.tables[model.relation_name], machinery.option("rebuild_by") %}
    {% if not table.is_intact %} {% do machinery.adopt(table) %} {% endif %}
    {% set keys, id = machinery.keys_to_compute(table, plan), invocation_id[:8] %}
    {% if keys == "" %} {% do table.state.update(read=plan.read) %} {{ return("up to date") }} {% endif %}

    {# Rows are replaced by the unit. A key that gains a place then needs no delete. #}
    {% set unit = (table.state.get("place", []) + [key]) | join(", ") %}
    {% for slice in machinery.slices(plan, keys) %}
        {% set these = (
            "select key from (" ~ keys ~ ") where " ~ slice | replace("$key", "key")
            if keys and slice
            else keys
        ) %}
        {% do machinery.log_changes(
            id, unit, machinery.apply_scopes(slice, these), machinery.key_filter(this, key, slice, these)
        ) %}
    {% endfor %}
    {% set rows = machinery.commit_changes(table, id, unit, plan.read) %}
    {{ return(rows ~ " rows changed" ~ (", of all keys" if not keys) if rows else "up to date") }}
{% endmacro %}

{# Logs the units in which `rows` differ from those rows of the table that meet `condition`. #}
{% macro log_changes(id, unit, rows, condition) %}
    {% set log = machinery.aid("changes", model) %}
    {% if log not in graph.catalog %}
        {% do machinery.create_table(
            log,
            "select *, toInt8(0) as _sign, toLowCardinality('') as _version from " ~ this,
            "partition by _version order by tuple() settings min_bytes_for_wide_part = 1e9, auto_statistics_types = ''",
            is_empty=true,
        ) %}
        {% do graph.catalog.update({log: {}}) %}
    {% endif %}
    {% call machinery.write() %}
        insert into {{ log }}
        select *, '{{ id }}' from (
            select *, 1 as _sign from ({{ rows }})
            union all
            select *, -1 as _sign from {{ this }} where {{ condition }}
        )
        qualify sum({{ machinery.row_hash("_sign") }} * _sign) over (partition by {{ unit }}) != 0
    {% endcall %}
{% endmacro %}

{# Makes what was logged under `id` the table's next version, and gives the number of its rows. #}
{% macro commit_changes(table, id, unit, read) %}
    {% set state = table.state %}
    {% set changes = machinery.changed_rows(model, [id]) %}
    {% set outline = ", (" ~ machinery.outline_of(model) ~ ") as outline" if table.rows >= var("small_table_rows") %}
    {% set logged = machinery.fetch("select count() as rows, sum(_sign) as gain" ~ outline ~ " from " ~ changes)[0] %}
    {% if not logged.rows %} {% do state.update(read=read) %} {{ return(0) }} {% endif %}

    {% if state.indexed_by %}
        {% do machinery.extend_index("(select * from " ~ changes ~ " and _sign > 0)", state) %}
    {% endif %}
    {% do table.update(rows=table.rows + logged.gain) %}
    {% do table.update(version=[id, table.rows, logged.rows] | join(":")) %}
    {# The commit. If the run dies before its end, the next one applies the change again. #}
    {% do state.update(read=read, rows=table.rows, history=state.history + [table.version], applying=unit) %}
    {% do machinery.save_records([model.unique_id]) %}
    {% set has_deletes = logged.gain < logged.rows %}
    {% do machinery.apply_changes(model, state, has_deletes) %}
    {# This spares a large table its count, unless another has written to it since the run began. #}
    {% if (has_deletes or table.is_masked) and logged.outline == table.outline %}
        {% do state.update(machinery.fetch(machinery.outline_of(model))[0]) %}
        {% do table.update(outline=state.outline) %}
    {% endif %}
    {% if state.counted_by %}
        {% do machinery.write(
            "insert into "
            ~ machinery.aid("counts", model)
            ~ machinery.counted(changes, "sum(_sign)", state.counted_by)
        ) %}
    {% endif %}
    {% do state.pop("applying") %}
    {% do machinery.trim_log(state) %}
    {{ return(logged.rows) }}
{% endmacro %}

{# With `has_deletes`, it is safe to repeat. A second subquery in the delete could make ClickHouse wait for itself. #}
{% macro apply_changes(node, state, has_deletes=true) %}
    {% set changes, unit = machinery.changed_rows(node, state.history[-1:]), state.applying %}
    {% if has_deletes %}
        {% do machinery.wait_for_replicas(machinery.aid("changes", node)) %}
        {% call machinery.write() %}
            delete from {{ node.relation_name }} where ({{ unit }}) in (select {{ unit }} from {{ changes }})
        {% endcall %}
    {% endif %}
    {% call machinery.write() %}
        insert into {{ node.relation_name }} select * except (_sign, _version) from {{ changes }} and _sign > 0
    {% endcall %}
{% endmacro %}

{# Goes on from a write by hand. The log is not the whole story then, so children start over. #}
{% macro adopt(table) %}
    {% do table.state.update(
        history=[table.version], rows=table.rows, mutation=table.mutation, outline=table.outline
    ) %}
    {% do table.state.update(indexed_by=[], counted_by=[], place=[], has_inserts=machinery.option("keeps_inserts")) %}
    {% do table.update(is_intact=true) %}
{% endmacro %}

{# A child that is more than 100 versions behind is rebuilt. Versions that never committed go too. #}
{% macro trim_log(state) %}
    {% if state.history | length > 120 %}
        {% do state.update(history=state.history[-100:]) %}
        {% do machinery.save_records([model.unique_id]) %}
        {% set log = machinery.aid("changes", model) %}
        {% for row in machinery.fetch("select distinct _version from " ~ log) %}
            {% if row._version not in state.history | join %}
                {% do machinery.write("alter table " ~ log ~ " drop partition '" ~ row._version ~ "'") %}
            {% endif %}
        {% endfor %}
    {% endif %}
{% endmacro %}
