"""`verdict watch`: the pages of this machine's runs."""
