"""Chances as people read them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import ceil

from rfyd.odds.distribution import Distribution, ways_of
from rfyd.odds.estimates import Estimate

MAX_BARS = 20
BAR_WIDTH = 24
_EIGHTHS = " ▏▎▍▌▋▊▉"
_SLIVERS = 1000  # in a certainty


def percent(chance: Fraction | Estimate) -> str:
    """`57.8%`, or `≈57.8% ±1.2` for an estimate. Only the impossible is plain 0%, and only the certain 100%."""
    if isinstance(chance, Estimate):
        return percent(chance.value) if chance.exact else _estimated(100 * float(chance.value), 100 * chance.margin)
    ways, total = chance.as_integer_ratio()
    if 0 < ways * _SLIVERS < total:
        return "<0.1%"
    if 0 < (total - ways) * _SLIVERS < total:
        return ">99.9%"
    return f"{_quotient(100 * ways, total, 1, padded=False)}%"


def rounded_percent(chance: Fraction | Estimate) -> str:
    """For play: `58%`, or `≈58%` for an estimate. Only the impossible is 0%, and only the certain 100%."""
    if isinstance(chance, Estimate):
        if chance.exact:
            return rounded_percent(chance.value)
        return f"≈{min(max(round(100 * chance.value), 1), 99)}%"
    ways, total = chance.as_integer_ratio()
    if 0 < ways * 100 < total:
        return "<1%"
    if 0 < (total - ways) * 100 < total:
        return ">99%"
    return f"{(200 * ways + total) // (2 * total)}%"


def _estimated(share: float, margin: float) -> str:
    """A simulation never shows that a thing is impossible or certain, so at either end it gives a range."""
    match f"{share:.1f}":
        case "0.0":
            return f"≈0–{share + margin:.1f}%"
        case "100.0":
            return f"≈{share - margin:.1f}–100%"
    return f"≈{share:.1f}% ±{margin:.1f}"


def decimal(number: Fraction | float | Estimate, places: int = 1, *, padded: bool = False) -> str:
    """`6.7`, or `7` where that is exact and not `padded`. Halves round away from zero, and only zero is 0."""
    if isinstance(number, Estimate):
        if number.exact:
            return decimal(number.value, places, padded=padded)
        return (
            f"≈{float(number.value):.{places}f} ±{ceil(round(number.margin * 10**places, 6)) / 10**places:.{places}f}"
        )
    return _quotient(*number.as_integer_ratio(), places, padded=padded)


def _quotient(above: int, below: int, places: int, *, padded: bool) -> str:
    """Worked in whole numbers, since a page may show a thousand, and fractions are slow."""
    sign, scale = "−" if above < 0 else "", 10**places
    if not above % below and not padded:
        return f"{sign}{abs(above) // below}"
    whole, part = divmod((2 * abs(above) * scale + below) // (2 * below), scale)
    if above and not whole and not part:
        return f"{'>' if sign else '<'}{sign}{1 / scale:.{places}f}"
    return f"{sign}{whole}.{part:0{places}}"


def columns(rows: Sequence[Sequence[str]]) -> str:
    """A plain-text table: the first column to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return "\n".join("  " + "  ".join(cells).rstrip() for cells in lines)


def bars(chances: Mapping[str, Fraction]) -> str:
    """One line for each label, with its percentage and a bar. The likeliest fills the width."""
    lines = columns([(label, percent(chance)) for label, chance in chances.items()]).split("\n")
    likeliest = max(chances.values())
    lengths = (divmod(round(chance / likeliest * BAR_WIDTH * 8), 8) for chance in chances.values())
    return "\n".join(
        f"{line} {'█' * whole}{_EIGHTHS[part]}".rstrip() for line, (whole, part) in zip(lines, lengths, strict=True)
    )


def histogram(distribution: Distribution) -> str:
    return bars(bands(distribution))


def bands(distribution: Distribution, most: int = MAX_BARS) -> dict[str, Fraction]:
    """A long distribution in about `most` bands of one width, with each thin tail gathered into a band of its own."""
    if len(distribution) <= most:
        return {_span(value, value): chance for value, chance in distribution.items()}
    ways, total = ways_of(distribution)
    values = list(ways)
    low, high = without_tails(distribution)
    width = (high - low) // most + 1
    grouped: dict[int, list[int]] = {}
    for value in values:
        grouped.setdefault(min(max((value - low) // width, -1), (high - low) // width + 1), []).append(value)
    return {_span(band[0], band[-1]): Fraction(sum(ways[value] for value in band), total) for band in grouped.values()}


def without_tails(distribution: Distribution) -> tuple[int, int]:
    """The lowest and the highest value, once the rarest thousandth is left off each end."""
    ways, total = ways_of(distribution)
    return _past_tail(list(ways), ways, total), _past_tail(list(ways)[::-1], ways, total)


def _past_tail(values: list[int], ways: dict[int, int], total: int) -> int:
    passed = 0
    for value in values:
        passed += ways[value]
        if passed * _SLIVERS >= total:
            break
    return value


def _span(low: int, high: int) -> str:
    return decimal(low) if low == high else f"{decimal(low)}{' to ' if low < 0 else '–'}{decimal(high)}"
