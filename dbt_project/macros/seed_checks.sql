{#
    Runs before a seed is loaded, so a mistake leaves the previous seed and the marts as they are.
    The rules are each column's `meta` in the seed's YAML.
#}
{% macro check_seed() %}
    {% do machinery.keep_run_alive() %}
    {% if not execute or not model.config.meta.get('is_checked') %}{{ return('') }}{% endif %}
    {% set table = load_agate_table() %}
    {% set header = [] %}
    {% for name, column in model.columns.items() if name in table.column_names or not column.config.meta.get('may_be_absent') %}
        {% do header.append(name) %}
    {% endfor %}
    {% if table.column_names | sort != header | sort %}
        {% do refuse_seed(1, 'the header must be ' ~ header | join(',') ~ ', in lower case and separated by commas, but is '
            ~ table.column_names | join(',')) %}
    {% endif %}

    {% set steps, seen = {}, {} %}
    {% for row in table.rows %}
        {% if not has_text(row) %}{% continue %}{% endif %}
        {% set row_number = loop.index + 1 %}
        {% set values = {} %}
        {% for name, column in model.columns.items() if name in header %}
            {% set value = (row[name] or '') | string | trim %}
            {% set rule = column.config.meta %}
            {% do values.update({name: value}) %}
            {% if not value and not rule.get('is_optional') %}
                {% do refuse_seed(row_number, name ~ ' is empty') %}
            {% elif value and not modules.re.fullmatch(rule.get('regex', '.*'), value) %}
                {% do refuse_seed(row_number, name ~ ' is ' ~ value ~ ', but must be ' ~ rule.get('must_be', 'one line')) %}
            {% elif rule.get('is_unique') and seen.setdefault(modules.re.sub('^(www\.|0+)', '', value.lower()), row_number) != row_number %}
                {% do refuse_seed(row_number, name ~ ' ' ~ value ~ ' is in an earlier row too') %}
            {% endif %}
        {% endfor %}
        {% for name, value in values.items() if name.endswith('pattern') %}
            {% set problem = pattern_problem(value, values.get('match_on') or model.config.meta.get('match_on')) | trim %}
            {% if problem %}{% do refuse_seed(row_number, name ~ ' is ' ~ value ~ ', but ' ~ problem) %}{% endif %}
        {% endfor %}
        {% if 'step' in values %}
            {% do steps.setdefault(values.funnel, []).append((values.step | int, row_number)) %}
        {% endif %}
    {% endfor %}

    {% for funnel, numbered in steps.items() %}
        {% for step, row_number in numbered | sort %}
            {% if step != loop.index %}
                {% do refuse_seed(row_number, 'funnel ' ~ funnel ~ ' has step ' ~ step ~ ' where step ' ~ loop.index ~ ' is due') %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return('') }}
{% endmacro %}


{# Overrides dbt's macro, to skip the blank rows that editors and spreadsheets leave. #}
{% macro load_csv_rows(model, agate_table) %}
    {% do machinery.keep_run_alive() %}
    {% set table = agate_table.where(has_text) if model.config.meta.get('is_checked') else agate_table %}
    {{ return(dbt.load_csv_rows(model, table)) }}
{% endmacro %}


{# Overrides dbt's macro, to add the columns that a file may lack. In column_types, dbt would warn about them. #}
{% macro create_csv_table(model, agate_table) %}
    {% set created = dbt.create_csv_table(model, agate_table) %}
    {% for name, column in model.columns.items() if column.config.meta.get('may_be_absent') %}
        {% for change in ('drop column if exists {}', 'add column {} String') %}
            {% do machinery.write('alter table ' ~ this ~ ' ' ~ change.format(name)) %}
        {% endfor %}
    {% endfor %}
    {{ return(created) }}
{% endmacro %}


{% macro has_text(row) %}
    {{ return(row | reject('none') | join | trim != '') }}
{% endmacro %}


{% macro pattern_problem(pattern, match_on) %}
    {% set octet, groups = '(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)', '([0-9a-fA-F]{1,4}(:[0-9a-fA-F]{1,4}){0,6})' %}
    {% set ipv4 = '(' ~ octet ~ '\.){3}' ~ octet ~ '(/(3[0-2]|[12]?\d))?' %}
    {% set ipv6 = '(([0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|' ~ groups ~ '?::' ~ groups ~ '?)(/(12[0-8]|1[01]\d|\d?\d))?' %}
    {% if match_on == 'ip' %}
        {{ 'must be one address, or a range such as 192.0.2.0/24' if not modules.re.fullmatch(ipv4 ~ '|' ~ ipv6, pattern) }}
    {# In a host, a dot before a star is a dot. #}
    {% elif modules.re.search('[\\\\^$\[\]]|\.\+|^\||\|\s*(\||$)|' ~ ('(^|\|)\s*' if match_on == 'host' else '') ~ '\.\*', pattern) %}
        a pattern is not a regex: use * for any text and | between alternatives
    {% elif match_on == 'host' and modules.re.search('[/:]', pattern) %}
        must be the host alone, without scheme, port or path
    {% elif match_on == 'page' and modules.re.search('(^|\|)\s*[^/*|\s][^/*|\s]*/', pattern) %}
        a page's path must start with / or *
    {% endif %}
{% endmacro %}


{% macro refuse_seed(row_number, problem) %}
    {{ exceptions.raise_compiler_error(model.original_file_path ~ ', row ' ~ row_number ~ ': ' ~ problem ~ '.') }}
{% endmacro %}
