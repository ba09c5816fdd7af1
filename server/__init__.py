"""SSH, logins, terminal streams and the `cepheus` command."""
