# PostHog's batch exports and its events API: posthog.com/docs/data/events
# Tags come from the URL, since the library repeats the first ones on later events.
recognised_by: [[event, distinct_id, timestamp]]
ids_per_device: true
blanks: [$direct]

# distinct_id is the device until the user is identified.
patterns:
  "={properties.$is_identified} {distinct_id}": ^true (?P<customer>.*)
  "={event} {distinct_id}": ^\$identify (?P<customer>.*)
  # A browser gives itself the customer's id as an alias. A server may name the two in either order.
  "={event} {properties.$device_id?}\n{distinct_id}\n{properties.alias}": '^\$(?:create_alias|merge_dangerously) (?:\n(?P<customer>.*)\n(?P<previous>.*)|.*\n.*\n(?P<alias>.*))'
  # An app has no device id, and goes by the customer's once it is identified.
  "={event} {properties.$device_id?}\n{properties.$anon_distinct_id}": ^\$identify \n(?P<previous>.*)
  "={properties.$lib} {distinct_id}": ^posthog-(?P<server>node|python|ruby|php|go|java|server|dotnet|elixir|rs) (?P<customer>.*)

fields:
  event_id: [uuid, id]
  event_timestamp: timestamp
  event_type: event
  screen_name: properties.$screen_name
  browser_name: properties.$browser
  browser_user_agent: properties.$raw_user_agent
  browser_language: [properties.$browser_language, properties.$locale]
  revenue: [properties.revenue, properties.total]
  traits: [properties.$set, set]
  page_url: properties.$current_url
  referer_url: properties.$referrer
  os_name: [properties.$os, properties.$os_name]
  os_timezone: properties.$timezone
  device_type: properties.$device_type
  user_custom_id: [customer, properties.$user_id, alias]
  user_domain_id: [properties.$device_id, previous, properties.$anon_distinct_id, distinct_id]
  previous_id: previous
  geo_latitude: properties.$geoip_latitude
  geo_longitude: properties.$geoip_longitude
  geo_country: properties.$geoip_country_code
  geo_timezone: properties.$geoip_time_zone
  geo_region_name: properties.$geoip_subdivision_1_name
  ip_address: [properties.$ip, ip]

properties:
  from: properties
  without: [$*, token, distinct_id]

event_types:
  $pageview: pageview
  $pageleave: heartbeat
  Order Completed: purchase

device_types:
  Desktop: Computer

not_events:
  event: [$create_alias, $merge_dangerously, $groupidentify, $feature_flag_called, $web_vitals, $exception]

identify_events:
  event: [$identify, $set]

screen_events:
  event: $screen

server_events:
  server: [node, python, ruby, php, go, java, server, dotnet, elixir, rs]
