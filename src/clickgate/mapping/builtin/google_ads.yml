# A report of Google Ads, in English, with the column Day.
kind: ad_spend
recognised_by: [[Campaign, Cost, Currency code], [Campaign, Cost, Impr.]]

fields:
  date: Day
  campaign: Campaign
  campaign_id: Campaign ID
  account: [Customer ID, Account name, Account]
  spend: Cost
  currency: Currency code
  clicks: Clicks
  impressions: Impr.
  # In this report, End date is the campaign's.
  end_date: Day

defaults: { source: google, spend: "0" }
optional: [campaign_id, account, currency, clicks, impressions]

breakdowns: [
  Ad group, Ad group ID, Asset group, Asset group ID, Ad ID, Keyword, Keyword ID, Search keyword,
  "*match type", Device, Network*, Click type, Top vs. Other, Hour*, Country*, Region*, City*, Location,
  Age, Gender
]
partial_by: [Search term, Item ID, Landing page]
