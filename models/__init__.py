"""The peewee models, the connection and the migrations. No rules of the game are here.

Unless a column says otherwise, a time is in game seconds since the universe began, money is in
whole credits, and cargo and fuel are in millitons (thousandths of a ton).
"""
