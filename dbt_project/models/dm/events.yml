models:
  - name: events
    description: >-
      One row per event, with its user and context. Bots are flagged here, and left out of every
      other mart.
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
        description: "{{ doc('page_url_path') }}"
      - name: is_bot
        description: Whether the user agent fits a row of `bot_patterns`.
      - name: is_goal
        description: Whether the page or the event type fits a row of `goals`.
      - name: revenue
        description: >-
          `properties.revenue` if the event meets a goal and it is a number, else NULL.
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
        description: "{{ doc('browser_name') }}"
      - name: browser_language
        description: "{{ doc('browser_language') }}"
      - name: os_name
        description: "{{ doc('os_name') }}"
      - name: device_type
        description: "{{ doc('device_type') }}"
      - name: device_is_mobile
        description: "{{ doc('device_is_mobile') }}"
      - name: geo_country
        description: "{{ doc('geo_country') }}"
      - name: geo_region_name
        description: "{{ doc('geo_region_name') }}"
