# A report of Meta's Ads Manager, in English, broken down by day.
kind: ad_spend
recognised_by: [[Amount spent (*)]]
each_column: Amount spent (*)

fields:
  date: [Day, Reporting starts]
  end_date: [Day, Reporting ends]
  campaign: Campaign name
  campaign_id: Campaign ID
  account: [Account ID, Account name]
  spend: $value
  currency: $column
  clicks: [Link clicks, Clicks (all)]
  impressions: Impressions

defaults: { source: facebook }
optional: [campaign_id, account, clicks, impressions]

breakdowns: [
  Ad set name, Ad set ID, Ad name, Ad ID, Age, Gender, Country, Region, DMA region, Platform, Placement,
  Device platform, Impression device, Time of day*, Product ID, Audience segments
]
