models:
  - name: attribution
    description: >-
      One row per day, model, channel and campaign. Each model shares out the same
      conversions and revenue, so filter on one.
    columns:
      - name: date
        description: The day of the converting sessions, and of the orders.
      - name: model
        description: "{{ doc('attribution_model') }}"
      - name: channel
        description: "{{ doc('credited_channel') }} {{ doc('channel_values') }}"
      - name: campaign
        description: "{{ doc('credited_campaign') }}"
      - name: conversions
        description: The share of conversions credited, a fraction.
      - name: revenue
        description: The share of the orders' revenue, before refunds. It adds up to `revenue_daily`.
