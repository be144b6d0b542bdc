table_name: dashboard_money
description: "One row per touch's share of an order or a refund under the chosen model, and per day and campaign with spend."
main_dttm_col: date
schema: dm
sql: |
  {% set models = quoted(filter_values('model', 'last_non_direct')[:1]) %}
  {% set is_narrowed = get_filters('site') or get_filters('geo_country') or get_filters('device_type') or get_filters('goal') %}
  with
  shares as (
      select date, account, order_id, channel, source, campaign, share, revenue, toDecimal64(0, 4) as refunded
      from dm.credits
      where order_id != '' and model in {{ models }}
      union all
      select date, account, order_id, channel, source, campaign, 0 as share, toDecimal64(0, 4) as revenue, refunded
      from dm.refund_credits
      where model in {{ models }}
  ),
  placed as (
      select account, order_id, true as is_chosen, site, geo_country, device_type
      from dm.sessions
      inner join (select account, order_id, session_id from dm.orders) as orders using (session_id)
      where {{ met_goal(filter_values('goal')) }}
  )
  select
      date, channel, source, campaign, site, geo_country, device_type, share, revenue, refunded, null::Nullable(Decimal(18, 4)) as spend,
      (channel, source, campaign) in (select channel, source, campaign from dm.ad_spend) as is_paid_for
  from shares
  left join placed using (account, order_id)
  {% if is_narrowed %}
  where is_chosen
  {% else %}
  union all
  select date, channel, source, campaign, null, null, null, 0, toDecimal64(0, 4), toDecimal64(0, 4), spend, true
  from dm.ad_spend
  {% endif %}
uuid: f70c104a-e230-5a73-afd1-c8ae65c574d4
metrics:
- {metric_name: Orders, expression: sum(share), d3format: ',.1~f'}
- {metric_name: Revenue, expression: toFloat64(sum(revenue)), d3format: ',.2f'}
- {metric_name: Refunds, expression: toFloat64(sum(refunded)), d3format: ',.2f'}
- {metric_name: Net revenue, expression: toFloat64(sum(revenue - refunded)), d3format: ',.2f'}
- {metric_name: Spend, expression: toFloat64(sum(spend)), d3format: ',.2f'}
- {metric_name: Return on spend, expression: 'toFloat64(sumIf(revenue, is_paid_for)) / nullIf(toFloat64(sum(spend)), 0)',
  d3format: ',.2f'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
- {column_name: site, verbose_name: Site, type: String}
- {column_name: geo_country, verbose_name: Country, type: String}
- {column_name: device_type, verbose_name: Device, type: String}
- {column_name: channel, verbose_name: Channel, type: String}
- {column_name: source, verbose_name: Source, type: String}
- {column_name: campaign, verbose_name: Campaign, type: String}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
