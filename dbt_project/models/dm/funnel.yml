models:
  - name: funnel
    description: >-
      One row per day, funnel, step, country, device type and channel. Steps must come in order,
      each on an event of its own, with anything in between.
    columns:
      - name: date
        description: "{{ doc('date') }}"
      - name: funnel
        description: "{{ doc('funnel_name') }}"
      - name: step
        description: The step's place in its funnel, from 1, as `funnels` gives it.
      - name: step_name
        description: The step's label, from `funnels.step_name`.
      - name: geo_country
        description: "{{ doc('known_country') }}"
      - name: device_type
        description: "{{ doc('known_device') }}"
      - name: channel
        description: "{{ doc('channel') }} {{ doc('channel_values') }}"
      - name: sessions
        description: Sessions that took this step and all before it.
