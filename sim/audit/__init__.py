"""Checks of the stored universe. They read one snapshot and change nothing."""
