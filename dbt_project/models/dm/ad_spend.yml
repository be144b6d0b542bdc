models:
  - name: ad_spend
    description: >-
      One row per day, source and campaign with spend, under the channel and the spelling that most
      of the campaign's sessions have.
    columns:
      - name: date
        description: The day, as the ad platform counts it.
      - name: has_sessions
        description: >-
          Whether any session has this source and campaign. If none has, the channel is that of a
          paid click.
      - name: channel
        description: >-
          The kind of traffic that the spend bought: that of most of the campaign's sessions in
          `dm.utm_effectiveness`, else that of its source with the medium `cpc`.
          {{ doc('channel_values') }}
      - name: source
        description: >-
          The ad platform, as the campaign's sessions spell it, else as the file of spend in
          `ods.table_row` does.
      - name: campaign
        description: >-
          The campaign, as its sessions spell it, else as the file of spend in `ods.table_row` does.
      - name: spend
        description: "{{ doc('spend') }}"
      - name: campaign_key
        description: Source and campaign in lower case, by which spend meets sessions.
