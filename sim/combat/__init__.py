"""Vessel combat: values in, values out, with no rows."""
