"""peewee models, the connection and migrations. No rules."""
