"""The rules for personal wounds, after A. R. Kavli's article "Cepheus Lethal Hits".

They work on plain values, and never touch the database.
"""
