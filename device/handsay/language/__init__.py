"""Tokens to a sentence.

`sentence.compose` turns tokens into `words`, finds their `division` into clauses with the `parser`,
and writes each clause by `wording`, or as `signed` where its structure is unfamiliar.
"""
