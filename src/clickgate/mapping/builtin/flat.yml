# Clickgate's own field names, all in one record. A good start for a mapping of your own.
recognised_by: [[event_timestamp, event_type, user_domain_id], [event_timestamp, event_type, user_custom_id]]

fields:
  event_id: event_id
  event_timestamp: event_timestamp
  event_type: event_type
  event_name: event_name
  is_server: is_server
  device_created_at: device_created_at
  device_sent_at: device_sent_at
  server_received_at: server_received_at
  click_id: click_id
  browser_name: browser_name
  browser_user_agent: browser_user_agent
  browser_language: browser_language
  properties: properties
  revenue: revenue
  order_id: order_id
  currency: currency
  products: products
  page_url: page_url
  page_url_path: page_url_path
  referer_url: referer_url
  referer_medium: referer_medium
  utm_source: utm_source
  utm_medium: utm_medium
  utm_campaign: utm_campaign
  utm_content: utm_content
  os: os
  os_name: os_name
  os_timezone: os_timezone
  device_type: device_type
  device_is_mobile: device_is_mobile
  user_custom_id: user_custom_id
  user_domain_id: user_domain_id
  geo_latitude: geo_latitude
  geo_longitude: geo_longitude
  geo_country: geo_country
  geo_timezone: geo_timezone
  geo_region_name: geo_region_name
  ip_address: ip_address
