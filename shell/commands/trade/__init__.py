"""Commands for freight, contracts and speculation."""
