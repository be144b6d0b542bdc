models:
  - name: credits
    description: One row per order or conversion, attribution model, and touch that gets a share under it.
    data_tests:
      - machinery.incremental_unique:
          name: unique_credits
          arguments:
            column_name: (account, order_id, conversion_session_id, model, touch_number)
            by: "{{ outcome_key() }}"
          config: { tags: [integrity], meta: { row_key: false } }
    columns:
      - name: date
        description: "{{ doc('outcome_date') }}"
      - name: order_id
        description: "{{ doc('outcome_order') }}"
      - name: conversion_session_id
        description: "{{ doc('outcome_session') }}"
      - name: model
        description: "{{ doc('attribution_model') }}"
      - name: touch_number
        description: The touch's place in the journey, from 1.
      - name: session_id
        description: The session of the touch. NULL for `Unattributed`.
      - name: touched_at
        description: When the session started, or the further campaign came.
      - name: channel
        description: "{{ doc('credited_channel') }} {{ doc('channel_values') }}"
      - name: source
        description: "{{ doc('source') }} It is `(none)` for an order with no session before it."
      - name: campaign
        description: "{{ doc('credited_campaign') }}"
      - name: channel_rule
        description: "{{ doc('channel_rule') }} It is empty if the channel is `Unattributed`."
      - name: share
        description: The touch's part of the whole, up to 1.
      - name: revenue
        description: That part of an order's revenue. Zero for a conversion.
      - name: account
        description: "{{ doc('account') }}"
      - name: campaign_key
        description: Source and campaign in lower case, as the link has them.
