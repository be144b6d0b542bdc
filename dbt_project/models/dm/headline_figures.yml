models:
  - name: headline_figures
    description: >-
      One row per day, channel and figure, and one with an empty channel for the whole day. These are
      the figures that `clickgate diff` compares and `dq.restatements` watches.
    columns:
      - name: date
        description: The day of the sessions, the orders or the spend, in the reporting time zone.
      - name: channel
        description: >-
          The kind of traffic that brought the sessions in `dm.sessions`, or empty for all channels
          together. Do not add the two up. Revenue with no session before it is `Unattributed`.
          {{ doc('channel_values') }}
      - name: figure
        description: >-
          What is counted over `dm.sessions`: `users`, `sessions`, `pageviews`, `conversions` or
          `revenue`, as in `daily_kpi`. From the books: `orders`, `order_revenue`, `refunds` and
          `spend`, and within a channel `spend for CAMPAIGN` and `order_revenue by MODEL for CAMPAIGN`.
      - name: value
        description: The figure's value.
