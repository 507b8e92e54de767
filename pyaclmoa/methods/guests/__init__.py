"""Guests: learners and strategies written in Python, which the Java engine calls."""
