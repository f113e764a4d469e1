"""Rewrites grader/gradebook/calendars.json from Babel's copy of the Unicode CLDR."""

import json
from pathlib import Path

from babel import Locale
from babel.core import get_cldr_version
from babel.localedata import locale_identifiers

USES = ("format", "stand-alone")


def calendar(language):
    """The spellings of each month, of each weekday from Monday, and of a.m. and p.m."""
    locale = Locale(language)
    forms = [locale.months[use][width] for use in USES for width in ("wide", "abbreviated")]
    periods = locale.day_periods["format"]["abbreviated"]
    return [
        [sorted({form[month] for form in forms}) for month in range(1, 13)],
        [sorted({locale.days[use]["wide"][day] for use in USES}) for day in range(7)],
        [[periods.get(period, period)] for period in ("am", "pm")],
    ]


source = f"Unicode CLDR {get_cldr_version()}, (c) Unicode, Inc., under the Unicode License v3"
rows = ",\n".join(
    f'"{name}": {json.dumps(calendar(name), ensure_ascii=False)}'
    for name in sorted(locale_identifiers())
    if len(name) == 2
)
table = Path(__file__).parents[2] / "grader/gradebook/calendars.json"
table.write_text(f'{{"source": "{source}", "languages": {{\n{rows}\n}}}}\n', "utf-8")
