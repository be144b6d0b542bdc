# Mixpanel's raw event export: developer.mixpanel.com/reference/raw-event-export
# Tags come from the URL, since the library repeats the first ones on later events.
recognised_by: [[event, properties.time, properties.distinct_id]]
blanks: [$direct]
# An older project exports its times in its own zone. Extend this mapping with that `timezone`.
local_epochs: true

patterns:
  properties.distinct_id: ^(?:\$device:)?(?P<visitor>.*)
  "={properties.mp_lib} {properties.distinct_id}": ^(?P<server>node|python|ruby|php|jdk|go) (?:\$device:.*|(?P<customer>.*))
  "={event} {properties.alias}\n{properties.distinct_id}": ^\$create_alias (?P<alias>.*)\n(?:\$device:)?(?P<previous>.*)
  "={event} {properties.$distinct_ids[1]}\n{properties.$distinct_ids[0]}": ^\$merge (?P<alias>.*)\n(?:\$device:)?(?P<previous>.*)
  properties.$device: ^(?P<family>iPad)
  properties.$os: ^(?P<family>Windows|Mac OS X|Linux|Chrome OS|iOS|Android)$

# As Mixpanel does. The export holds what was sent twice, and $insert_id alone need not be unique.
event_key: [event_id, event_type, event_timestamp, user_domain_id]

fields:
  event_id: properties.$insert_id
  event_timestamp: properties.time
  event_type: event
  browser_name: properties.$browser
  revenue: [properties.revenue, properties.$amount, properties.total]
  page_url: properties.$current_url
  referer_url: properties.$referrer
  os_name: properties.$os
  device_type: family
  user_custom_id: [properties.$user_id, properties.$identified_id, alias, customer]
  user_domain_id: [properties.$device_id, properties.$anon_id, properties.$anon_distinct_id, previous, visitor]
  previous_id: previous
  geo_country: properties.mp_country_code
  geo_region_name: properties.$region

properties:
  from: properties
  without: [$*, mp_*, current_*, time, distinct_id, token]

event_types:
  $mp_web_page_view: pageview
  Order Completed: purchase

device_types:
  Windows: Computer
  Mac OS X: Computer
  Linux: Computer
  Chrome OS: Computer
  iOS: Mobile
  Android: Mobile
  iPad: Tablet

not_events:
  event: [$identify, $create_alias, $merge, $ae_session, $mp_session_record]

server_events:
  server: [node, python, ruby, php, jdk, go]
