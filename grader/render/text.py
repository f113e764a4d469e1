"""Making students' text safe to show, and any text fit for a console's encoding."""

import codecs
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
    return text.encode(encoding, "grader.spell_out").decode(encoding)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """A codec's error handler, which gives ASCII for the characters that it could not encode."""
    assert isinstance(error, UnicodeEncodeError)
    text, spelled = error.object, ""
    for at in range(error.start, error.end):
        before, word = text[at - 1 : at], _spelled(text[at])
        if mark := _script_mark(text[at]):
            word = word if before and _script_mark(before) == mark else mark + word
        elif word.isalpha() and len(word) > 1:
            # Without spaces, γλ and γx would each run together into one word.
            after = text[at + 1 : at + 2] if at + 1 == error.end else ""
            word = f" {word}" if before.isalnum() else word
            word += " " if after.isalnum() and not _script_mark(after) else ""
        spelled += word
    return spelled, error.end


codecs.register_error("grader.spell_out", _spell_out)


def _visible(character: str) -> str:
    if character.isprintable() or character in JOINERS:
        return character
    return " " if unicodedata.category(character) == "Zs" else ascii(character)[1:-1]


def _script_mark(character: str) -> str:
    """_ for a subscript, ^ for a superscript, and nothing for any other character."""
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
