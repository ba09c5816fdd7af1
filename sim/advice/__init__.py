"""Advice to a captain: ranked work, forecasts of money and risk, alerts and rescue."""
