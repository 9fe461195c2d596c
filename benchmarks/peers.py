"""The same job in three frameworks: 30 networks, tanh and then sigmoid units, full batch.

Each function sets up and returns a function that trains and gives the final errors.
"""

import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

RUNS = 30
Job = Callable[[], Any]


def scikit_learn(sizes: tuple[int, ...], x: np.ndarray, t: np.ndarray, epochs: int) -> Job:
    """It has no RPROP and no batch of networks, so this is descent in a loop."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    labels = t.argmax(axis=1) if t.shape[1] > 1 else t[:, 0].astype(int)
    settings = {"activation": "tanh", "solver": "sgd", "batch_size": len(x), "shuffle": False}
    settings |= {"momentum": 0, "alpha": 0, "max_iter": epochs, "n_iter_no_change": epochs}

    def train() -> list[float]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.simplefilter("ignore", UserWarning)  # the encoder has a class for each row
            models = (MLPClassifier(sizes[1:-1], random_state=i, **settings) for i in range(RUNS))
            return [model.fit(x, labels).loss_ for model in models]

    return train


def pytorch(sizes: tuple[int, ...], x: np.ndarray, t: np.ndarray, epochs: int) -> Job:
    """The runs are batched by hand with `baddbmm`, under `torch.optim.Rprop`."""
    import torch

    inputs, targets = torch.from_numpy(x).expand(RUNS, -1, -1), torch.from_numpy(t)

    def train() -> np.ndarray:
        layers = [
            [
                ((2 * torch.rand(RUNS, rows, n_out) - 1) / n_in**0.5).requires_grad_()
                for rows in (n_in, 1)
            ]
            for n_in, n_out in pairwise(sizes)
        ]
        optimizer = torch.optim.Rprop([p for layer in layers for p in layer], lr=0.1, foreach=True)
        history = []
        for _ in range(epochs):
            signal = inputs
            for layer, (W, b) in enumerate(layers, 1):
                net = torch.baddbmm(b, signal, W)
                signal = net.sigmoid() if layer == len(layers) else net.tanh()
            errors = (signal - targets).square().mean(dim=(1, 2))
            optimizer.zero_grad()
            errors.sum().backward()
            optimizer.step()
            history.append(errors.detach())
        return torch.stack(history).numpy()[-1]

    return train


def jax(sizes: tuple[int, ...], x: np.ndarray, t: np.ndarray, epochs: int) -> Job:
    """One compiled program: `jit` of `vmap` over runs of `scan` over epochs."""
    import jax
    import jax.numpy as jnp

    def error(layers: Any, x: Any, t: Any) -> Any:
        for layer, (W, b) in enumerate(layers, 1):
            x = (jax.nn.sigmoid if layer == len(layers) else jnp.tanh)(x @ W + b)
        return jnp.mean((x - t) ** 2)

    def one_run(key: Any, x: Any, t: Any) -> Any:
        def epoch(state: Any, _: Any) -> Any:
            layers, steps, last = state
            value, gradient = jax.value_and_grad(error)(layers, x, t)
            signs = jax.tree.map(jnp.sign, gradient)
            agree = jax.tree.map(jnp.multiply, signs, last)
            steps = jax.tree.map(adapt, steps, agree)
            signs = jax.tree.map(lambda s, a: jnp.where(a < 0, 0.0, s), signs, agree)
            return (
                jax.tree.map(lambda w, s, d: w - s * d, layers, signs, steps),
                steps,
                signs,
            ), value

        keys = iter(jax.random.split(key, 2 * len(sizes)))
        layers = [
            [
                jax.random.uniform(next(keys), shape, minval=-1) / n_in**0.5
                for shape in [(n_in, n_out), (n_out,)]
            ]
            for n_in, n_out in pairwise(sizes)
        ]
        steps, last = (jax.tree.map(lambda w, v=v: jnp.full_like(w, v), layers) for v in (0.1, 0))
        (layers, _, _), history = jax.lax.scan(epoch, (layers, steps, last), length=epochs)
        return layers, history

    def adapt(step: Any, agree: Any) -> Any:
        return jnp.clip(step * jnp.where(agree > 0, 1.2, jnp.where(agree < 0, 0.5, 1.0)), 1e-6, 50)

    compiled = jax.jit(jax.vmap(one_run, in_axes=(0, None, None)))
    arguments = jax.random.split(jax.random.key(0), RUNS), jnp.asarray(x), jnp.asarray(t)
    return lambda: np.asarray(compiled(*arguments)[1])[:, -1]
