"""The token rules: from a string to its words, breaks and sentences. A shipped model holds them."""
