# GA4's BigQuery export, daily and intraday: support.google.com/analytics/answer/7029846
# Its traffic_source is the user's first, and its session_traffic_source_last_click repeats an
# earlier campaign on a direct visit. So tags come from what the page view itself collected.
recognised_by: [[event_name, event_timestamp, user_pseudo_id], [event_name, event_timestamp, event_params]]
blanks: ["(not set)", "(direct)", "(none)", "(organic)", "(referral)"]
event_order: [batch_page_id, batch_ordering_id, batch_event_index]

patterns:
  $file: events_(?P<table>intraday)_
  # Other events have a `value` too, which is no revenue.
  "={event_name} {event_params[key=value].value.double_value}": &of_purchase ^purchase (?P<amount>.*)
  "={event_name} {event_params[key=value].value.int_value}": *of_purchase
  "={event_name} {event_params[key=value].value.string_value}": *of_purchase
  # An app store's has its value in millionths.
  "={event_name}/{event_params[key=value].value.int_value}": ^(?:in_app_purchase|app_store_subscription_(?:convert|renew))/(?P<millionths>.*)
  # Only the Measurement Protocol sends a web stream an event with no page.
  "={platform}{event_params[key=page_location].value.string_value?}": ^(?P<pageless>WEB)$
  event_params[key=page_location].value.string_value: '[?&](?P<tagged>utm_)(?:source|medium|campaign)='
  "={event_params[key=page_location].value.string_value?} ": '[?&](?:gclid|gbraid|wbraid)=(?P<ad_click>[^&# ]+)'
  "={collected_traffic_source.gclid?}{event_params[key=gclid].value.string_value?}": (?P<ad_click>.+)
  # GA calls an ad's click organic, and a payment page a referral. The link or the referrer knows better.
  ? "={event_name} {tagged?}\n{ad_click?}{event_params[key=page_referrer].value.string_value?}\n\
    {collected_traffic_source.manual_medium?}\n{collected_traffic_source.manual_source}\n{collected_traffic_source.manual_campaign_name?}"
  : &own_tags ^(?:page|screen)_view \n(?-s:.+\n(?:organic|referral)\n|.*\n(?P<own_medium>.*)\n(?P<own_source>.*)\n(?P<own_campaign>.*))
  ? "={event_name} {tagged?}\n{ad_click?}{event_params[key=page_referrer].value.string_value?}\n\
    {event_params[key=medium].value.string_value?}\n{event_params[key=source].value.string_value}\n{event_params[key=campaign].value.string_value?}"
  : *own_tags
  # An ad's click with no tags has its campaign only from the link to Google Ads.
  "={tagged?}google cpc {ad_click}\n{session_traffic_source_last_click.google_ads_campaign.campaign_name?}": ^(?P<own_source>google) (?P<own_medium>cpc) .*\n(?P<own_campaign>.*)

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
  revenue: [ecommerce.purchase_revenue, ecommerce.refund_value, amount, "={millionths} / 1000000"]
  tax: ecommerce.tax_value
  shipping: ecommerce.shipping_value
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
  utm_source: own_source
  utm_medium: own_medium
  utm_campaign: own_campaign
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
  in_app_purchase: purchase
  app_store_subscription_convert: purchase
  app_store_subscription_renew: purchase

device_types:
  desktop: Computer
  mobile: Mobile
  tablet: Tablet

# GA makes the first two from the event beside them. The others come with nobody at the device.
not_events:
  event_name: [session_start, first_visit, notification_receive, app_remove, app_clear_data]

screen_events:
  event_name: screen_view

server_events:
  pageless: WEB
  event_name: [app_store_subscription_convert, app_store_subscription_renew]

provisional_events:
  table: intraday
