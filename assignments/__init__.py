"""What students may see: stubs, handouts, worlds, and the drivers and judges of the checks."""
