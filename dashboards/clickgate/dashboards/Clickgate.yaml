dashboard_title: Clickgate
slug: clickgate
published: true
uuid: b8f2a99d-4e66-55ba-a427-adc040846574
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    type: ROOT
    id: ROOT_ID
    children: [TABS-all]
  GRID_ID:
    type: GRID
    id: GRID_ID
    children: []
    parents: [ROOT_ID]
  HEADER_ID:
    type: HEADER
    id: HEADER_ID
    meta: {text: Clickgate}
  TABS-all:
    type: TABS
    id: TABS-all
    children: [TAB-0, TAB-1, TAB-2, TAB-3]
    parents: [ROOT_ID]
    meta: {}
  TAB-0:
    type: TAB
    id: TAB-0
    children: [ROW-0-0, ROW-0-1, ROW-0-2]
    parents: [ROOT_ID, TABS-all]
    meta: {text: Overview}
  ROW-0-0:
    type: ROW
    id: ROW-0-0
    children: [CHART-1, CHART-2, CHART-3, CHART-4, CHART-5]
    parents: [ROOT_ID, TABS-all, TAB-0]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-1:
    type: CHART
    id: CHART-1
    children: []
    parents: [ROOT_ID, TABS-all, TAB-0, ROW-0-0]
    meta: {chartId: 1, uuid: d30826d1-0bb0-50db-b5da-fb3b50a1f8b2, sliceName: Users, width: 2, height: 20}
  CHART-2:
    type: CHART
    id: CHART-2
    children: []
    parents: [ROOT_ID, TABS-all, TAB-0, ROW-0-0]
    meta: {chartId: 2, uuid: eb6d474e-bc3b-57a9-a8ec-a2a03d9b9e50, sliceName: Sessions, width: 2, height: 20}
  CHART-3:
    type: CHART
    id: CHART-3
    children: []
    parents: [ROOT_ID, TABS-all, TAB-0, ROW-0-0]
    meta: {chartId: 3, uuid: 56372816-e546-5eb8-b18b-7a3e59b6a9ce, sliceName: Bounce rate, width: 2, height: 20}
  CHART-4:
    type: CHART
    id: CHART-4
    children: []
    parents: [ROOT_ID, TABS-all, TAB-0, ROW-0-0]
    meta: {chartId: 4, uuid: 21c2ee67-993b-57a5-ac1f-11a99b759ba3, sliceName: Conversion rate, width: 3,
      height: 20}
  CHART-5:
    type: CHART
    id: CHART-5
    children: []
    parents: [ROOT_ID, TABS-all, TAB-0, ROW-0-0]
    meta: {chartId: 5, uuid: 1c8f02b1-35e1-5502-9e96-dd7d5c6efa0a, sliceName: Revenue, width: 3, height: 20}
  ROW-0-1:
    type: ROW
    id: ROW-0-1
    children: [CHART-6, CHART-7]
    parents: [ROOT_ID, TABS-all, TAB-0]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-6:
    type: CHART
    id: CHART-6
    children: []
    parents: [ROOT_ID, TABS-all, TAB-0, ROW-0-1]
    meta: {chartId: 6, uuid: e0a22188-5396-586e-83b4-8e0e5e86329a, sliceName: Users and sessions by day,
      width: 7, height: 42}
  CHART-7:
    type: CHART
    id: CHART-7
    children: []
    parents: [ROOT_ID, TABS-all, TAB-0, ROW-0-1]
    meta: {chartId: 7, uuid: 08e22b56-0918-5b87-88f7-8377a9fec70b, sliceName: Conversion rate by day,
      width: 5, height: 42}
  ROW-0-2:
    type: ROW
    id: ROW-0-2
    children: [CHART-8, CHART-9]
    parents: [ROOT_ID, TABS-all, TAB-0]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-8:
    type: CHART
    id: CHART-8
    children: []
    parents: [ROOT_ID, TABS-all, TAB-0, ROW-0-2]
    meta: {chartId: 8, uuid: 93cecd73-0882-5912-bfb6-98a4a42d4381, sliceName: Sessions by device, width: 4,
      height: 45}
  CHART-9:
    type: CHART
    id: CHART-9
    children: []
    parents: [ROOT_ID, TABS-all, TAB-0, ROW-0-2]
    meta: {chartId: 9, uuid: 817915f8-dec0-5ed1-a040-0b5659f36312, sliceName: Sessions by country, width: 8,
      height: 45}
  TAB-1:
    type: TAB
    id: TAB-1
    children: [ROW-1-0, ROW-1-1, ROW-1-2]
    parents: [ROOT_ID, TABS-all]
    meta: {text: Acquisition and attribution}
  ROW-1-0:
    type: ROW
    id: ROW-1-0
    children: [CHART-10, CHART-11]
    parents: [ROOT_ID, TABS-all, TAB-1]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-10:
    type: CHART
    id: CHART-10
    children: []
    parents: [ROOT_ID, TABS-all, TAB-1, ROW-1-0]
    meta: {chartId: 10, uuid: c8561157-15b3-5922-9519-4a07b533c794, sliceName: Sessions by channel, width: 6,
      height: 45}
  CHART-11:
    type: CHART
    id: CHART-11
    children: []
    parents: [ROOT_ID, TABS-all, TAB-1, ROW-1-0]
    meta: {chartId: 11, uuid: 724e3dff-1ec3-5aee-b213-e6955205d325, sliceName: Conversion rate by channel,
      width: 6, height: 45}
  ROW-1-1:
    type: ROW
    id: ROW-1-1
    children: [CHART-12]
    parents: [ROOT_ID, TABS-all, TAB-1]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-12:
    type: CHART
    id: CHART-12
    children: []
    parents: [ROOT_ID, TABS-all, TAB-1, ROW-1-1]
    meta: {chartId: 12, uuid: 493d7305-e079-5d60-a09b-2b077ade7a27, sliceName: 'Conversions credited,
        by attribution model', width: 12, height: 45}
  ROW-1-2:
    type: ROW
    id: ROW-1-2
    children: [CHART-13]
    parents: [ROOT_ID, TABS-all, TAB-1]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-13:
    type: CHART
    id: CHART-13
    children: []
    parents: [ROOT_ID, TABS-all, TAB-1, ROW-1-2]
    meta: {chartId: 13, uuid: 420d97e8-9f4c-59a4-9433-dee13e973699, sliceName: Sources and campaigns,
      width: 12, height: 50}
  TAB-2:
    type: TAB
    id: TAB-2
    children: [ROW-2-0, ROW-2-1, ROW-2-2]
    parents: [ROOT_ID, TABS-all]
    meta: {text: Behaviour}
  ROW-2-0:
    type: ROW
    id: ROW-2-0
    children: [CHART-14, CHART-15]
    parents: [ROOT_ID, TABS-all, TAB-2]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-14:
    type: CHART
    id: CHART-14
    children: []
    parents: [ROOT_ID, TABS-all, TAB-2, ROW-2-0]
    meta: {chartId: 14, uuid: d590cf72-a81e-53dc-add8-a751c2f11da2, sliceName: Funnel steps, width: 6,
      height: 45}
  CHART-15:
    type: CHART
    id: CHART-15
    children: []
    parents: [ROOT_ID, TABS-all, TAB-2, ROW-2-0]
    meta: {chartId: 15, uuid: 05c800ab-09fd-54e4-adbe-da585c1e0fb5, sliceName: 'Users by segment, all
        time', width: 6, height: 45}
  ROW-2-1:
    type: ROW
    id: ROW-2-1
    children: [CHART-16, CHART-17]
    parents: [ROOT_ID, TABS-all, TAB-2]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-16:
    type: CHART
    id: CHART-16
    children: []
    parents: [ROOT_ID, TABS-all, TAB-2, ROW-2-1]
    meta: {chartId: 16, uuid: 21a56baa-739a-5c42-ae2a-b2c3ed62ceee, sliceName: Top pages, width: 6, height: 50}
  CHART-17:
    type: CHART
    id: CHART-17
    children: []
    parents: [ROOT_ID, TABS-all, TAB-2, ROW-2-1]
    meta: {chartId: 17, uuid: f5bffc8e-a983-5bf3-8408-ae5386c318dc, sliceName: Next page, width: 6, height: 50}
  ROW-2-2:
    type: ROW
    id: ROW-2-2
    children: [CHART-18]
    parents: [ROOT_ID, TABS-all, TAB-2]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-18:
    type: CHART
    id: CHART-18
    children: []
    parents: [ROOT_ID, TABS-all, TAB-2, ROW-2-2]
    meta: {chartId: 18, uuid: 467670bf-bc84-56ca-9deb-b3ce21c07d7a, sliceName: 'Retention: share of each
        weekly cohort that came back', width: 12, height: 50}
  TAB-3:
    type: TAB
    id: TAB-3
    children: [ROW-3-0, ROW-3-1, ROW-3-2]
    parents: [ROOT_ID, TABS-all]
    meta: {text: Data quality}
  ROW-3-0:
    type: ROW
    id: ROW-3-0
    children: [CHART-19, CHART-20, CHART-21]
    parents: [ROOT_ID, TABS-all, TAB-3]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-19:
    type: CHART
    id: CHART-19
    children: []
    parents: [ROOT_ID, TABS-all, TAB-3, ROW-3-0]
    meta: {chartId: 19, uuid: 90497ade-96bd-5b7b-9d61-ee7a1b848ce1, sliceName: Red gates, width: 4, height: 20}
  CHART-20:
    type: CHART
    id: CHART-20
    children: []
    parents: [ROOT_ID, TABS-all, TAB-3, ROW-3-0]
    meta: {chartId: 20, uuid: 5577765f-e8c5-51f7-b59b-453254e2d6d2, sliceName: Warnings, width: 4, height: 20}
  CHART-21:
    type: CHART
    id: CHART-21
    children: []
    parents: [ROOT_ID, TABS-all, TAB-3, ROW-3-0]
    meta: {chartId: 21, uuid: 6f78f07c-973b-54a9-9f5f-ea41703b0e2f, sliceName: 'Age of the marts, in minutes',
      width: 4, height: 20}
  ROW-3-1:
    type: ROW
    id: ROW-3-1
    children: [CHART-22, CHART-23]
    parents: [ROOT_ID, TABS-all, TAB-3]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-22:
    type: CHART
    id: CHART-22
    children: []
    parents: [ROOT_ID, TABS-all, TAB-3, ROW-3-1]
    meta: {chartId: 22, uuid: 6ec2902b-1de7-50b4-961d-b301a0ec87e0, sliceName: 'Each check, as last run',
      width: 7, height: 60}
  CHART-23:
    type: CHART
    id: CHART-23
    children: []
    parents: [ROOT_ID, TABS-all, TAB-3, ROW-3-1]
    meta: {chartId: 23, uuid: 189ffe21-bd99-5f75-aa34-f15fb0bfb6db, sliceName: Rows per layer, width: 5,
      height: 60}
  ROW-3-2:
    type: ROW
    id: ROW-3-2
    children: [CHART-24, CHART-25]
    parents: [ROOT_ID, TABS-all, TAB-3]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-24:
    type: CHART
    id: CHART-24
    children: []
    parents: [ROOT_ID, TABS-all, TAB-3, ROW-3-2]
    meta: {chartId: 24, uuid: 8634ff2a-18eb-5f8e-9dff-65f26fcecc8e, sliceName: Check history, width: 7,
      height: 45}
  CHART-25:
    type: CHART
    id: CHART-25
    children: []
    parents: [ROOT_ID, TABS-all, TAB-3, ROW-3-2]
    meta: {chartId: 25, uuid: a2bd9e76-8060-583b-83fb-e10d6a7bf933, sliceName: Rejected lines by reason,
      width: 5, height: 45}
metadata:
  color_scheme: supersetColors
  label_colors: {pass: '#5AC189', warn: '#FCC700', fail: '#E04355', error: '#7B1FA2', skipped: '#B2B2B2',
    no_reference: '#A1A6BD'}
  cross_filters_enabled: false
  filter_bar_orientation: HORIZONTAL
  native_filter_configuration:
  - id: NATIVE_FILTER-date
    name: Date
    type: NATIVE_FILTER
    filterType: filter_time
    targets:
    - {}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask:
      extraFormData: {}
      filterState: {}
      ownState: {}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: []
  - id: NATIVE_FILTER-country
    name: Country
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: e8738bd3-535f-53a1-96e9-052ac8cc4a83
      column: {name: geo_country}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask:
      extraFormData: {}
      filterState: {}
      ownState: {}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: []
  - id: NATIVE_FILTER-device
    name: Device
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: e8738bd3-535f-53a1-96e9-052ac8cc4a83
      column: {name: device_type}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask:
      extraFormData: {}
      filterState: {}
      ownState: {}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: []
  - id: NATIVE_FILTER-channel
    name: Channel
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: e8738bd3-535f-53a1-96e9-052ac8cc4a83
      column: {name: channel}
    controlValues: {multiSelect: true, enableEmptyFilter: false}
    defaultDataMask:
      extraFormData: {}
      filterState: {}
      ownState: {}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: []
version: 1.0.0
