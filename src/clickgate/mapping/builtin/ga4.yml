# GA4's BigQuery export, daily and intraday: support.google.com/analytics/answer/7029846
# Tags come from the URL. The export's own traffic_source is the user's first, not the session's.
blanks: ["(not set)"]

patterns:
  $file: events_(?P<table>intraday)_
  # Other events have a `value` too, which is no revenue.
  "={event_name} {event_params[key=value].value.double_value}": &of_purchase ^purchase (?P<amount>.*)
  "={event_name} {event_params[key=value].value.int_value}": *of_purchase
  "={event_name} {event_params[key=value].value.string_value}": *of_purchase

# There is no event id, and the events of one request share their time.
event_key:
  [event_id, user_domain_id, event_timestamp, event_type, page_url, screen_name, product_id, properties]

fields:
  event_id: batch_event_index
  event_timestamp: event_timestamp
  event_type: event_name
  screen_name:
    - event_params[key=firebase_screen].value.string_value
    - event_params[key=firebase_screen_class].value.string_value
  browser_name: [device.web_info.browser, device.browser]
  browser_language: device.language
  revenue: [ecommerce.purchase_revenue, ecommerce.refund_value, amount]
  order_id:
    - ecommerce.transaction_id
    - event_params[key=transaction_id].value.string_value
    - event_params[key=transaction_id].value.int_value
  currency: event_params[key=currency].value.string_value
  product_id:
    - items[0].item_id
    - items[0].item_name
  page_url: event_params[key=page_location].value.string_value
  referer_url: event_params[key=page_referrer].value.string_value
  os: device.operating_system_version
  os_name: device.operating_system
  device_type: device.category
  user_custom_id: user_id
  user_domain_id: [user_pseudo_id, user_id]
  geo_country: geo.country
  geo_region_name: geo.region

products:
  from: items
  product_id: [item_id, item_name]
  quantity: quantity
  price: price

# Without GA's own, which it may rewrite between the intraday table and the daily one.
properties:
  from: event_params
  name: key
  value: [value.string_value, value.int_value, value.double_value, value.float_value]
  without: [
    ga_*, batch_*, firebase_*, page_location, page_referrer, page_title, engage*, session_engaged,
    entrances, ignore_referrer, debug_mode, source, medium, campaign, campaign_id, term, content,
    gclid, gclsrc, dclid, srsltid, gad_*
  ]

event_types:
  page_view: pageview
  user_engagement: heartbeat

device_types:
  desktop: Computer
  mobile: Mobile
  tablet: Tablet

# GA makes the first two from the event beside them. The others come with nobody at the device.
not_events:
  event_name: [session_start, first_visit, notification_receive, app_remove, app_clear_data]

screen_events:
  event_name: screen_view

provisional_events:
  table: intraday
