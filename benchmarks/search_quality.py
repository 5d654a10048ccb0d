"""How good a subset each search finds on an equal budget: `python -m benchmarks.search_quality`.

Every problem is synthetic, with useful features planted at places drawn from the seed. This counts
quality, not time. The searches' defaults were chosen on `additive`, `redundant` and `rugged` alone.
"""

import numpy as np
from scipy.stats import norm

import wekabridge as wb
from wekabridge.selection import search

BUDGET = 900
SEEDS = 20
YARDSTICK = "Random"
SEARCHES = {
    "GA": search.GA(),
    "GOA": search.GOA(),
    "PSO": search.PSO(),
    "ACO": search.ACO(),
    "GWO": search.GWO(),
    "WOA": search.WOA(),
    "NSGA2": search.NSGA2(),
    "Floating": search.Floating(),
    "Forward": search.Forward(),
    "Backward": search.Backward(),
    "GOA, plain": search.GOA(rule="threshold", mutation=0, tournament=None, local_search=0),
    "GOA, S-shaped": search.GOA(rule="s-shaped"),
    "GOA, threshold": search.GOA(rule="threshold"),
    "GOA, no social force": search.GOA(c_max=0, c_min=0),
    YARDSTICK: search.Random(),
}


def additive(rng):
    """10 of 41 features each add something; each of the others costs a little."""
    worth = np.full(41, -0.02)
    worth[rng.choice(41, 10, replace=False)] = np.linspace(1, 10, 10) / 55
    return lambda masks: masks @ worth, 41


def redundant(rng):
    """78 features, among them 10 useful ones in 3 copies each. Every feature kept costs a little."""
    groups = rng.choice(78, (10, 3), replace=False)
    return lambda masks: (masks[:, groups].any(axis=2).sum(axis=1) - 0.1 * masks.sum(axis=1)) / 9, 78


def interacting(rng):
    """50 features, among them 6 pairs that are useful only together. Every feature kept costs a little."""
    pairs = rng.choice(50, (6, 2), replace=False)
    return lambda masks: (masks[:, pairs].all(axis=2).sum(axis=1) - 0.1 * masks.sum(axis=1)) / 4.8, 50


def rugged(rng):
    """15 of 120 features separate two Gaussian classes, and each subset's accuracy has its own error."""
    separation = np.zeros(120)
    separation[rng.choice(120, 15, replace=False)] = rng.uniform(0.2, 0.6, 15)
    keys = rng.integers(2**40, size=120)

    def score(masks):
        error = norm.ppf((masks @ keys % 10_007 + 0.5) / 10_007) * 0.005
        return norm.cdf(masks @ separation / np.sqrt(masks.sum(axis=1))) + error

    return score, 120


def correlated(rng):
    """The held-out R² of least squares on 80 rows, where 8 of 60 correlated features make the target."""
    X = rng.normal(size=(380, 60)) + 0.5 * rng.normal(size=(380, 4)) @ rng.normal(size=(4, 60))
    y = X[:, rng.choice(60, 8, replace=False)] @ rng.choice([-1, 1], 8) + 2 * rng.normal(size=380)
    gram, moments = X[:80].T @ X[:80], X[:80].T @ y[:80]

    def explained(mask):
        predicted = X[80:, mask] @ np.linalg.solve(gram[mask][:, mask], moments[mask])
        return 1 - np.mean((y[80:] - predicted) ** 2) / y[80:].var()

    return lambda masks: np.array([explained(mask) for mask in masks]), 60


def ibk(rng):
    """The cross-validated accuracy of IBk on 300 rows, where 8 of 40 features decide the class."""
    X = rng.normal(size=(300, 40))
    y = X[:, rng.choice(40, 8, replace=False)].sum(axis=1) > 0
    return wb.SubsetScorer(wb.IBk(k=3), X, y), 40


PROBLEMS = (additive, redundant, rugged, interacting, correlated, ibk)


def best_scores(method, problem, seeds=SEEDS, budget=BUDGET):
    """The score of the subset that a search finds, for each seed."""
    limits = search.Limits(evaluations=budget)
    runs = (
        search.run_search(
            method.with_budget(budget), *problem(np.random.default_rng([seed, 1])), seed=seed, limits=limits
        )
        for seed in range(seeds)
    )
    return np.array([run.score for run in runs])


def main():
    yardstick = {problem: best_scores(SEARCHES[YARDSTICK], problem) for problem in PROBLEMS}
    print("| Search | " + " | ".join(problem.__name__ for problem in PROBLEMS) + " |")
    print("|---" * (len(PROBLEMS) + 1) + "|")
    for name, method in SEARCHES.items():
        cells = []
        for problem, by_chance in yardstick.items():
            scores = by_chance if name == YARDSTICK else best_scores(method, problem)
            wins = "" if name == YARDSTICK else f" ({(scores > by_chance).sum()})"
            cells.append(f"{scores.mean():.3f} ± {scores.std(ddof=1):.3f}{wins}")
        print(f"| {name} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
