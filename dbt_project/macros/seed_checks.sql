{#
    Runs before a seed is loaded, so a mistake leaves the previous seed and the marts as they are.
    The rules are each column's `meta` in the seed's YAML.
#}
{% macro check_seed() %}
    {% if not execute or not model.config.meta.get('is_checked') %}{{ return('') }}{% endif %}
    {% set table = load_agate_table() %}
    {% set header = model.columns.keys() | list %}
    {% if table.column_names | sort != header | sort %}
        {% do refuse_seed(1, 'the header must be ' ~ header | join(',') ~ ', in lower case and separated by commas, but is '
            ~ table.column_names | join(',')) %}
    {% endif %}

    {% set steps = {} %}
    {% for row in table.rows %}
        {% set row_number = loop.index + 1 %}
        {% set values = {} %}
        {% for name, column in model.columns.items() %}
            {% set value = (row[name] or '') | string | trim %}
            {% set rule = column.config.meta %}
            {% do values.update({name: value}) %}
            {% if not value and not rule.get('is_optional') %}
                {% do refuse_seed(row_number, name ~ ' is empty') %}
            {% elif value and not modules.re.fullmatch(rule.get('regex', '.*'), value) %}
                {% do refuse_seed(row_number, name ~ ' is ' ~ value ~ ', but must be ' ~ rule.get('must_be', 'one line')) %}
            {% elif name.endswith('pattern') and modules.re.search('[\\\\^$\[\]]|\.\*|\.\+|^\||\|\s*(\||$)', value) %}
                {% do refuse_seed(row_number, name ~ ' is ' ~ value
                    ~ ', but a pattern is not a regex: use * for any text and | between alternatives') %}
            {% endif %}
        {% endfor %}
        {% if values.get('match_on') == 'page' and modules.re.search('(^|\|)\s*[^/*\s]', values.pattern) %}
            {% do refuse_seed(row_number, 'the page pattern ' ~ values.pattern ~ ' must start with / or *') %}
        {% endif %}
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


{% macro refuse_seed(row_number, problem) %}
    {{ exceptions.raise_compiler_error(model.original_file_path ~ ', row ' ~ row_number ~ ': ' ~ problem ~ '.') }}
{% endmacro %}
