# A report of Google Ads, in English, with the column Day.
kind: ad_spend
recognised_by: [[Campaign, Cost, Currency code], [Campaign, Cost, Impr.]]

fields:
  date: Day
  campaign: Campaign
  campaign_id: Campaign ID
  account: [Account name, Account]
  spend: Cost
  currency: Currency code
  clicks: Clicks
  impressions: Impr.
  # In this report, End date is the campaign's.
  end_date: Day

defaults: { source: google, spend: "0" }
optional: [campaign_id, account, currency, clicks, impressions]

breakdowns: [
  Ad group, Ad group ID, Asset group, Ad ID, Keyword, Search keyword, "*match type", Search term, Device,
  Network*, Click type, Top vs. Other, Hour*, Country*, Region*, City*, Location, Age, Gender,
  Item ID, Landing page, Customer ID
]
