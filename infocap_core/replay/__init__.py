"""Telling a copy of a recording from a new drawing."""
