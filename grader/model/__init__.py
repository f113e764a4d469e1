"""The records that the other packages pass around. Nothing here reads a file or runs code."""
