models:
  - name: campaign_performance
    description: >-
      One row per day, attribution model, channel, source and campaign. Each model repeats the
      spend, so filter on one. Return on spend is `sum(revenue) / sum(spend)`.
    columns:
      - name: date
        description: The day of the orders, and of the spend.
      - name: model
        description: "{{ doc('attribution_model') }}"
      - name: channel
        description: "{{ doc('credited_channel') }} {{ doc('channel_values') }}"
      - name: source
        description: "{{ doc('source') }} It is `(none)` for an order with no session before it."
      - name: campaign
        description: "{{ doc('credited_campaign') }}"
      - name: orders
        description: The share of orders credited, a fraction.
      - name: revenue
        description: The same share of their revenue, before refunds.
      - name: spend
        description: "{{ doc('spend') }}"
