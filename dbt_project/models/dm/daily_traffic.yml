models:
  - name: daily_traffic
    description: One row per day, country, device type, browser and channel.
    columns:
      - name: date
        description: "{{ doc('date') }}"
      - name: geo_country
        description: "{{ doc('known_country') }}"
      - name: device_type
        description: "{{ doc('known_device') }}"
      - name: browser_name
        description: "{{ doc('known_browser') }}"
      - name: channel
        description: "{{ doc('channel') }} {{ doc('channel_values') }}"
      - name: users
        description: "{{ doc('users') }}"
      - name: sessions
        description: "{{ doc('sessions') }}"
      - name: events
        description: "{{ doc('events') }}"
      - name: pageviews
        description: "{{ doc('pageviews') }}"
      - name: bounces
        description: "{{ doc('bounces') }}"
      - name: conversions
        description: "{{ doc('conversions') }}"
      - name: revenue
        description: "{{ doc('revenue') }}"
