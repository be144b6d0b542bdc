models:
  - name: utm_effectiveness
    description: >-
      One row per day, channel, source, medium, campaign, country and device type. A session
      counts for the source that started it.
    columns:
      - name: date
        description: "{{ doc('date') }}"
      - name: channel
        description: "{{ doc('channel') }} {{ doc('channel_values') }}"
      - name: source
        description: "{{ doc('source') }}"
      - name: medium
        description: "{{ doc('medium') }}"
      - name: campaign
        description: "{{ doc('campaign') }}"
      - name: geo_country
        description: "{{ doc('known_country') }}"
      - name: device_type
        description: "{{ doc('known_device') }}"
      - name: sessions
        description: "{{ doc('sessions') }}"
      - name: bounces
        description: "{{ doc('bounces') }}"
      - name: conversions
        description: "{{ doc('conversions') }}"
      - name: revenue
        description: "{{ doc('revenue') }}"
