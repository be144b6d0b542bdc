# A web server's access log: the combined format, also after a virtual host, and JSON with the
# names of nginx's variables or Caddy's. A visitor is an IP address with a user agent.
line_format: '^(?:(?P<host>[^\s:]+)(?::\d+)? )??(?P<remote_addr>[^\s\[]+) - [^\[]*\[(?P<time_local>[^\]]+)\] "(?P<request>(?:[^"\\]|\\.)*)" (?P<status>\d{3}) \S+ "(?P<http_referer>(?:[^"\\]|\\.)*)" "(?P<http_user_agent>(?:[^"\\]|\\.)*)"(?: "(?P<http_x_forwarded_for>[^"\r]*)")?[^\r]*\s*$'
recognised_by: [[remote_addr, status], [request.uri, status]]
date_format: "%d/%b/%Y"
blanks: ["-"]

patterns:
  # Behind a proxy, the first address that was forwarded is the visitor's.
  http_x_forwarded_for: ^(?:(?P<forwarded>\d+(?:\.\d+){3})(?::\d+)?|(?P<forwarded_v6>[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*))(?:,|$)
  request: ^(?P<request_method>[A-Z]+) (?P<request_uri>\S+)
  request.method: (?P<request_method>.+)
  request.uri: (?P<request_uri>.+)
  request_uri: '(?i)^[^?#]*(?P<asset>\.)(?:css|m?js|map|json|xml|txt|webmanifest|wasm|ico|png|jpe?g|gif|svg|webp|avif|bmp|woff2?|ttf|otf|eot|mp[34]|webm|ogg|m3u8|ts|pdf|zip|gz)(?:[?#]|$)'

fields:
  event_timestamp: [time_iso8601, time_local, msec, ts, time, timestamp, "@timestamp"]
  event_type: =pageview
  browser_user_agent:
    - http_user_agent
    - user_agent
    - request.headers.User-Agent[0]
  page_url:
    - =https://{host}{request_uri}
    - =https://{http_host}{request_uri}
    - =https://{request.host}{request_uri}
    - request_uri
  referer_url:
    - http_referer
    - http_referrer
    - request.headers.Referer[0]
  ip_address: [forwarded, forwarded_v6, remote_addr, request.client_ip, request.remote_ip]

only_events:
  request_method: GET
  status: [200, 304]

not_events:
  asset: .
