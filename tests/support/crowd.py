"""A seeded crowd with shared devices, late sign-ins, guests and mentions."""

import random
from urllib.parse import quote

from tests.support import cases

PEOPLE = 40


def call(device, at, event=None, customer=None, url="/", **properties):
    own = {"anonymousId": device, "userId": customer, "timestamp": at}
    return cases.call(device, at, event, customer, url, **properties) | own | {"messageId": at}


def address(number):
    """Some are within others."""
    return f"{'x.' * (number % 3)}buyer+{number // 3}@crowd.example"


def tracked_as(number):
    """Every third has a number in the tracker, and the address in the books alone."""
    return f"member{number:04}" if number % 3 == 0 else address(number)


def crowd(seed):
    """Segment's calls, the files of orders and customers, and the customer whom each page was signed in as."""
    rng, calls, signed_in = random.Random(seed), [], {}
    orders = ["order_id,ordered_at,amount,tax,customer_id,note"]

    def mention():
        other = rng.randrange(PEOPLE)
        text = address(other)
        spellings = [
            text,
            text.upper(),
            quote(text),
            quote(quote(f"/a?to={text}")),
            tracked_as(other),
        ]
        return rng.choice(spellings)

    for visit in range(260):
        who = visit % PEOPLE
        device = rng.choice([f"phone{who}", f"phone{who}", f"shared{who // 4}"])
        start = f"2024-06-{1 + visit // 10:02}T{visit % 10 * 2:02}"
        # Some never sign in, and are known by their orders alone.
        way = "guest" if who % 5 == 1 else rng.choice(["never", "late", "at once", "identify"])
        for step in range(steps := rng.randint(1, 4)):
            is_in = way == "at once" or (way == "late" and step == steps - 1)
            customer, at = tracked_as(who) if is_in else None, f"{start}:{step}0:00Z"
            page = f"/crowd/{visit}/{step}"
            signed_in[page] = who if is_in else None
            url = page + f"?to={mention()}" * (rng.random() < 0.2)
            if step < steps - 1 or (visit >= PEOPLE and rng.random() < 0.6):
                calls.append(call(device, at, customer=customer, url=url))
                continue
            amount = rng.randint(5, 90)
            own = {"order_id": f"O{visit}", "total": amount, "tax": 1, "gift_to": mention()}
            own["products"] = [{"product_id": f"P{visit % 7}", "quantity": 1, "price": amount}]
            calls.append(call(device, at, "Order Completed", customer, url, **own))
            if visit < PEOPLE or rng.random() < 0.5:
                orders.append(f"O{visit},{at},{amount},1,{address(who)},for {mention()}")
            elif rng.random() < 0.4:
                refund = {"order_id": f"O{visit}", "total": 2}
                calls.append(
                    call(device, f"{start}:45:00Z", "Order Refunded", customer, "/back", **refund)
                )
        if way == "identify":
            calls.append(call(device, f"{start}:35:00Z", "identify", tracked_as(who)))
    customers = ["customer_id,referred_by", *(f"{address(n)},{mention()}" for n in range(PEOPLE))]
    return calls, "\n".join(orders), "\n".join(customers), signed_in
