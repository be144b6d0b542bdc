# Amplitude's Export API and S3 export: amplitude.com/docs/apis/analytics/export
# Its event_time is already corrected for the device's clock.
recognised_by: [[event_time, event_type, event_properties*]]

patterns:
  # On the web, os_name is the browser.
  "={platform} {os_name}": ^Web (?P<browser>.*)|^\S+ (?P<system>.*)
  device_family: ^(?P<family>Windows|Mac|Linux|Chrom(?:e|ium) OS|Apple iPhone|Apple iPad)
  library: ^(?P<server>http|batch|amplitude-(?:node|python|java|go))\b

fields:
  event_id: [uuid, $insert_id]
  event_timestamp: event_time
  event_type: event_type
  screen_name: event_properties.[Amplitude] Screen Name
  browser_name: browser
  browser_language: language
  revenue:
    - event_properties.$revenue
    - event_properties.revenue
    - "={event_properties.$price} * {event_properties.$quantity}"
    - event_properties.$price
  order_id: [event_properties.order_id, event_properties.orderId]
  currency: [event_properties.$currency, event_properties.currency]
  traits: user_properties
  page_url:
    - event_properties.[Amplitude] Page Location
    - event_properties.page_location
    - event_properties.[Amplitude] Page URL
  referer_url: event_properties.referrer
  os_name: system
  device_type: family
  user_custom_id: user_id
  user_domain_id: [device_id, user_id]
  geo_latitude: location_lat
  geo_longitude: location_lng
  geo_country: country
  geo_region_name: region
  ip_address: ip_address

# A cart, or the one product of a revenue event.
products:
  from: [event_properties.products, event_properties]
  product_id: [product_id, $productId, sku]
  quantity: [quantity, $quantity]
  price: [price, $price]

properties:
  from: event_properties
  without: ["[Amplitude] Page *", "[Amplitude] Previous Page *", referrer, referring_domain]

event_types:
  "[Amplitude] Page Viewed": pageview
  Page View: pageview
  revenue_amount: purchase
  Order Completed: purchase

device_types:
  Windows: Computer
  Mac: Computer
  Linux: Computer
  Chrome OS: Computer
  Chromium OS: Computer
  Apple iPhone: Mobile
  Apple iPad: Tablet

not_events:
  event_type: [session_start, session_end, $groupidentify, $exposure, "[Amplitude] Replay Captured"]

identify_events:
  event_type: $identify

screen_events:
  event_type: "[Amplitude] Screen Viewed"

server_events:
  server: [http, batch, amplitude-node, amplitude-python, amplitude-java, amplitude-go]
