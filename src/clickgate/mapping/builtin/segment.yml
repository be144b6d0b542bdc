# Segment's calls: twilio.com/docs/segment/connections/spec/common
# One to a record, several in a request to the batch API, or rows of its warehouse tables, whose
# columns are in snake_case: twilio.com/docs/segment/connections/storage/warehouses/schema
# RudderStack's have the same shapes.
recognised_by:
  - [messageId]
  - [type, anonymousId]
  - [type, userId, timestamp]
  - [id, received_at, anonymous_id]
  - [id, received_at, uuid_ts]
calls: batch
ids_per_device: true

# A row has no type. Its table tells, and a column of that name is only a property.
patterns:
  "=track {event_text}": ^(?P<type>(?P<track_row>track))
  # The file's name, or the folder of its parts.
  "={received_at}{$file}": '.*[^a-z](?P<type>pages|screens|identifies|aliases|groups|users|accounts)(?:[^a-z/][^/]*|(?:/(?:[a-z_]+=|data|\d)[^/]*)*/[^/]*)?$'
  "=pages {received_at} {url}": ^(?P<type>pages)
  "={type} {id}": ^users (?P<user_id>.*)
  "={received_at}\n{$record}": \n(?P<row>.*)
  # Segment gives its apps' calls the channel `server` too.
  "=mobile {context.library.name}": &app ^(?P<channel>mobile) \S*analytics[-_](?:android|ios|swift|kotlin|react-native|flutter)
  "=mobile {context_library_name}": *app

fields:
  event_id: [messageId, id]
  event_timestamp: [timestamp, originalTimestamp, original_timestamp, receivedAt, received_at]
  device_created_at: [originalTimestamp, original_timestamp]
  device_sent_at: [sentAt, sent_at]
  server_received_at: [receivedAt, received_at]
  event_type: [event_text, event, type]
  screen_name: [name, properties.name, event]
  browser_user_agent: [context.userAgent, context_user_agent]
  browser_language: [context.locale, context_locale]
  properties: properties
  revenue: [properties.revenue, properties.total, revenue, total]
  order_id: [properties.order_id, properties.orderId]
  traits: traits
  page_url: [context.page.url, properties.url, context_page_url, url]
  page_url_path: [context.page.path, properties.path, context_page_path, path]
  referer_url: [context.page.referrer, properties.referrer, context_page_referrer, referrer]
  utm_source: [context.campaign.source, context_campaign_source]
  utm_medium: [context.campaign.medium, context_campaign_medium]
  utm_campaign: [context.campaign.name, context_campaign_name]
  utm_content: [context.campaign.content, context_campaign_content]
  os_name: [context.os.name, context_os_name]
  os_timezone: [context.timezone, context_timezone]
  device_type: [context.device.type, context_device_type]
  user_custom_id: [userId, user_id]
  user_domain_id: [anonymousId, anonymous_id, previousId, previous_id, userId, user_id]
  geo_latitude: [context.location.latitude, context_location_latitude]
  geo_longitude: [context.location.longitude, context_location_longitude]
  geo_country: [context.location.country, context_location_country]
  geo_region_name:
    [context.location.region, context.location.city, context_location_region, context_location_city]
  ip_address: [context.ip, context_ip]

properties: &other_columns
  from: row
  without: [
    id, anonymous_id, user_id, event, event_text, context_*, timestamp, original_timestamp,
    sent_at, received_at, loaded_at, uuid, uuid_ts, channel
  ]
traits: *other_columns

event_types:
  page: pageview
  pages: pageview
  Order Completed: purchase
  order_completed: purchase

not_events:
  type: [group, alias, groups, aliases, users, accounts]

identify_events:
  type: [identify, identifies]

screen_events:
  type: [screen, screens]

# A row of `tracks` is also in its event's own table, and has its properties there.
provisional_events:
  track_row: track

server_events:
  channel: server
  context.library.name: &server_libraries [
    analytics-node, "@segment/analytics-node", analytics-python, analytics-ruby, analytics-php,
    analytics-java, analytics-go, analytics-clj, Analytics.NET, analytics-rust
  ]
  context_library_name: *server_libraries
