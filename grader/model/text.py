"""Text that came from a student, or from a file's name."""


def encodable(text: str) -> str:
    """The text less any lone surrogate, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()
