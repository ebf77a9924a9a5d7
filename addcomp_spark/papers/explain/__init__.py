"""Why a sum of words does or does not equal another word: the error terms of Allen and Hospedales."""
