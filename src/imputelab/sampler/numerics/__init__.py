"""General numerical tools, which know nothing of tables.

Chains run side by side. So predictors `x` are held by chain, predictor and row, and a response `y`
by chain and row.
"""
