"""Families that read one text."""
