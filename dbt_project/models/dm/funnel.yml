models:
  - name: funnel
    description: >-
      One row per day, funnel, step, country, device type and channel. Steps must come in order,
      each on an event of its own, with anything in between.
    columns:
      - name: date
        description: "{{ doc('date') }}"
      - name: funnel
        description: The funnel's name in the `funnels` seed.
      - name: step
        description: The step's place, from 1.
      - name: step_name
        description: The step's label in the seed.
      - name: geo_country
        description: "{{ doc('geo_country') }}"
      - name: device_type
        description: "{{ doc('device_type') }}"
      - name: channel
        description: "{{ doc('channel') }}"
      - name: sessions
        description: Sessions that took this step and all before it.
