"""Builders of cases that several assignments use."""
