"""Worked steps through a network: forward, backward, and one weight changed."""

import math
from random import Random

from workbook.book.steps.writing import FIGURES, Working, about, num, rounded, tenths, term


def sigmoid(net: float) -> float:
    return 1 / (1 + math.exp(-net))


def forward(dice: Random) -> Working:
    """The output of a unit."""
    x1, x2 = dice.choice([0.5, 1, 2]), dice.choice([-2, -1, -0.5, 0.5, 1])
    w1, w2, b = (tenths(dice, -0.9, 0.9) for _ in range(3))
    net = rounded(round(w1 * x1 + w2 * x2 + b, 9))
    power = rounded(math.exp(-net))
    o = rounded(1 / (1 + power))
    return Working(
        given={"x": (x1, x2), "w": (w1, w2), "b": b},
        question=f"A sigmoid unit has the inputs $x_1 = {num(x1)}$ and $x_2 = {num(x2)}$, the "
        f"weights $w_1 = {num(w1)}$ and $w_2 = {num(w2)}$, and the bias $b = {num(b)}$. "
        "What is its output $o$?" + FIGURES,
        lines=[
            r"The net input is $\mathit{net} = w_1 x_1 + w_2 x_2 + b$.",
            rf"$\mathit{{net}} = {num(w1)} \cdot {term(x1)} + {term(w2)} \cdot {term(x2)} "
            rf"+ {term(b)} = {num(net)}$.",
            rf"The sigmoid needs $e^{{-\mathit{{net}}}} = e^{{{num(-net)}}} = {num(power)}$.",
            rf"$o = 1 / (1 + e^{{-\mathit{{net}}}}) = 1 / (1 + {num(power)}) = {num(o)}$.",
        ],
        answer=o,
        slips={
            "That is the net input. It must still go through the sigmoid.": net,
            "You left out the bias.": sigmoid(net - b),
            r"The exponent is $-\mathit{net}$, with a minus sign.": sigmoid(-net),
        },
        tolerance=about(o) / 2,
    )


def output_delta(dice: Random) -> Working:
    """The error signal of an output unit."""
    o, t = dice.randrange(15, 90, 5) / 100, dice.choice([0, 1])
    miss, slope = rounded(o - t), rounded(o * (1 - o))
    delta = rounded(miss * slope)
    return Working(
        given={"o": o, "t": t},
        question=f"A sigmoid output unit gives $o = {num(o)}$, and its target is $t = {t}$. The "
        r"error is $E = \frac{1}{2} (t - o)^2$. What is the unit's error signal "
        r"$\delta = \partial E / \partial \mathit{net}$?" + FIGURES,
        lines=[
            rf"The error changes with the output by $o - t = {num(o)} - {t} = {num(miss)}$.",
            rf"The sigmoid's slope is $o (1 - o) = {num(o)} \cdot (1 - {num(o)}) = {num(slope)}$.",
            rf"The chain rule multiplies the two: $\delta = {num(miss)} \cdot {num(slope)} "
            f"= {num(delta)}$.",
        ],
        answer=delta,
        slips={
            r"The sign is wrong. $\partial E / \partial o$ is $o - t$, not $t - o$.": -delta,
            "You left out the sigmoid's slope, $o (1 - o)$.": miss,
            "That slope belongs to tanh. The sigmoid's slope is $o (1 - o)$.": miss * (1 - o * o),
        },
        tolerance=about(delta),
    )


def hidden_delta(dice: Random) -> Working:
    """The error signal of a hidden unit."""
    h = tenths(dice, 0.2, 0.8)
    w1, w2 = tenths(dice, -1.5, 1.5), tenths(dice, -1.5, 1.5)
    d1, d2 = dice.choice([-0.15, -0.1, 0.1, 0.12]), dice.choice([-0.08, -0.05, 0.04, 0.05])
    collected, slope = rounded(round(w1 * d1 + w2 * d2, 9)), rounded(h * (1 - h))
    delta = rounded(collected * slope)
    return Working(
        given={"h": h, "w": (w1, w2), "deltas": (d1, d2)},
        question=f"A hidden sigmoid unit has the output $h = {num(h)}$. It feeds two output units, "
        f"through the weights ${num(w1)}$ and ${num(w2)}$. Their error signals are "
        rf"$\delta_1 = {num(d1)}$ and $\delta_2 = {num(d2)}$. What is the hidden unit's error "
        r"signal $\delta$?" + FIGURES,
        lines=[
            "Each output unit sends its signal back through its weight: "
            rf"${num(w1)} \cdot {term(d1)} + {term(w2)} \cdot {term(d2)} = {num(collected)}$.",
            rf"The hidden unit's slope is $h (1 - h) = {num(h)} \cdot (1 - {num(h)}) = "
            rf"{num(slope)}$.",
            rf"Multiply the two: $\delta = {num(collected)} \cdot {num(slope)} = {num(delta)}$.",
        ],
        answer=delta,
        slips={
            "You left out the hidden unit's slope, $h (1 - h)$.": collected,
            "Each signal must be multiplied by its weight on the way back.": (d1 + d2) * slope,
            "You used the first output unit alone. Add the second one's part.": w1 * d1 * slope,
            "The sign is wrong. The signals keep their signs on the way back.": -delta,
        },
        tolerance=about(delta),
    )


def weight_update(dice: Random) -> Working:
    """One weight is changed."""
    w, x = tenths(dice, -0.9, 0.9), dice.choice([-2, -0.5, 0.4, 0.5, 0.8, 2])
    delta, rate = dice.choice([-0.2, -0.15, -0.1, 0.1, 0.15, 0.25]), dice.choice([0.2, 0.4, 0.5, 2])
    gradient = rounded(delta * x)
    change = rounded(-rate * gradient)
    new = rounded(round(w + change, 9))
    return Working(
        given={"w": w, "x": x, "delta": delta, "rate": rate},
        question=f"The weight $w = {num(w)}$ carries the input $x = {num(x)}$ into a unit whose "
        rf"error signal is $\delta = {num(delta)}$. The learning rate is $\eta = {num(rate)}$. "
        "What is the weight after one step of descent? Give three decimals.",
        lines=[
            r"The derivative is the signal times the input: $\partial E / \partial w "
            rf"= {num(delta)} \cdot {term(x)} = {num(gradient)}$.",
            rf"Descent steps against it: $\Delta w = -{num(rate)} \cdot {term(gradient)} "
            f"= {num(change)}$.",
            rf"The new weight is $w + \Delta w = {num(w)} + {term(change)} = {num(new)}$.",
        ],
        answer=new,
        slips={
            "You stepped uphill. Descent subtracts the rate times the derivative.": w - change,
            r"That is the change $\Delta w$. Add it to the weight.": change,
            "You left out the input $x$.": w - rate * delta,
            r"You left out the learning rate $\eta$.": w - gradient,
        },
        tolerance=0.0006,
    )


def softmax_cross_entropy(dice: Random) -> Working:
    """Softmax and the cross-entropy."""
    nets, right = dice.sample([-1, -0.5, 0, 0.5, 1, 1.5, 2], 3), dice.randrange(3)
    powers = [rounded(math.exp(net)) for net in nets]
    total = rounded(math.fsum(powers))
    o = rounded(powers[right] / total)
    error = rounded(-math.log(o))
    each = ", ".join(f"$e^{{{num(n)}}} = {num(p)}$" for n, p in zip(nets, powers, strict=True))
    return Working(
        given={"nets": nets, "right": right},
        question=f"Three softmax outputs have the net inputs ${num(nets[0])}$, ${num(nets[1])}$ "
        f"and ${num(nets[2])}$. The right class is number {right + 1}. What is the cross-entropy "
        "$E$ of this pattern?" + FIGURES,
        lines=[
            f"Take $e$ to the power of each net input: {each}.",
            f"Their sum is ${' + '.join(map(num, powers))} = {num(total)}$.",
            f"The right class gets the output $o = {num(powers[right])} / {num(total)} = "
            f"{num(o)}$.",
            rf"$E = -\ln o = -\ln({num(o)}) = {num(error)}$.",
        ],
        answer=error,
        slips={
            r"That is the output $o$. The error is $-\ln o$.": o,
            r"The sign is wrong. $\ln o$ is negative, so $-\ln o$ is positive.": -error,
            r"Use the natural logarithm $\ln$, not the logarithm to base 10.": -math.log10(o),
        },
        tolerance=about(error),
    )


STEPS = (forward, output_delta, hidden_delta, weight_update, softmax_cross_entropy)
