"""What students may see: stubs, handouts, and what their checks need."""
