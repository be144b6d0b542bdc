{% macro is_refund(event_type, properties) -%}
    (
        ifNull(match({{ event_type }}, '(?i)^(refund|order[ _]refunded)$'), false)
        or ifNull(startsWith({{ revenue_text(properties) }}, '-'), false)
    )
{%- endmacro %}


{% macro is_cancellation(event_type) -%}
    ifNull(match({{ event_type }}, '(?i)^(order[ _]cancell?ed|cancel[ _]order)$'), false)
{%- endmacro %}


{# Beside `products`, the properties that an order and its items are made from. An erasure keeps these, and no others. #}
{% macro order_properties() -%}
    order_id account revenue total amount value currency tax shipping refund_id product_id sku quantity price
{%- endmacro %}


{% macro is_product_view(event_type) -%}
    ifNull(match({{ event_type }}, '(?i)^(product[ _]view(ed)?|view_item)$'), false)
{%- endmacro %}


{# The order that an event speaks of, or empty. With revenue and no id, it is an order of its own. #}
{% macro order_id_of(properties, event_type, own_id) -%}
    multiIf(
        {{ properties }} is null,
        '',
        {{ is_id(property(properties, 'order_id')) }},
        {{ id_without_address(property(properties, 'order_id')) }},
        {{ revenue_of(properties) }} is not null or {{ is_refund(event_type, properties) }},
        {{ own_id }},
        ''
    )::String
{%- endmacro %}


{% macro own_order_id(event_id) -%}
    'event-' || lower(hex(sipHash64({{ event_id }})))
{%- endmacro %}


{# Ids match in any letter case, with or without a leading # or a spreadsheet's .0. NULL for none. #}
{% macro id_key(order_id) -%}
    nullIf(replaceRegexpAll(lowerUTF8({{ order_id }}), '^#\\s*|^gid://shopify/order\\w*/|[.]0$', ''), '')
{%- endmacro %}


{# Most rows have no order, and NULL is no key. #}
{% macro order_key() -%}
    nullIf(order_id, '')
{%- endmacro %}


{# Of a row of `table_row`. #}
{% macro customer_key() -%}
    if(kind = 'customers', {{ person_of('customer_id') }}, null)
{%- endmacro %}


{# What a journey leads to: a converted session, or an order. #}
{% macro outcome_key() -%}
    ifNull(toString(conversion_session_id), order_id)
{%- endmacro %}


{# From the JSON of a list of products. #}
{% macro products_in(list) -%}
    arrayFilter(product -> product.1 != '', arrayMap(
        product -> (
            trimBoth(if(product.1 != '', product.1, product.2)),
            ifNull({{ decimal_or_null('product.3') }}, 1),
            ifNull({{ decimal_or_null(number_in('product.4')) }}, 0)
        ),
        JSONExtract({{ list }}, 'Array(Tuple(product_id String, sku String, quantity String, price String))')
    ))::Array(Tuple(product_id String, quantity Decimal(18, 4), price Decimal(18, 4)))
{%- endmacro %}


{% macro is_cancelled(status) -%}
    has([{% for name in var('cancelled_statuses') %}{{ sql_literal(name | lower) }}, {% endfor %}'cancelled'], lowerUTF8({{ status }}))
{%- endmacro %}


{# Not paid, and so no order, but it may become one. A mapping gives this status. #}
{% macro is_no_sale(status) -%}
    ({{ status }} = 'no_sale')
{%- endmacro %}


{% macro is_usual_status(status) -%}
    match({{ status }}, '(?i)^(|(partial(ly)?[ _-])?(paid|refunded|shipped|fulfilled)|completed?|confirmed|processing|delivered|closed|succeeded)$')
{%- endmacro %}


{# A touch's weight under each attribution model. Whole numbers, so that revenue can be shared out exactly. #}
{% macro attribution_weights(number, touches, is_last_non_direct) -%}
    map(
        'first_touch', toInt64({{ number }} = 1),
        'last_touch', toInt64({{ number }} = {{ touches }}),
        'last_non_direct', toInt64({{ is_last_non_direct }}),
        'linear', toInt64(1),
        -- 40% each for the first and the last, and 20% for those between.
        'position_based', toInt64(if({{ touches }} > 2 and ({{ number }} = 1 or {{ number }} = {{ touches }}), 2 * ({{ touches }} - 2), 1))
    )
{%- endmacro %}


{# The part `weight` of `total`. The running sum `so_far` is what is rounded, so the parts add up exactly. #}
{% macro part_of(amount, weight, so_far, total) -%}
    {%- set units = 'toInt128(toDecimal128(' ~ amount ~ ', 4) * 10000)' -%}
    toDecimal64(toDecimal128(
        intDiv({{ units }} * {{ so_far }}, {{ total }}) - intDiv({{ units }} * ({{ so_far }} - {{ weight }}), {{ total }}), 4
    ) / 10000, 4)
{%- endmacro %}


{# Tags and ad platforms differ in letter case. #}
{% macro campaign_key(source, campaign) -%}
    lowerUTF8(concat({{ source }}, '/', {{ campaign }}))::String
{%- endmacro %}


{# As integers, so that the result does not depend on the order of the rows. #}
{% macro sum_of_shares(share) -%}
    sum(toInt128(round({{ share }} * 1e15))) / 1e15
{%- endmacro %}


{# A rejected row that would never have counted. #}
{% macro is_harmless(error_reason) -%}
    {{ error_reason }} in ('totals_row', 'no_sale')
{%- endmacro %}
