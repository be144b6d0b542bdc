models:
  - name: headline_figures
    description: >-
      One row per day, channel and figure, and one with an empty channel for the whole day. These are
      the figures that `clickgate diff` compares and `dq.restatements` watches.
    columns:
      - name: date
        description: The day on which the sessions started, in the reporting time zone.
      - name: channel
        description: The sessions' channel, or empty for all channels together. Do not add the two up.
      - name: figure
        description: >-
          `users`, `sessions`, `pageviews`, `conversions` or `revenue`, as in `daily_kpi`.
      - name: value
        description: The figure's value.
