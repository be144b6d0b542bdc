models:
  - name: spend_row
    description: >-
      One row per accepted row of a report of spend, with what became of it.
    columns:
      - name: date
        description: The day, as the ad platform counts it.
      - name: source
        description: The ad platform, in lower case.
      - name: account
        description: "{{ doc('account') }}"
      - name: campaign_id
        description: "{{ doc('campaign_id') }}"
      - name: campaign
        description: The campaign's newest name.
      - name: stated_name
        description: Its name in this row.
      - name: fate
        description: "{{ doc('fate') }}"
      - name: is_contradicted
        description: Whether a file that landed with it, and is no older, has another figure.
      - name: amount
        description: "{{ doc('amount') }}"
      - name: currency
        description: "{{ doc('currency') }}"
      - name: rate
        description: "{{ doc('rate') }}"
      - name: spend
        description: What counts of it, in the reporting currency.
      - name: clicks
        description: "{{ doc('clicks') }}"
      - name: impressions
        description: "{{ doc('impressions') }}"
      - name: origin
        description: "{{ doc('origin') }}"
      - name: origin_position
        description: "{{ doc('origin_position') }}"
      - name: landed_at
        description: "{{ doc('landed_at') }}"
