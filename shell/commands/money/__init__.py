"""Accounts, the journal, lay-up and bankruptcy."""
