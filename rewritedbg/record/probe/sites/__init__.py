"""Turns the addresses that the probe reports into places in the user's code."""
