models:
  - name: exchange_rate
    description: >-
      One row per currency and day for which a rate is loaded. It holds until the next one, for at
      most `max_rate_age_days`.
    columns:
      - name: date
        description: The first day on which it holds.
      - name: currency
        description: "{{ doc('currency') }}"
      - name: rate
        description: "{{ doc('rate') }}"
