unit_tests:
  - name: events_get_date_path_and_goal
    model: events
    overrides:
      vars: { reporting_timezone: Europe/Berlin }
    given:
      - { input: ref('release'), rows: [] }
      - { input: ref('funnels'), rows: [] }
      - { input: ref('visit'), rows: [] }
      - { input: ref('backend_event'), rows: [] }
      - { input: ref('order_record'), rows: [] }
      - { input: ref('customer_tie'), rows: [] }
      - { input: ref('redacted_parameters'), rows: [] }
      - input: ref('goals')
        rows:
          - { match_on: page, pattern: /thanks*, is_conversion: "false" }
          - { match_on: event_type, pattern: purchase, is_conversion: "" }
      - input: ref('event_enriched')
        format: csv
        rows: |
          event_ts,event_type,path_as_sent
          2025-01-01 22:59:59,pageview,/home/
          2025-01-01 23:00:00,purchase,
          2025-01-01 23:00:01,pageview,/thanks/7
          2025-01-01 23:00:02,scroll,/thanks/7
    expect:
      format: csv
      rows: |
        event_date,page_url_path,is_goal,is_conversion
        2025-01-01,/home,false,false
        2025-01-02,,true,true
        2025-01-02,/thanks/7,true,false
        2025-01-02,/thanks/7,false,false

  - name: sessions_take_the_first_channel_rule_that_fits
    model: sessions
    given:
      - { input: ref('source_aliases'), rows: [] }
      - input: ref('ga4_sources')
        rows: [{ source: news.google.com, source_category: search }]
      - input: ref('source_categories')
        rows:
          - { source: google, source_category: search }
          - { source: mail.google.com, source_category: email }
      - input: ref('channel_rules')
        rows:
          - { priority: "100", channel: Organic, source_category: search }
          - { priority: "20", channel: Paid, source_category: search, medium_pattern: "*cp*|ppc" }
          - { priority: "1", channel: Direct, source_pattern: (direct), medium_pattern: (none) }
          - { priority: "200", channel: Referral, medium_pattern: referral }
      - input: ref('events')
        format: csv
        rows: |
          event_id,session_id,session_user_id,utm_source,utm_medium,referer_host
          e0000000-0000-0000-0000-000000000001,e0000000-0000-0000-0000-000000000001,a0000000-0000-0000-0000-000000000001,WWW.Google.com,CPC,
          e0000000-0000-0000-0000-000000000002,e0000000-0000-0000-0000-000000000002,a0000000-0000-0000-0000-000000000001,,,google.co.uk
          e0000000-0000-0000-0000-000000000003,e0000000-0000-0000-0000-000000000003,a0000000-0000-0000-0000-000000000001,,,mail.google.com
          e0000000-0000-0000-0000-000000000004,e0000000-0000-0000-0000-000000000004,a0000000-0000-0000-0000-000000000001,,,notgoogle.com
          e0000000-0000-0000-0000-000000000005,e0000000-0000-0000-0000-000000000005,a0000000-0000-0000-0000-000000000001,,,
          e0000000-0000-0000-0000-000000000006,e0000000-0000-0000-0000-000000000006,a0000000-0000-0000-0000-000000000001,flyer,,google.com
          e0000000-0000-0000-0000-000000000007,e0000000-0000-0000-0000-000000000007,a0000000-0000-0000-0000-000000000001,,,news.google.com
    expect:
      format: csv
      rows: |
        source,channel
        google.com,Paid
        google.co.uk,Organic
        mail.google.com,Referral
        notgoogle.com,Referral
        (direct),Direct
        flyer,Unassigned
        news.google.com,Organic

  - name: a_journey_is_the_30_days_up_to_its_conversion
    model: journeys
    overrides:
      vars: { attribution_window_days: 30 }
    given:
      - { input: ref('orders'), rows: [] }
      - input: ref('sessions')
        format: csv
        rows: |
          session_id,started_at,channel,is_converted,converted_at
          50000000-0000-0000-0000-000000000001,2025-01-01 11:59:59,Too early,false,
          50000000-0000-0000-0000-000000000002,2025-01-01 12:00:00,Email,false,
          50000000-0000-0000-0000-000000000003,2025-01-31 12:00:00,Direct,true,2025-01-31 12:10:00
          50000000-0000-0000-0000-000000000004,2025-02-01 12:00:00,Too late,false,
          50000000-0000-0000-0000-000000000005,2025-06-01 12:00:00,Direct,true,2025-06-01 12:00:00
    expect:
      format: csv
      rows: |
        channel,conversion_session_id
        Email,50000000-0000-0000-0000-000000000003
        Direct,50000000-0000-0000-0000-000000000003
        Direct,50000000-0000-0000-0000-000000000005

  - name: a_long_journey_keeps_its_first_its_last_not_direct_and_its_latest_sessions
    model: journeys
    overrides:
      vars: { attribution_window_days: 30, max_touches_per_conversion: 4 }
    given:
      - { input: ref('orders'), rows: [] }
      - input: ref('sessions')
        format: csv
        rows: |
          session_id,started_at,channel,campaign,is_converted,converted_at
          50000000-0000-0000-0000-000000000001,2025-01-01 12:00:00,Email,a,false,
          50000000-0000-0000-0000-000000000002,2025-01-02 12:00:00,Email,b,false,
          50000000-0000-0000-0000-000000000003,2025-01-03 12:00:00,Email,c,false,
          50000000-0000-0000-0000-000000000004,2025-01-04 12:00:00,Direct,d,false,
          50000000-0000-0000-0000-000000000005,2025-01-05 12:00:00,Direct,e,false,
          50000000-0000-0000-0000-000000000006,2025-01-06 12:00:00,Direct,f,true,2025-01-06 12:00:00
    expect:
      format: csv
      rows: |
        campaign,touches_cut
        a,2
        c,2
        e,2
        f,2

  - name: touches_are_numbered_and_the_last_that_is_not_direct_is_marked
    model: conversion_touches
    given:
      - input: ref('journeys')
        format: csv
        rows: |
          conversion_session_id,session_id,started_at,channel
          50000000-0000-0000-0000-000000000002,50000000-0000-0000-0000-000000000001,2025-01-01 12:00:00,Email
          50000000-0000-0000-0000-000000000002,50000000-0000-0000-0000-000000000002,2025-01-02 12:00:00,Direct
          50000000-0000-0000-0000-000000000003,50000000-0000-0000-0000-000000000003,2025-06-01 12:00:00,Direct
    expect:
      format: csv
      rows: |
        channel,touch_number,touches,is_last_non_direct
        Email,1,2,true
        Direct,2,2,false
        Direct,1,1,true

  - name: each_model_shares_out_an_order_to_the_last_decimal
    model: credits
    given:
      - { input: ref('campaigns'), rows: [] }
      - { input: ref('channel_rules'), rows: [] }
      - { input: ref('source_categories'), rows: [] }
      - { input: ref('ga4_sources'), rows: [] }
      - { input: ref('orders'), rows: [] }
      - input: ref('journeys')
        format: csv
        rows: |
          order_id,revenue,started_at,channel
          1,100,2025-01-01 12:00:00,A
          1,100,2025-01-02 12:00:00,B
          1,100,2025-01-03 12:00:00,Direct
    expect:
      format: csv
      rows: |
        model,channel,revenue
        first_touch,A,100
        last_touch,Direct,100
        last_non_direct,B,100
        linear,A,33.3333
        linear,B,33.3333
        linear,Direct,33.3334
        position_based,A,40
        position_based,B,20
        position_based,Direct,40
