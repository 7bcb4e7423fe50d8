"""Lessons, exercises, named mistakes and saved progress."""
