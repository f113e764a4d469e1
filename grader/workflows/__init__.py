"""What the commands and the Python API do. Each module is imported only when it is used."""
