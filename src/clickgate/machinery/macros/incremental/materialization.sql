{#
    A table that always equals its select, at the cost of what changed. docs/architecture.md has the design,
    and the keys of `meta`.
#}
{% materialization exact_incremental, adapter = "clickhouse" %}
    {% set stock = ["ttl", "settings", "query_settings", "primary_key", "indexes", "projections", "sql_header"] %}
    {% set has_stock_config = model.config.items() | selectattr(0, "in", stock) | selectattr(1) | first %}
    {% set engine = config.get("engine", "MergeTree") | replace("Replicated", "") | replace("()", "") %}
    {% if has_stock_config or model.contract.enforced or engine != "MergeTree" %}
        {% do machinery.refuse_to_lose_history("as a plain table") %}
        {% do graph.tables.pop(model.relation_name, none) %}
        {{ return(materialization_table_clickhouse()) }}
    {% endif %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks) }}

    {% set rows_before = machinery.rows_of(model.relation_name) %}
    {% do machinery.erase_lines() %}
    {% set plan = machinery.plan_build() %}
    {% set outcome = machinery.rebuild(plan) if plan.reason else machinery.update_table(plan) %}
    {% set table = graph.tables[model.relation_name] %}
    {% if plan.stands_alone is none and machinery.mixes_keys(table) %}
        {% set outcome = machinery.rebuild(dict(plan, reason="its keys do not stand alone", stands_alone=false)) %}
        {% set table = graph.tables[model.relation_name] %}
    {% endif %}
    {% do machinery.write_comments(table) %}
    {% do machinery.build_aids(table) %}

    {% do apply_grants(this, config.get("grants")) %}
    {{ run_hooks(post_hooks) }}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {% do store_raw_result("main", message=outcome, code="OK", rows_affected=table.rows - rows_before) %}
    {{ return({"relations": [this.incorporate(type="table")]}) }}
{% endmaterialization %}

{# A `reason` to rebuild it whole, or the `queries` for the keys to compute, of which none means all. #}
{% macro plan_build() %}
    {% set table, is_stream = graph.tables.get(model.relation_name), machinery.option("stream") %}
    {% set code = modules.re.sub("(?m)^\\s*--.*", "", sql).split() | join(" ") %}
    {% set read = machinery.parents_of(model) | select("in", code) | list %}
    {% set parents = machinery.tracked(read) %}
    {% set is_separable, key = machinery.option("is_separable"), machinery.option("rebuild_by") %}
    {% set own_sql = modules.re.sub("(?s)/\\*<\\*/.*?/\\*>\\*/", "", sql) %}
    {% set plan = {
        "read": dict(zip(parents, parents.values() | map(attribute="version"))),
        "definition": local_md5(
            own_sql ~ [key, is_separable, config.get("order_by"), config.get("partition_by")]
        ),
    } %}
    {% if not is_separable and machinery.may_mix_keys(code) %} {% do plan.update(stands_alone=false) %}
    {% elif table.state and table.state.definition == plan.definition %}
        {% do plan.update(stands_alone=table.state.stands_alone) %}
    {% else %} {% do plan.update(stands_alone=true if is_stream and not is_separable else none) %}
    {% endif %}

    {% if should_full_refresh() %} {% do plan.update(reason="full refresh") %}
    {% elif not table %} {% do plan.update(reason="first build") %}
    {% elif table.state.definition != plan.definition %} {% do plan.update(reason="its definition has changed") %}
    {% elif not (table.is_intact or is_stream or machinery.option("keeps_inserts")) %}
        {% do plan.update(reason="it was changed by hand") %}
    {% elif not is_stream and (read | length > parents | length or machinery.is_volatile(code, parents)) %}
        {% do plan.update(queries=none) %}
    {% else %} {% do plan.update(machinery.find_changes(sql, parents, table.state.read)) %}
    {% endif %}
    {% if not plan.reason and plan.queries != [] and not key %}
        {% do plan.update(reason="it has no rebuild_by") %}
    {% endif %}
    {{ return(plan) }}
{% endmacro %}

{# It says so, or reads the clock, or a table that is none of `parents`. The secret never changes. #}
{% macro is_volatile(code, parents) %}
    {% set named = modules.re.findall('(?i)\\b(?:from|(?<!array )join) ([\\w`"]+\\.[\\w`"]+)', code) %}
    {% set is_unsteady = machinery.option("is_volatile") or modules.re.search(machinery.unsteady_sql(), code) %}
    {% set secret = machinery.shared("stg.erasure_secret") %}
    {{ return(is_unsteady or named | reject("in", parents) | reject("eq", secret) | first) }}
{% endmacro %}

{% macro write_comments(table) %}
    {% set docs = local_md5(tojson([model.description, model.columns])) %}
    {% if table.state.docs != docs %}
        {% set present = machinery.columns_of(this) %}
        {% set comments %}
            modify comment {{ machinery.literals([model.description | trim]) }}
            {% for name, column in model.columns.items() if name in present %}
                , comment column `{{ name }}` {{ machinery.literals([column.description | trim]) }}
            {% endfor %}
        {% endset %}
        {% do machinery.alter_table(this, comments) %}
        {% do table.state.update(docs=docs) %}
    {% endif %}
{% endmacro %}

{# A join, a window, a subquery or a limit may carry one key's rows into another's. #}
{% macro may_mix_keys(code) %}
    {% set words = "(?i)\\b((?<!array )join|over|limit|with fill|neighbor|running\\w+)\\b" %}
    {{ return(modules.re.search(words ~ "|(?<!from )(?<!as )\\( ?(select|with)\\b", code)) }}
{% endmacro %}
