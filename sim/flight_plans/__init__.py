"""Flight plans: quoting them and flying them."""
