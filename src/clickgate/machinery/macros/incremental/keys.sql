{# The rows of `relation` whose `by` is being computed. As compiled it is the whole table; a build swaps the marker
   for a condition. The columns in `without` are left out, so a change to them alone computes nothing. #}
{% macro scoped(relation, by, without=[]) %}
    {% set columns = "* except (" ~ without | join(", ") ~ ")" if without else "*" %}
    {{ return("(select {0} from {1} where true /*scope {2} of {1}*/)".format(columns, relation, by)) }}
{% endmacro %}

{# All of `relation`, to be joined on the column `on` to `through`, which is a scoped parent or `this`. When some
   of its rows change, only the keys that have those values are computed; with `as_of`, also those with later ones. #}
{% macro looked_up(relation, on, through, as_of=false) %}
    {% set how = "as of" if as_of else "lookup" %}
    {{ return("(select * from {0} /*{1} {2} through {3} of {0}*/)".format(relation, how, on, through)) }}
{% endmacro %}

{# Triples of `without`, `by` and `relation`. #}
{% macro find_scopes(query) %}
    {% set scope = "(?: except \\(([\\w, ]+)\\) from \\S+ where )?true /\\*scope (.+?) of (\\S+?)\\*/" %}
    {{ return(modules.re.findall(scope, query) | unique | list) }}
{% endmacro %}

{% macro key_filter(relation, by, slice, keys) -%}
    {{ slice | replace("$key", "(" ~ by ~ ")") or "true" }}
    {{ "and " ~ machinery.has_keys(relation, by, keys) if keys }}
{%- endmacro %}

{% macro apply_scopes(slice, keys=none) %}
    {% set scoped = namespace(sql=sql ~ "\n") %}
    {% for _, by, relation in machinery.find_scopes(sql) %}
        {% set marker = "true /*scope " ~ by ~ " of " ~ relation ~ "*/" %}
        {% set scoped.sql = scoped.sql.replace(marker, machinery.key_filter(relation, by, slice, keys)) %}
    {% endfor %}
    {{ return(scoped.sql) }}
{% endmacro %}

{# The `rows` of the model's largest scoped parent, and a `query` for its keys. #}
{% macro main_parent() %}
    {% set found = [] %}
    {% for _, by, name in machinery.find_scopes(sql) if machinery.option("rebuild_by") %}
        {% do found.append(
            {"name": name, "rows": machinery.rows_of(name), "query": "select " ~ by ~ " as key from " ~ name}
        ) %}
    {% endfor %}
    {{ return(found | max(attribute="rows") or {"rows": 0}) }}
{% endmacro %}

{# Not those of expired lines, which cannot be computed again. #}
{% macro present_keys() -%}
    select {{ machinery.option("rebuild_by") }} as key
    from {{ machinery.main_parent().name if machinery.option("stream") else this }}
{%- endmacro %}

{# A query, or none for all keys, or empty for no key. #}
{% macro keys_to_compute(table, plan) %}
    {% set keys, parent = plan.queries, machinery.main_parent() %}
    {% set is_small = parent.rows < var("small_table_rows") and not table.state.has_inserts %}
    {% if machinery.option("stream") %}
        {% set batches = machinery.unread_batches(parent.name) %}
        {% set unread = machinery.fetch("select sum(rows) as rows from (" ~ batches ~ ")")[0].rows %}
        {% do plan.update(rows=plan.rows + unread) %}
        {% if unread %} {% do keys.append("select key from (" ~ batches ~ ")") %} {% endif %}
    {% elif keys and (is_small or plan.stands_alone is false) %} {{ return(none) }}
    {% endif %}
    {% if not keys %} {{ return(none if keys is none else "") }}{% endif %}
    {# Until it is known that keys stand alone, they are computed together. #}
    {% if not (plan.stands_alone or table.state.has_inserts) %}
        {% do keys.append(machinery.present_keys()) %} {% do plan.update(rows=plan.rows + table.rows) %}
    {% endif %}
    {{ return("select assumeNotNull(key) as key from (" ~ keys | join(" union all ") ~ ") where key is not null") }}
{% endmacro %}

{# Computes every second one of a few keys on their own. If they come out as the table has them, keys stand alone. #}
{% macro mixes_keys(table) %}
    {% set key, limit = machinery.option("rebuild_by"), [var("small_table_rows"), var("slice_rows")] | min %}
    {% set is_small = table.rows < 2 or machinery.main_parent().rows < limit %}
    {% if is_small or not key or table.state.has_inserts or table.state.tried == table.version %}
        {{ return(false) }}
    {% endif %}
    {% set few = machinery.fetch(
        "select distinct toString(key) as text, toTypeName(key) as type from ("
        ~ machinery.present_keys()
        ~ ") limit 8"
    ) | sort(attribute="text", reverse=true) %}
    {% if few | length < 2 %} {{ return(false) }}{% endif %}
    {% set sample = machinery.literals((few[::2] if few[3] else few) | map(attribute="text")) %}
    {% set keys = "select cast(arrayJoin([" ~ sample ~ "]), " ~ machinery.literals([few[0].type]) ~ ") as key" %}
    {% set query %}
        select sum(row_hash) != 0 as differs from (
            select {{ machinery.row_hash() }} as row_hash from ({{ machinery.apply_scopes("", keys) }})
            union all
            select -{{ machinery.row_hash() }} from {{ this }} where {{ machinery.has_keys(this, key, keys) }}
        )
    {% endset %}
    {% if machinery.fetch(query)[0].differs %} {{ return(true) }}{% endif %}
    {% do table.state.update(tried=table.version, stands_alone=true if few[3] else none) %}
    {{ return(false) }}
{% endmacro %}

{# Conditions on `$key` that cut the work into runs of about `slice_rows` rows, to bound memory. Times and numbers go
   by their value, and ids by their bucket, as tables are sorted. #}
{% macro slices(plan, keys=none) %}
    {% set all = {"query": keys, "rows": plan.rows} if keys else machinery.main_parent() %}
    {% if all.rows <= var("slice_rows") or plan.stands_alone is false or machinery.option("stream") and not keys %}
        {{ return([""]) }}
    {% endif %}
    {% set found = machinery.fetch(
        "select count(key) as rows, toTypeName(any(key)) as type from (" ~ all.query ~ ")"
    )[0] %}
    {% set count = ((all.rows if keys else found.rows) / var("slice_rows")) | round(0, "ceil") | int %}
    {% if count < 2 or not modules.re.match("(Nullable.)?(Date|U?Int)", found.type) %}
        {{ return(machinery.bucket_slices(count) if count > 1 else [""]) }}
    {% endif %}
    {% set query %}
        with arraySort(groupArraySample(10000, 1)(key)) as sample
        select arrayDistinct(
            arrayMap(n -> toString(sample[intDiv(n * length(sample), {{ count }}) + 1]), range(1, {{ count }}))
        ) as bounds
        from ({{ all.query }})
    {% endset %}
    {% set slices = ["true"] %}
    {% for bound in machinery.fetch(query)[0].bounds %}
        {% do slices.extend([slices.pop() ~ " and $key < '" ~ bound ~ "'", "$key >= '" ~ bound ~ "'"]) %}
    {% endfor %}
    {{ return(slices) }}
{% endmacro %}

{% macro bucket_slices(count) %}
    {% set slices, bucket, shard = [], machinery.bucket("$key"), machinery.shard("$key") %}
    {% for number in range(count) %}
        {% set first, last = 65536 * number // count, 65536 * (number + 1) // count - 1 %}
        {% do slices.append(
            "{} between {} and {} and {} between {} and {}".format(
                bucket, first, last, shard, first // 1024, last // 1024
            )
        ) %}
    {% endfor %}
    {{ return(slices) }}
{% endmacro %}
