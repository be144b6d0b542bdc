{# A regex for what reads the clock, chance, a dictionary or a table function.
   `clickgate build` renders this file too, with plain Jinja. #}
{% macro unsteady_sql() -%}
    (?i)\b(now\w*|today|yesterday|curdate|utc_?timestamp|rand\w*|generate\w+|dict\w+|joinGet\w*) ?\(
    {#- #}|\bcurrent_(date|timestamp)|\b(from|(?<!array )join) [\w`"]+\(
{%- endmacro %}
