models:
  - name: events
    description: >-
      One row per event, with its user and context. Bots and excluded events are flagged here, and
      left out of every other mart.
    data_tests:
      - share_vs_past:
          name: bot_share
          description: The share of events that are bots' has moved.
          arguments:
            instant: event_date
            flagged: is_bot
            label: Events of bots
          config:
            severity: warn
            tags: [traffic]
            meta: { threshold: "beyond ±{{ var('max_share_shift') }}", reads_all_dates: true }
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
      - name: event_ts
        description: "{{ doc('event_ts') }}"
      - name: event_date
        description: "{{ doc('event_date') }}"
      - name: event_type
        description: "{{ doc('event_type') }}"
      - name: click_id
        description: "{{ doc('click_id') }}"
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: page_url
        description: "{{ doc('page_url') }}"
      - name: page_url_path
        description: "{{ doc('normal_path') }}"
      - name: is_bot
        description: "{{ doc('is_bot') }}"
      - name: is_goal
        description: Whether it fits a row of `goals`.
      - name: revenue
        description: >-
          The revenue of the order that it places, as in `orders`, else NULL. A bot's or an excluded
          event has its own `properties.revenue`.
      - name: referer_url
        description: "{{ doc('referer_url') }}"
      - name: referer_host
        description: "{{ doc('referer_host') }}"
      - name: referer_medium
        description: "{{ doc('referer_medium') }}"
      - name: utm_source
        description: "{{ doc('utm_source') }}"
      - name: utm_medium
        description: "{{ doc('utm_medium') }}"
      - name: utm_campaign
        description: "{{ doc('utm_campaign') }}"
      - name: utm_content
        description: "{{ doc('utm_content') }}"
      - name: browser_name
        description: "{{ doc('known_browser') }}"
      - name: browser_language
        description: "{{ doc('browser_language') }}"
      - name: os_name
        description: "{{ doc('known_os') }}"
      - name: device_type
        description: "{{ doc('known_device') }}"
      - name: device_is_mobile
        description: "{{ doc('device_is_mobile') }}"
      - name: geo_country
        description: "{{ doc('known_country') }}"
      - name: geo_region_name
        description: "{{ doc('geo_region_name') }}"
      - name: session_id
        description: >-
          The session that it is part of. NULL for a bot, an excluded event, one with no user, or a
          server's that found no session open.
      - name: site
        description: "{{ doc('site') }}"
      - name: is_excluded
        description: "{{ doc('is_excluded') }}"
      - name: event_name
        description: "{{ doc('event_name') }}"
      - name: link_source
        description: "{{ doc('link_source') }}"
      - name: link_medium
        description: "{{ doc('link_medium') }}"
      - name: ad_click_id
        description: "{{ doc('ad_click_id') }}"
      - name: matched_patterns
        description: >-
          Each `goals.pattern` and `funnels.pattern` that it fits, after `page:` or `event_type:`,
          such as `page:/cart`.
      - name: properties
        description: >-
          The properties that the var `mart_properties` names, as text: `properties['product_id']`.
      - name: person_id
        description: "{{ doc('person_id') }}"
      - name: session_user_id
        description: "{{ doc('session_user_id') }}"
      - name: is_backend
        description: "{{ doc('is_backend') }}"
      - name: order_id
        description: The order that it speaks of, or empty.
      - name: is_repeat
        description: Whether it sends an order again, which an earlier event has placed.
      - name: is_conversion
        description: >-
          Whether it meets a row of `goals` that is a conversion, and is no repeat or refund.
      - name: viewed_product_id
        description: The product that it shows, for a page view or a product view event.
