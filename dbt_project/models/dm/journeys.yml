models:
  - name: journeys
    description: >-
      One row per order or conversion, and session of its person that started in the
      `attribution_window_days` before it. At most `max_touches_per_conversion` sessions count.
    columns:
      - name: person_id
        description: "{{ doc('person_id') }}"
      - name: order_id
        description: "{{ doc('outcome_order') }}"
      - name: conversion_session_id
        description: "{{ doc('outcome_session') }}"
      - name: date
        description: "{{ doc('outcome_date') }}"
      - name: revenue
        description: >-
          The revenue of the order or the converting session, repeated on each row: do not sum it.
      - name: user_id
        description: "{{ doc('user_id') }}"
      - name: session_id
        description: "{{ doc('session_id') }}"
      - name: started_at
        description: "{{ doc('started_at') }}"
      - name: channel
        description: "{{ doc('channel') }} {{ doc('channel_values') }}"
      - name: source
        description: "{{ doc('source') }}"
      - name: campaign
        description: "{{ doc('campaign') }}"
      - name: channel_rule
        description: "{{ doc('channel_rule') }}"
      - name: later_touches
        description: "{{ doc('later_touches') }} Only those up to the order or conversion are here."
      - name: touches_cut
        description: How many more sessions there are than count. Repeated on each row.
      - name: account
        description: "{{ doc('account') }}"
