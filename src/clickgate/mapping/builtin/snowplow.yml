# Snowplow's enriched events: docs.snowplow.io/docs/pipeline/enriched-tsv-format
# Entities are in `contexts`, or in a warehouse in a column each.
# Anonymous tracking sends the nil UUID, and the address `unknown`.
recognised_by: [[collector_tstamp], [derived_tstamp]]
ids_per_device: true
blanks: [00000000-0000-0000-0000-000000000000]

patterns:
  user_ipaddress: ^(?P<address>[^u].*)
  contexts.data[schema=iglu:com.snowplowanalytics.snowplow.ecommerce/transaction/*].data: &order (?P<order>.+)
  contexts.data[schema=iglu:com.snowplowanalytics.snowplow.ecommerce/refund/*].data: *order
  contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_1[0]: *order
  contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_1_0_0[0]: *order
  contexts_com_snowplowanalytics_snowplow_ecommerce_refund_1[0]: *order
  contexts_com_snowplowanalytics_snowplow_ecommerce_refund_1_0_0[0]: *order
  contexts_com_snowplowanalytics_snowplow_client_session_1[0]: &session (?P<session>.+)
  contexts_com_snowplowanalytics_snowplow_client_session_1_0_1[0]: *session
  contexts_com_snowplowanalytics_snowplow_client_session_1_0_2[0]: *session

fields:
  event_id: event_id
  event_timestamp: [derived_tstamp, true_tstamp, collector_tstamp]
  # With a true_tstamp the three clocks agree, so nothing is corrected.
  device_created_at: [true_tstamp, dvce_created_tstamp]
  device_sent_at: [true_tstamp, dvce_sent_tstamp]
  server_received_at: [true_tstamp, collector_tstamp]
  event_type:
    - unstruct_event.data[schema=iglu:com.snowplowanalytics.snowplow.ecommerce/snowplow_ecommerce_action/*].data.type
    - unstruct_event_com_snowplowanalytics_snowplow_ecommerce_snowplow_ecommerce_action_1.type
    - unstruct_event_com_snowplowanalytics_snowplow_ecommerce_snowplow_ecommerce_action_1_0_0.type
    - event_name
    - event
  event_name: [se_action, event_name]
  properties: unstruct_event.data.data
  screen_name: unstruct_event.data.data.name
  browser_name: [br_family, br_name]
  browser_user_agent: useragent
  browser_language: br_lang
  revenue: [order.revenue, order.refund_amount, tr_total_base, tr_total]
  order_id: [order.transaction_id, tr_orderid]
  tax: [order.tax, tr_tax_base, tr_tax]
  shipping: [order.shipping, tr_shipping_base, tr_shipping]
  currency: [order.currency, base_currency, tr_currency]
  product_id:
    - contexts.data[schema=iglu:com.snowplowanalytics.snowplow.ecommerce/product/*].data.id
    - contexts_com_snowplowanalytics_snowplow_ecommerce_product_1[0].id
    - contexts_com_snowplowanalytics_snowplow_ecommerce_product_1_0_0[0].id
  page_url: page_url
  page_url_path: page_urlpath
  referer_url: page_referrer
  referer_medium: refr_medium
  utm_source: mkt_source
  utm_medium: mkt_medium
  utm_campaign: mkt_campaign
  utm_content: mkt_content
  os: os_name
  os_name: os_family
  os_timezone: os_timezone
  device_type: dvce_type
  device_is_mobile: dvce_ismobile
  user_custom_id: user_id
  user_domain_id:
    - domain_userid
    # An app's installation.
    - contexts.data[schema=iglu:com.snowplowanalytics.snowplow/client_session/*].data.userId
    - session.userId
    - session.user_id
    - user_id
    - network_userid
    - domain_sessionid
  geo_latitude: geo_latitude
  geo_longitude: geo_longitude
  geo_country: geo_country
  geo_timezone: geo_timezone
  geo_region_name: geo_region_name
  ip_address: address

products:
  from:
    - contexts.data[schema=iglu:com.snowplowanalytics.snowplow.ecommerce/product/*]
    - contexts_com_snowplowanalytics_snowplow_ecommerce_product_1
    - contexts_com_snowplowanalytics_snowplow_ecommerce_product_1_0_0
  product_id: [data.id, id]
  quantity: [data.quantity, quantity]
  price: [data.price, price]

event_types:
  page_view: pageview
  page_ping: heartbeat
  transaction: purchase

screen_events:
  event_name: screen_view

server_events:
  platform: srv

# The order of a TSV line that has no header.
columns: [
  app_id, platform, etl_tstamp, collector_tstamp, dvce_created_tstamp, event, event_id, txn_id,
  name_tracker, v_tracker, v_collector, v_etl, user_id, user_ipaddress, user_fingerprint,
  domain_userid, domain_sessionidx, network_userid, geo_country, geo_region, geo_city,
  geo_zipcode, geo_latitude, geo_longitude, geo_region_name, ip_isp, ip_organization, ip_domain,
  ip_netspeed, page_url, page_title, page_referrer, page_urlscheme, page_urlhost, page_urlport,
  page_urlpath, page_urlquery, page_urlfragment, refr_urlscheme, refr_urlhost, refr_urlport,
  refr_urlpath, refr_urlquery, refr_urlfragment, refr_medium, refr_source, refr_term, mkt_medium,
  mkt_source, mkt_term, mkt_content, mkt_campaign, contexts, se_category, se_action, se_label,
  se_property, se_value, unstruct_event, tr_orderid, tr_affiliation, tr_total, tr_tax,
  tr_shipping, tr_city, tr_state, tr_country, ti_orderid, ti_sku, ti_name, ti_category, ti_price,
  ti_quantity, pp_xoffset_min, pp_xoffset_max, pp_yoffset_min, pp_yoffset_max, useragent, br_name,
  br_family, br_version, br_type, br_renderengine, br_lang, br_features_pdf, br_features_flash,
  br_features_java, br_features_director, br_features_quicktime, br_features_realplayer,
  br_features_windowsmedia, br_features_gears, br_features_silverlight, br_cookies, br_colordepth,
  br_viewwidth, br_viewheight, os_name, os_family, os_manufacturer, os_timezone, dvce_type,
  dvce_ismobile, dvce_screenwidth, dvce_screenheight, doc_charset, doc_width, doc_height,
  tr_currency, tr_total_base, tr_tax_base, tr_shipping_base, ti_currency, ti_price_base,
  base_currency, geo_timezone, mkt_clickid, mkt_network, etl_tags, dvce_sent_tstamp,
  refr_domain_userid, refr_device_tstamp, derived_contexts, domain_sessionid, derived_tstamp,
  event_vendor, event_name, event_format, event_version, event_fingerprint, true_tstamp
]
