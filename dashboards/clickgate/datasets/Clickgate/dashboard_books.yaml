table_name: dashboard_books
description: One row per order, tracked or not.
main_dttm_col: date
schema: dm
sql: select date, revenue, is_tracked, is_booked from dm.orders
uuid: e593cbe3-4ba5-5fe1-88a8-9baa579c6d76
metrics:
- {metric_name: In the books, expression: countIf(is_booked), d3format: ',d'}
- {metric_name: 'Of those, tracked', expression: countIf(is_booked and is_tracked), d3format: ',d'}
- {metric_name: Share tracked, expression: 'countIf(is_booked and is_tracked) / nullIf(countIf(is_booked), 0)', d3format: .1%}
- {metric_name: 'Tracked, not in the books', expression: countIf(not is_booked), d3format: ',d'}
- {metric_name: Revenue in the books, expression: 'toFloat64(sumIf(revenue, is_booked))', d3format: ',.2f'}
- {metric_name: 'Of that, not tracked', expression: 'toFloat64(sumIf(revenue, not is_tracked))', d3format: ',.2f'}
columns:
- {column_name: date, verbose_name: Date, type: Date, is_dttm: true}
version: 1.0.0
database_uuid: 9f2ea926-0930-5f1a-86cc-604bb30e8e7c
