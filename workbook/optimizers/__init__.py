"""Optimizers: generators that take `(weights, objective)` and yield after each update.

An optimizer may declare `operations`, the arithmetic that it spends on one weight in one
update. Without it, the cost is that of plain descent: a product and a sum.
It may also declare `population`, the number of weight vectors that it holds for each run.
"""
