models:
  - name: campaigns
    description: >-
      One row per name or id by which a link may mean a campaign with spend, and day from which it
      does.
    columns:
      - name: campaign_key
        description: "{{ doc('campaign_key') }}"
      - name: valid_from
        description: The first day on which the name means this campaign.
      - name: source
        description: The ad platform, in lower case.
      - name: campaign
        description: The campaign's newest name, as its sessions spell it, else as its reports do.
      - name: channel
        description: >-
          The kind of traffic that the spend bought: that of most of the campaign's sessions in
          `dm.utm_effectiveness`, else that of its source with the medium `cpc`.
          {{ doc('channel_values') }}
      - name: has_sessions
        description: Whether any session meets the campaign.
