"""One small shop's downloads, as its vendors write them. `@@` is the month."""

import json

SHOPIFY = """\
Name,Email,Financial Status,Paid at,Currency,Subtotal,Shipping,Taxes,Total,Created at,Lineitem quantity,\
Lineitem name,Lineitem price,Lineitem sku,Notes,Cancelled at,Refunded Amount,Id
#1001,ann@example.com,paid,@@-03 11:05:00 +0100,EUR,1250.00,5.00,9.50,1264.50,@@-03 11:05:00 +0100,2,\
Mug,620.00,mug,"Ring twice,
then wait",,0.00,5550000000001
#1001,ann@example.com,,,,,,,,@@-03 11:05:00 +0100,1,Pen,10.00,,,,,
#1002,bob@example.com,pending,,USD,30.00,0.00,0.00,30.00,@@-04 11:05:00 +0100,1,Cap,30.00,cap,,,0.00,5550000000002
#1003,cy@example.com,paid,,EUR,99.00,0.00,0.00,99.00,@@-04 12:05:00 +0100,1,Bag,99.00,bag,,\
@@-04 15:00:00 +0100,99.00,5550000000003
#1004,,partially_refunded,,EUR,40.00,0.00,0.00,40.00,@@-05 11:05:00 +0100,2,Mug,20.00,mug,,,20.00,5550000000004
"""
WOOCOMMERCE = """\
order_id,parent_id,date_created,date_created_gmt,total_sales,tax_total,shipping_total,status,customer_id
801,0,@@-03 12:00:00,@@-03 11:00:00,60,9,1,wc-refunded,11
802,0,@@-03 12:00:00,@@-03 11:00:00,25,0,0,wc-cancelled,12
803,0,@@-04 12:00:00,@@-04 11:00:00,35,0,0,wc-pending,13
804,0,@@-04 12:00:00,@@-04 11:00:00,41,0,0,wc-on-hold,0
805,801,@@-06 12:00:00,@@-06 11:00:00,-30,0,0,wc-refunded,11
806,801,@@-06 12:00:00,@@-06 11:00:00,-30,0,0,wc-refunded,11
807,804,@@-06 12:00:00,@@-06 11:00:00,0,0,0,wc-on-hold,0
"""
WC_ORDERS = """\
id,status,currency,type,total_amount,date_created_gmt,parent_order_id
851,wc-completed,EUR,shop_order,30.00000000,@@-03 10:01:00,0
852,wc-active,EUR,shop_subscription,30.00000000,@@-03 10:02:00,851
853,auto-draft,EUR,shop_order,NULL,NULL,0
"""
STRIPE = """\
id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Refunded date (UTC),Status,Customer Email
ch_1,@@-03 10:00:00,"1,019.99",0.00,eur,true,,Paid,ann@example.com
ch_2,@@-03 11:00:00,70.00,0.00,eur,false,,Failed,bob@example.com
,@@-03 11:30:00,70.00,,eur,,,requires_payment_method,
ch_3,@@-03 12:00:00,8000,8000,jpy,true,@@-05 09:00:00,Refunded,cy@example.com
ch_4,@@-03 13:00:00,12.00,12.00,eur,false,@@-05 09:00:00,Refunded,cy@example.com
"""
GOOGLE_ADS = """\
Campaign report
"March 3, 2025 - March 4, 2025"
Day,Campaign status,Campaign,Campaign ID,Currency code,Cost,Impr.,Clicks,CTR
@@-03,Enabled,Spring,111,USD,"1,200.00","40,000",800,2.00%
@@-04,Enabled,Spring,111,USD,300.00,"10,000",200,2.00%
@@-04,Paused,Winter,112,USD, --,0,0, --
@@-03,Total: Account, --, --,USD,"1,200.00","40,000",800,2.00%
,Total: Search, --, --,USD,"1,500.00","50,000","1,000",2.00%
"""
META_ADS = """\
Reporting starts,Reporting ends,Campaign name,Ad set name,Result type,Amount spent (USD),Impressions,Link clicks
@@-03,@@-04,,,,100.5,14000,100
@@-03,@@-03,Retarget,Carts,actions:purchase,60.5,9000,70
@@-03,@@-03,Retarget,Viewers,,40,5000,30
"""
ECB = """\
Date,USD,JPY,CYP,GBP,
@@-04,1.25,160,N/A,0.8,
@@-03,1.25,160,N/A,0.8,
1999-01-04,1.1789,133.73,0.58231,0.7111,
"""


def stripe_list(created):
    charges = [
        ("ch_5", 1999, 500, "eur", True),
        ("ch_6", 8000, 0, "jpy", True),
        ("ch_7", 100, 0, "eur", False),
    ]
    names = ("id", "amount", "amount_refunded", "currency", "captured")
    shared = {"object": "charge", "created": created, "status": "succeeded"}
    data = [dict(zip(names, charge, strict=True)) | shared for charge in charges]
    return json.dumps({"object": "list", "data": data}, indent=2)


def captured_in_part(charge, refunded):
    amounts = {"amount": 10000, "amount_captured": 6000, "amount_refunded": refunded}
    own = {"id": f"ch_{charge}", "object": "charge", "created": 1262340000, "currency": "eur"}
    return own | amounts | {"status": "succeeded", "captured": True}


def refunded_on_the_tenth():
    refunds = {"object": "list", "data": [{"id": "re_1", "amount": 500, "created": 1294660800}]}
    return captured_in_part("c", 500) | {"created": 1293883200, "refunds": refunds}
