"""Making students' text safe to show, and any text fit for a console's encoding."""

import re
import unicodedata

# Persian and Indic names and many emoji need the joiners, which neither hide nor reorder text.
JOINERS = "\u200c\u200d"

SIGNS = {
    "−": "-", "–": "-", "—": "--", "‐": "-", "‑": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/",
    "⁄": "/", "±": "+/-", "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "∞": "infinity",
    "Σ": "sum", "∑": "sum", "∏": "product", "√": "sqrt", "∈": "in", "½": "1/2",
    "←": "<-", "→": "->", "↑": "^", "↓": "v", "′": "'", "‘": "'", "’": "'", "“": '"', "”": '"',
}  # fmt: skip


def safe_lines(text: str) -> list[str]:
    """The lines of `text`, with every control or invisible character written as its escape."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    return [
        line if line.isprintable() else "".join(map(_visible, line.expandtabs(4))) for line in lines
    ]


def safe_text(text: str) -> str:
    return text if text.isprintable() else "\n".join(safe_lines(text))


def one_line(text: str) -> str:
    """`text` on one line, unable to move the cursor, change colours or reverse what follows."""
    return text if text.isprintable() else " ".join(safe_lines(text))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def printable(text: str, encoding: str) -> str:
    """`text` with whatever `encoding` lacks spelled out: γ becomes gamma, and ≤ becomes <=."""

    def replace(match: re.Match[str]) -> str:
        character, start = match[0], match.start()
        if _has(encoding, character):
            return character
        before, after = text[start - 1 : start], text[start + 1 : start + 2]
        if mark := _script_mark(character):
            opening = "" if before and _script_mark(before) == mark else mark
            return opening + "".join(map(_spelled, unicodedata.normalize("NFKD", character)))
        word = _spelled(character)
        if not (word.isalpha() and len(word) > 1):
            return word
        # Without spaces, γλ would run together into one word.
        left = " " if before.isalnum() else ""
        right = " " if after.isalnum() and _has(encoding, after) and not _script_mark(after) else ""
        return left + word + right

    return text if _has(encoding, text) else re.sub(r"[^\x00-\x7f]", replace, text)


def _visible(character: str) -> str:
    if character.isprintable() or character in JOINERS:
        return character
    return " " if unicodedata.category(character) == "Zs" else ascii(character)[1:-1]


def _has(encoding: str, text: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True


def _script_mark(character: str) -> str:
    return {"<sub>": "_", "<super>": "^"}.get(
        unicodedata.decomposition(character).split(" ")[0], ""
    )


def _spelled(character: str) -> str:
    if character.isascii() or character in SIGNS:
        return SIGNS.get(character, character)
    if unicodedata.combining(character):
        return ""
    if (parts := unicodedata.normalize("NFKD", character)) != character:
        return "".join(map(_spelled, parts))
    name = unicodedata.name(character, "")
    if name.startswith(("GREEK SMALL LETTER", "GREEK CAPITAL LETTER")):
        letter = name.split()[-1].replace("LAMDA", "LAMBDA")
        return letter.lower() if character.islower() else letter.capitalize()
    return ascii(character)[1:-1]
