"""SQL for a mapping's arithmetic on numbers that are text. What is no number stays, for ODS to report."""

from clickhouse_connect.driver.binding import format_str as text

from clickgate.mapping.rules import rule

# As Stripe counts them: docs.stripe.com/currencies. Every other currency has two.
_DECIMALS = {
    0: "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF",
    3: "BHD JOD KWD OMR TND",
}


def computed(written: str) -> str:
    """The result of a text such as `2 * 9.5` or `1 / 1.25`. Any other text as it is."""
    operands = "extractGroups(written, '^(\\\\S+) [*/] (\\\\S+)$')"
    # Wide enough not to overflow.
    left, right = (
        f"toDecimal128OrNull({rule('plain_number', f'{operands}[{n}]')}, 18)::Nullable(Decimal256(18))"
        for n in (1, 2)
    )
    one = "1::Decimal256(18)"
    quotient = f"if(b != 0, toString(a / if(ifNull(b, 0) = 0, {one}, assumeNotNull(b))), null)"
    result = f"if(position(written, '*') > 0, toString(a * b), {quotient})"
    # In lambdas, so that each argument is copied out once.
    result = f"arrayMap((a, b) -> {result}, [{left}], [{right}])[1]"
    return f"arrayMap(written -> ifNull({result}, written), [{written}])[1]"


def in_whole_units(amount: str, currency: str) -> str:
    """From the currency's smallest."""
    units = {code: str(10**n) for n, codes in _DECIMALS.items() for code in codes.split()}
    divisor = f"transform(upper({currency}), {list(units)}, {list(units.values())}, '100')"
    whole = computed(f"{amount} || {text(' / ')} || {divisor}")
    return f"if({amount} = '', '', {whole})"
