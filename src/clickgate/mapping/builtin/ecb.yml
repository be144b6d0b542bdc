# The European Central Bank's reference rates, eurofxref-hist.csv or eurofxref.csv.
# Each currency has a column, with the units that one euro buys.
kind: exchange_rates
recognised_by: [[Date, USD, JPY]]
each_column: "???"

fields:
  date: Date
  currency: $column
  rate: =1 / {$value}

defaults: { rate_currency: EUR }
