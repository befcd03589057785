"""Deals as people type them."""
