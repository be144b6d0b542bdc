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
      - name: breakdown
        description: A hash of what else the row is for, such as its ad group, or 0.
      - name: layout
        description: A hash of its file's columns.
      - name: ends_on
        description: Its file's last day.
      - name: is_download
        description: Whether a mapping read it, so that it is taken for a platform's own report.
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
