# Segment's page, screen and track calls: twilio.com/docs/segment/connections/spec/common
# RudderStack's have the same shape.
fields:
  event_id: messageId
  event_timestamp: [timestamp, originalTimestamp, receivedAt]
  device_created_at: originalTimestamp
  device_sent_at: sentAt
  server_received_at: receivedAt
  event_type: [event, type]
  screen_name: [name, properties.name, event]
  browser_user_agent: context.userAgent
  browser_language: context.locale
  properties: properties
  revenue: [properties.revenue, properties.total]
  order_id: [properties.order_id, properties.orderId]
  traits: traits
  page_url: [context.page.url, properties.url]
  page_url_path: [context.page.path, properties.path]
  referer_url: [context.page.referrer, properties.referrer]
  utm_source: context.campaign.source
  utm_medium: context.campaign.medium
  utm_campaign: context.campaign.name
  utm_content: context.campaign.content
  os_name: context.os.name
  os_timezone: context.timezone
  device_type: context.device.type
  user_custom_id: userId
  user_domain_id: [anonymousId, previousId, userId]
  geo_latitude: context.location.latitude
  geo_longitude: context.location.longitude
  geo_country: context.location.country
  geo_region_name: [context.location.region, context.location.city]
  ip_address: context.ip

event_types:
  page: pageview
  Order Completed: purchase

not_events:
  type: [group, alias]

identify_events:
  type: identify

screen_events:
  type: screen

server_events:
  channel: server
  context.library.name: [
    analytics-node, "@segment/analytics-node", analytics-python, analytics-ruby, analytics-php,
    analytics-java, analytics-go, analytics-clj, Analytics.NET, analytics-rust
  ]
