unit_tests:
  - name: events_get_user_date_bot_goal_and_revenue
    model: events
    overrides:
      vars: { reporting_timezone: Europe/Berlin }
    given:
      - { input: ref('release'), rows: [] }
      - { input: ref('bot_patterns'), rows: [{ pattern: "*spider*|curl/*" }] }
      - input: ref('goals')
        rows:
          - { match_on: page, pattern: /thanks* }
          - { match_on: event_type, pattern: purchase }
      - input: ref('click')
        format: csv
        rows: |
          click_id,user_domain_id
          c0000000-0000-0000-0000-000000000001,a0000000-0000-0000-0000-000000000001
          c0000000-0000-0000-0000-000000000002,
      - input: ref('event')
        format: csv
        rows: |
          event_ts,click_id,event_type,page_url_path,browser_user_agent,properties
          2025-01-01 22:59:59,c0000000-0000-0000-0000-000000000001,pageview,/home,Firefox,"{""revenue"": 5}"
          2025-01-01 23:00:00,c0000000-0000-0000-0000-000000000002,purchase,,Curl/8,"{""revenue"": ""19,99""}"
          2025-01-01 23:00:01,,pageview,/thanks/7,,"{""revenue"": ""free""}"
    expect:
      format: csv
      rows: |
        event_date,user_id,is_bot,is_goal,revenue
        2025-01-01,a0000000-0000-0000-0000-000000000001,false,false,
        2025-01-02,c0000000-0000-0000-0000-000000000002,true,true,19.99
        2025-01-02,,false,true,

  - name: sessions_split_only_after_more_than_the_gap
    description: Also that midnight cuts nothing, and that bots and events with no user are left out.
    model: sessions
    overrides:
      vars: { session_gap_minutes: 30 }
    given:
      - { input: ref('channel_rules'), rows: [] }
      - { input: ref('source_categories'), rows: [] }
      - input: ref('events')
        format: csv
        rows: |
          user_id,event_ts,event_date,event_type,page_url_path,is_bot,is_goal,geo_country
          a0000000-0000-0000-0000-000000000001,2025-01-01 23:45:00,2025-01-01,pageview,/a,false,false,
          a0000000-0000-0000-0000-000000000001,2025-01-02 00:15:00,2025-01-02,purchase,/b,false,true,DE
          a0000000-0000-0000-0000-000000000001,2025-01-02 00:30:00,2025-01-02,pageview,/c,true,false,DE
          a0000000-0000-0000-0000-000000000001,2025-01-02 00:45:00.000001,2025-01-02,pageview,/d,false,false,FR
          ,2025-01-02 00:00:00,2025-01-02,pageview,/e,false,false,
    expect:
      format: csv
      rows: |
        date,duration_s,events,pageviews,entry_page,exit_page,is_bounce,is_converted,is_new_user,geo_country
        2025-01-01,1800,2,1,/a,/b,false,true,true,
        2025-01-02,0,1,1,/d,/d,true,false,false,FR

  - name: sessions_take_the_first_channel_rule_that_fits
    model: sessions
    overrides:
      vars: { session_gap_minutes: 30 }
    given:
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
          user_id,event_ts,utm_source,utm_medium,referer_host
          a0000000-0000-0000-0000-000000000001,2025-01-01 01:00:00,WWW.Google.com,CPC,
          a0000000-0000-0000-0000-000000000001,2025-01-01 02:00:00,,,google.co.uk
          a0000000-0000-0000-0000-000000000001,2025-01-01 03:00:00,,,mail.google.com
          a0000000-0000-0000-0000-000000000001,2025-01-01 04:00:00,,,notgoogle.com
          a0000000-0000-0000-0000-000000000001,2025-01-01 05:00:00,,,
          a0000000-0000-0000-0000-000000000001,2025-01-01 06:00:00,flyer,,google.com
    expect:
      format: csv
      rows: |
        session_number,source,channel
        1,google.com,Paid
        2,google.co.uk,Organic
        3,mail.google.com,Referral
        4,notgoogle.com,Referral
        5,(direct),Direct
        6,flyer,Unassigned

  - name: funnel_steps_come_in_order_each_on_a_later_event
    model: funnel
    given:
      - input: ref('funnels')
        rows:
          - { funnel: f, step: "1", match_on: page, pattern: /p* }
          - { funnel: f, step: "2", match_on: page, pattern: /p* }
          - { funnel: f, step: "3", match_on: event_type, pattern: buy }
      - input: ref('sessions')
        format: csv
        rows: |
          pages,event_types
          "['/p1']","['buy']"
          "['/x', '/p1', '/p2']","['buy', 'view', 'buy']"
          "['/p1', '', '/p2', '/x']","['view', 'view', 'view', 'buy']"
          "['/x/p1']","['/p1']"
    expect:
      rows: [{ step: 1, sessions: 3 }, { step: 2, sessions: 2 }, { step: 3, sessions: 1 }]

  - name: a_journey_is_the_30_days_up_to_its_conversion
    model: conversion_touches
    overrides:
      vars: { attribution_window_days: 30 }
    given:
      - input: ref('sessions')
        format: csv
        rows: |
          session_id,started_at,channel,is_converted
          50000000-0000-0000-0000-000000000001,2025-01-01 11:59:59,Too early,false
          50000000-0000-0000-0000-000000000002,2025-01-01 12:00:00,Email,false
          50000000-0000-0000-0000-000000000003,2025-01-31 12:00:00,Direct,true
          50000000-0000-0000-0000-000000000004,2025-02-01 12:00:00,Too late,false
          50000000-0000-0000-0000-000000000005,2025-06-01 12:00:00,Direct,true
    expect:
      format: csv
      rows: |
        channel,touch_number,touches,is_last_non_direct
        Email,1,2,true
        Direct,2,2,false
        Direct,1,1,true

  - name: attribution_shares_out_each_conversion
    model: attribution
    given:
      - input: ref('conversion_touches')
        format: csv
        rows: |
          channel,touch_number,touches,is_last_non_direct
          A,1,4,false
          B,2,4,false
          B,3,4,true
          C,4,4,false
          A,1,2,true
          C,2,2,false
    expect:
      format: csv
      rows: |
        model,channel,conversions
        first_touch,A,2
        last_touch,C,2
        last_non_direct,A,1
        last_non_direct,B,1
        linear,A,0.75
        linear,B,0.5
        linear,C,0.75
        position_based,A,0.9
        position_based,B,0.2
        position_based,C,0.9
