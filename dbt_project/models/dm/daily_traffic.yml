models:
  - name: daily_traffic
    description: One row per day, country, device type, browser and channel.
    columns:
      - name: date
        description: "{{ doc('date') }}"
      - name: geo_country
        description: "{{ doc('geo_country') }}"
      - name: device_type
        description: "{{ doc('device_type') }}"
      - name: browser_name
        description: "{{ doc('browser_name') }}"
      - name: channel
        description: "{{ doc('channel') }}"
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
