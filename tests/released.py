"""Comparing what rfyd shows today with what a release showed."""


def known(found, expected):
    """`found` without the keys that were added since."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: known(found[key], expected[key]) for key in expected if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(known, found, expected))
    return found
