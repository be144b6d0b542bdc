# In a pattern, * is any text and | separates alternatives. It must fit the whole value, in any case.
# Each column's meta is what macros/seed_checks.sql holds it to.
seeds:
  - name: goals
    description: One row per goal. A session that meets any of them is a conversion.
    config:
      meta: { is_checked: true }
      column_types: { goal: String, match_on: String, pattern: String }
    columns:
      - name: goal
        description: A label for people.
      - &match_on
        name: match_on
        description: Whether the pattern is held against the `page` path or the `event_type`.
        config: { meta: { regex: page|event_type, must_be: page or event_type } }
      - &pattern
        name: pattern
        description: The text to fit. `*` is any text, and `|` separates alternatives.

  - name: bot_patterns
    description: One row per user-agent pattern that marks an event as a bot's.
    config:
      meta: { is_checked: true }
      column_types: { pattern: String }
    columns:
      - *pattern

  - name: funnels
    description: One row per step of a funnel.
    config:
      meta: { is_checked: true }
      column_types:
        { funnel: String, step: String, step_name: String, match_on: String, pattern: String }
    columns:
      - name: funnel
        description: The name that the funnel's steps share.
      - name: step
        description: The step's place, from 1 and without gaps.
        config: { meta: { regex: "[0-9]{1,4}", must_be: a whole number } }
      - name: step_name
        description: The step's label in charts.
      - *match_on
      - *pattern

  - name: channel_rules
    description: >-
      One row per rule, after Google Analytics 4's default channel groups. The first rule whose
      patterns all fit gives the channel, and an empty pattern fits anything.
    config:
      meta: { is_checked: true }
      column_types:
        priority: String
        channel: String
        source_category: String
        source_pattern: String
        medium_pattern: String
        campaign_pattern: String
    columns:
      - name: priority
        description: Lower numbers are tried first.
        config: { meta: { regex: "[0-9]{1,9}", must_be: a whole number } }
      - name: channel
        description: The name that the marts show.
      - name: source_category
        description: A category from `source_categories`.
        config: &optional { meta: { is_optional: true } }
      - name: source_pattern
        description: Held against the session's `source`.
        config: *optional
      - name: medium_pattern
        description: Held against the session's `medium`.
        config: *optional
      - name: campaign_pattern
        description: Held against the session's `campaign`.
        config: *optional

  - name: source_categories
    description: One row per known source of traffic.
    config:
      meta: { is_checked: true }
      column_types: { source: String, source_category: String }
    columns:
      - name: source
        description: A name, or part of a host. `google` also fits `www.google.co.uk`; the longest fit wins.
      - name: source_category
        description: The kind of site, as `channel_rules` refers to it.
