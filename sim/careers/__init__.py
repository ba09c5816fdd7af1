"""Orders, commissions, prizes and cruises."""
