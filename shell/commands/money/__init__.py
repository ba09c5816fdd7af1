"""Commands for accounts, the journal, lay-up and bankruptcy."""
