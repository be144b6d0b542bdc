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
{% macro plain_number(number) -%}
    {%- set text = 'replaceRegexpAll(' ~ number ~ ", '[\\\\p{Zs}’\\\\x27]', ' ')" -%}
    multiIf(
        match({{ text }}, '^[+-]?[1-9]\\d{0,2},\\d{3}$|^\\D*([eE].*)?$'),
        null,
        match({{ text }}, '^[+-]?(\\d*|[1-9]\\d{0,2}((,\\d{3})+|( \\d{3})+))(\\.\\d*)?([eE][+-]?\\d+)?$'),
        replaceRegexpAll({{ text }}, '[, ]', ''),
        match({{ text }}, '^[+-]?(\\d*|[1-9]\\d{0,2}((\\.\\d{3})+|( \\d{3})+))(,\\d*)?$'),
        replaceOne(replaceRegexpAll({{ text }}, '[. ]', ''), ',', '.'),
        null
    )
{%- endmacro %}


{# Rounded, since a float that was 19.99 may come as 19.989999999999998. #}
{% macro decimal_or_null(number, scale=4) -%}
    toDecimal64OrNull(toString(round(toDecimal128OrNull({{ plain_number(number) }}, 18), {{ scale }})), {{ scale }})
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


{# One unit of `currency` in the reporting currency on `day`, from the latest row of `rates`. NULL if that is too old. #}
{% macro rate_for(currency, day, rates='rates') -%}
    multiIf(
        {{ reporting_currency() }} = '' or {{ currency }} in ('', {{ reporting_currency() }}), toDecimal128(1, 14),
        {{ day }} - {{ rates }}.date <= {{ var('max_rate_age_days') | int }}, {{ rates }}.rate,
        null
    )
{%- endmacro %}


{# The rates, for a model whose rows have a `date`. A changed one rebuilds those of its day and later. #}
{% macro rates_by_date() -%}
    select currency, date, rate from {{ looked_up(ref('exchange_rate'), 'date', this, as_of=true) }}
{%- endmacro %}


{# An amount without its rate counts as nothing, and `unconverted_revenue` is red. #}
{% macro converted(amount, rate) -%}
    toDecimal64(round(toDecimal128(ifNull({{ amount }}, 0), 4) * ifNull({{ rate }}, 0), 4), 4)
{%- endmacro %}


{# For dds.reconciliation: how an amount as it was stated becomes the one that is counted. #}
{% macro counting_steps(currency, stated, counted) -%}
    [
        ('converted', {{ currency }}, -{{ stated }}),
        ('converted', {{ reporting_currency() }}, {{ counted }}),
        ('counted', {{ reporting_currency() }}, {{ counted }})
    ]
{%- endmacro %}
