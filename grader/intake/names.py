"""What a file's name says about it, and how to show a name safely."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

Role = Literal["script", "notebook", "archive", "unsupported archive", "other"]

# Browsers and Notepad add .txt or .json to a file that they save.
_SOURCE = re.compile(r"(.+?)\.(py|ipynb)(?:\.(?:txt|json|\2)){0,3}", re.I | re.A)
# Canvas and browsers put a copy's number before the last suffix: work.tar-1.gz.
_ARCHIVE = re.compile(r"(.+?)\.(?:zip|tgz|tar|tar(?:-[\w-]+| ?\(\d+\))?\.(?:gz|bz2))", re.I | re.A)
_UNSUPPORTED = re.compile(r"(.+?)(?:\.tar)?\.(?:rar|7z|xz|txz|zst|zipx)", re.I | re.A)
_JOINERS = "\u200c\u200d"  # invisible, and part of the spelling of Persian and Indic names


@lru_cache(maxsize=256)
def role(name: str) -> Role:
    if source := _SOURCE.fullmatch(name):
        return "script" if source[2].lower() == "py" else "notebook"
    if _ARCHIVE.fullmatch(name):
        return "archive"
    return "unsupported archive" if _UNSUPPORTED.fullmatch(name) else "other"


def stem(name: str) -> str:
    """The name without the suffixes that gave it its role."""
    match = _SOURCE.fullmatch(name) or _ARCHIVE.fullmatch(name) or _UNSUPPORTED.fullmatch(name)
    return match[1] if match else name


def source_suffix(name: str) -> str:
    return ".py" if role(name) == "script" else ".ipynb"


def tidy(name: str) -> str:
    """The name with its accents composed, and nothing that a terminal or an encoder trips on."""
    if not name.isprintable():
        name = "".join(map(_printable, name))
    return unicodedata.normalize("NFC", name)


def _printable(character: str) -> str:
    if character.isprintable() or character in _JOINERS:
        return character
    # Spelled out, so that two students whose names differ only here stay two.
    return " " if unicodedata.category(character) == "Zs" else f"%{ord(character):02X}"


def brief(text: str, length: int = 120) -> str:
    """Students' text cut to a length that suits a message."""
    text = tidy(text[:length] + text[length:][-length:])
    if len(text) > length:
        return f"{text[: length // 2 - 3]}...{text[-(length // 2) :]}"
    return text
