models:
  - name: ad_spend
    description: >-
      One row per day, account, source and campaign with spend, under the campaign's newest name and
      the channel that most of its sessions have.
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
        description: The ad platform, in lower case, or its `source_aliases.source`.
      - name: campaign
        description: >-
          The campaign's newest name in `dm.campaigns`, as its sessions spell it if any do.
      - name: spend
        description: "{{ doc('spend') }}"
      - name: campaign_key
        description: "{{ doc('campaign_key') }}"
      - name: account
        description: "{{ doc('account') }}"
      - name: campaign_id
        description: "{{ doc('campaign_id') }}"
      - name: clicks
        description: "{{ doc('clicks') }}"
      - name: impressions
        description: "{{ doc('impressions') }}"
