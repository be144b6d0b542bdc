{# What reads the clock, chance, a dictionary or a table function. `clickgate build` renders this too. #}
{% macro unsteady_sql() -%}
    (?i)\b(now\w*|today|yesterday|curdate|utc_?timestamp|rand\w*|generate\w+|dict\w+|joinGet\w*) ?\(
    {#- #}|\bcurrent_(date|timestamp)|\b(from|(?<!array )join) [\w`"]+\(
{%- endmacro %}

{# A join, a window, a subquery or a limit may carry one key's rows into another's. #}
{% macro mixing_sql() -%}
    (?i)\b((?<!array )join|over|limit|with fill|neighbor|running\w+)\b|(?<!from )(?<!as )\( ?(select|with)\b
{%- endmacro %}
