{# Empty while the var is unset. For the sample shop's warehouse, `clickgate` gives the shop's. #}
{% macro reporting_currency() -%}
    {{ sql_literal((var('reporting_currency') or env_var('CLICKGATE_SAMPLE_CURRENCY', '')) | string | trim | upper) }}
{%- endmacro %}


{% macro revenue_text(properties) -%}
    {{ property(properties, 'revenue') }}
{%- endmacro %}


{% macro revenue_of(properties) -%}
    {{ decimal_or_null(revenue_text(properties)) }}
{%- endmacro %}


{# Of a browser line. #}
{% macro has_unreadable_revenue() -%}
    (has(parse_errors, 'invalid_revenue') or ifNull(position(properties, 'revenue') > 0 and not isValidJSON(properties), false))
{%- endmacro %}


{#
    Only shapes with one reading go to the decimal parser, which reads "1.234.5" as 1.2345.
    "1,234" may be one and a bit, or over a thousand, so it is neither.
#}
{% macro decimal_or_null(number, scale=4) -%}
    {%- set text = 'replaceRegexpAll(' ~ number ~ ", '[\\\\p{Zs}’\\\\x27]', ' ')" -%}
    toDecimal64OrNull(multiIf(
        match({{ text }}, '^[+-]?[1-9]\\d{0,2},\\d{3}$|^\\D*([eE].*)?$'),
        null,
        match({{ text }}, '^[+-]?(\\d*|[1-9]\\d{0,2}((,\\d{3})+|( \\d{3})+))(\\.\\d*)?([eE][+-]?\\d+)?$'),
        replaceRegexpAll({{ text }}, '[, ]', ''),
        match({{ text }}, '^[+-]?(\\d*|[1-9]\\d{0,2}((\\.\\d{3})+|( \\d{3})+))(,\\d*)?$'),
        replaceOne(replaceRegexpAll({{ text }}, '[. ]', ''), ',', '.'),
        null
    ), {{ scale }})
{%- endmacro %}


{% macro currency_sign() -%}
    (?:[A-Z]{0,2}\\p{Sc}|[A-Z]{3}|kr\\.?|zł|Kč|Ft|Fr\\.)
{%- endmacro %}


{# A spreadsheet's amount without its currency sign. Accountants put a negative one in brackets. #}
{% macro number_in(amount) -%}
    replaceRegexpOne(
        replaceRegexpOne({{ amount }}, '^\\((.*)\\)$|^−(.*)', '-\\1\\2'),
        '^(?:(-?){{ currency_sign() }}\\p{Zs}*(.*)|(.*?)\\p{Zs}*{{ currency_sign() }})$',
        '\\1\\2\\3'
    )
{%- endmacro %}


{# The code for a code or a sign, or empty for none. A sign of several currencies is the reporting one if it can be. #}
{% macro currency_code(text) -%}
    {%- set signs = {
        '€': 'EUR', '£': 'GBP', '₹': 'INR', '₽': 'RUB', '₺': 'TRY', '₩': 'KRW', '₴': 'UAH', '₪': 'ILS',
        'US$': 'USD', 'CA$': 'CAD', 'C$': 'CAD', 'A$': 'AUD', 'AU$': 'AUD', 'NZ$': 'NZD', 'R$': 'BRL',
        'ZŁ': 'PLN', 'KČ': 'CZK', 'FT': 'HUF', 'FR.': 'CHF', '¥': 'JPY CNY',
        '$': 'USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP', 'KR': 'KR SEK NOK DKK ISK', 'KR.': 'KR DKK ISK',
    } -%}
    transform(upperUTF8(ifNull({{ text }}, '')), ['{{ signs | join("', '") }}'], [
        {%- for codes in signs.values() -%}
            {{ reporting_currency() if reporting_currency()[1:-1] in codes.split() else "'" ~ codes.split()[0] ~ "'" }}
            {{- ', ' if not loop.last }}
        {%- endfor -%}
    ])
{%- endmacro %}


{# One unit of `currency` in the reporting currency, given the rate that was found for it. NULL if that lacks. #}
{% macro rate_for(currency, rate) -%}
    if({{ reporting_currency() }} = '' or {{ currency }} in ('', {{ reporting_currency() }}), toDecimal64(1, 10), {{ rate }})
{%- endmacro %}


{# An amount without its rate counts as nothing, and `unconverted_revenue` is red. #}
{% macro converted(amount, rate) -%}
    toDecimal64(round(toDecimal128(ifNull({{ amount }}, 0), 4) * ifNull({{ rate }}, 0), 4), 4)
{%- endmacro %}
