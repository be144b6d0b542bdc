models:
  - name: event_enriched
    description: >-
      One row per event, with its user and all that its addresses and user agent say.
    columns:
      - name: event_id
        description: "{{ doc('event_id') }}"
      - name: event_ts
        description: "{{ doc('event_ts') }}"
      - name: event_type
        description: "{{ doc('event_type') }}"
      - name: event_name
        description: "{{ doc('event_name') }}"
      - name: click_id
        description: "{{ doc('click_id') }}"
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: is_bot
        description: "{{ doc('is_bot') }}"
      - name: is_excluded
        description: "{{ doc('is_excluded') }}"
      - name: properties
        description: "{{ doc('properties') }}"
      - name: site
        description: "{{ doc('site') }}"
      - name: page_url
        description: "{{ doc('page_url') }}"
      - name: path_as_sent
        description: The screen's name, else the `#/route`, else the path, before it is decoded.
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
      - name: link_source
        description: "{{ doc('link_source') }}"
      - name: link_medium
        description: "{{ doc('link_medium') }}"
      - name: ad_click_id
        description: "{{ doc('ad_click_id') }}"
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
      - name: signed_in_as
        description: The person of the customer whom its click names, if any.
      - name: may_be_anonymous
        description: A server sent it with one id for both the device and the customer.
      - name: is_backend
        description: "{{ doc('is_backend') }}"
      - name: order_id
        description: The order that it speaks of, or empty.
      - name: id_key
        description: "{{ doc('id_key') }}"
