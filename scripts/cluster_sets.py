"""Generated tables with known clusters. Each function gives (X, y), where -1 in y is noise."""

import numpy as np
from scipy.signal import lfilter
from scipy.stats import special_ortho_group


def centres(rng, k, d, gap):
    """`k` random points at least `gap` apart, in a cube little larger than they need."""
    side, found = 0.6 * gap * k ** (1 / d), []
    while len(found) < k:
        point = rng.uniform(0, side, d)
        if all(np.linalg.norm(point - other) >= gap for other in found):
            found.append(point)
        else:
            side *= 1.01
    return np.array(found)


def rotated(rng, X):
    return X @ special_ortho_group.rvs(X.shape[1], random_state=rng)


def stacked(parts):
    return np.vstack(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])


def mixture(rng):
    """2 to 20 Gaussians in 2 to 50 dimensions: unequal in size and spread, and rotated."""
    k, d = rng.choice([2, 3, 5, 8, 12, 20]), rng.choice([2, 3, 5, 10, 20, 50])

    def cloud():
        spreads = rng.uniform(0.3, 1, d) * rng.uniform(0.6, 1.2)
        return rotated(rng, rng.normal(0, spreads, (rng.integers(40, 200), d)))

    return stacked([centre + cloud() for centre in centres(rng, k, d, gap=6)])


def single(rng):
    """One Gaussian or uniform cloud of 50 to 2,000 rows, in 1 to 50 dimensions."""
    n, d = rng.choice([50, 200, 500, 2000]), rng.choice([1, 2, 3, 5, 10, 20, 50])
    X = rng.choice([rng.normal, rng.uniform])(size=(n, d))
    return stacked([rotated(rng, X * rng.uniform(0.2, 1, d)) if d > 1 else X])


def skewed(rng):
    """2 to 6 log-normal, exponential or gamma clusters in 2 to 10 dimensions."""
    k, d = rng.integers(2, 7), rng.choice([2, 3, 5, 10])
    draw = rng.choice(
        [
            lambda size: rng.lognormal(0, 0.7, size),
            lambda size: rng.exponential(1, size),
            lambda size: rng.gamma(2, 0.7, size),
        ]
    )
    places = centres(rng, k, d, gap=10)
    return stacked([at + rotated(rng, draw((rng.integers(100, 400), d))) for at in places])


def noisy(rng):
    """2 to 7 Gaussians in 2 to 10 dimensions, and 10% to 50% as many rows of uniform noise."""
    k, d = rng.integers(2, 8), rng.choice([2, 3, 5, 10])
    places = centres(rng, k, d, gap=8)
    X, y = stacked(
        [rng.normal(at, rng.uniform(0.5, 1.2), (rng.integers(100, 250), d)) for at in places]
    )
    n = int(len(X) * rng.choice([0.1, 0.25, 0.5]))
    noise = rng.uniform(X.min(axis=0) - 3, X.max(axis=0) + 3, (n, d))
    return np.vstack([X, noise]), np.r_[y, np.full(n, -1)]


def ordered(rng):
    """3,000 rows from 2 to 6 regimes in a line, 2 deviations apart, with stays of about 50."""
    n, k, d = 3000, rng.integers(2, 7), rng.choice([1, 2, 5, 10])
    y = np.cumsum((rng.random(n) < 1 / 50) * rng.integers(1, k, n)) % k
    return rng.normal(size=(n, d)) + 2 * y[:, None] / np.sqrt(d), y


def row_count(rng, least=100):
    """From `least` to 5,000 rows, evenly on a log scale."""
    return int(np.exp(rng.uniform(np.log(least), np.log(5000))))


def ring(rng, n, radius, blur):
    angles = rng.uniform(0, 2 * np.pi, n)
    return radius * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, blur, (n, 2))


def ball(rng, n, d, inner=0.0, outer=1.0):
    """Uniform between two radii."""
    directions = rng.normal(size=(n, d))
    radii = rng.uniform(inner**d, outer**d, (n, 1)) ** (1 / d)
    return radii * directions / np.linalg.norm(directions, axis=1, keepdims=True)


def rings(rng):
    """2 to 4 rings about one centre. The innermost may be a blob."""
    k = rng.integers(2, 5)
    radii = np.arange(k) + rng.choice([0, 1])
    n, blur = row_count(rng, least=100 * k), rng.uniform(0.03, 0.13)
    shares = (radii + 1) / (radii + 1).sum()
    return stacked([ring(rng, int(n * s), r, blur) for r, s in zip(radii, shares, strict=True)])


def halos(rng):
    """A dense core in a sparse halo, in 2 or 3 dimensions. Half have a moat between the two."""
    n, d, core = row_count(rng, least=200), rng.choice([2, 2, 3]), rng.uniform(0.15, 0.4)
    inside, moat = int(n * rng.uniform(0.4, 0.75)), rng.choice([0, rng.uniform(0.1, 0.3)])
    return stacked([ball(rng, inside, d, outer=core), ball(rng, n - inside, d, inner=core + moat)])


def grids(rng):
    """4 to 36 round clusters on a grid, only 3.5 to 6 deviations apart."""
    across, up = rng.integers(2, 7, 2)
    places = np.argwhere(np.ones((across, up))) * rng.uniform(3.5, 6)
    each = row_count(rng, least=25 * len(places)) // len(places)
    return stacked([rng.normal(at, 1, (each, 2)) for at in places])


def densities(rng):
    """2 to 6 Gaussians whose spreads differ up to 8 times, and their sizes up to 10."""
    k, d, n = rng.integers(2, 7), rng.choice([2, 3, 5]), row_count(rng)
    spreads, shares, places = 8 ** rng.random(k), 10 ** rng.random(k), []
    for spread in spreads:
        at, step = np.zeros(d), ball(rng, 1, d, inner=1)[0]
        while any(
            np.linalg.norm(at - other) < 2.5 * (spread + its)
            for other, its in zip(places, spreads, strict=False)
        ):
            at = at + step
        places.append(at)
    sizes = np.maximum(n * shares / shares.sum(), 15).astype(int)
    return stacked([rng.normal(places[j], spreads[j], (sizes[j], d)) for j in range(k)])


def unrelated(rng):
    """2 to 6 Gaussians in 2 or 3 columns, beside 1 to 6 columns of unrelated noise."""
    k, d, n = rng.integers(2, 7), rng.choice([2, 3]), row_count(rng)
    y = rng.integers(k, size=n)
    kinds = [
        lambda: rng.normal(size=n) * 10 ** rng.uniform(-1, 3),
        lambda: rng.uniform(size=n) * 10 ** rng.uniform(0, 3),
        lambda: rng.lognormal(size=n) * 10 ** rng.uniform(-1, 3),
        lambda: rng.integers(rng.choice([2, 5, 12, 60, 365]), size=n),
    ]
    others = [rng.choice(kinds)() for _ in range(rng.integers(1, 7))]
    return np.column_stack([centres(rng, k, d, gap=7)[y] + rng.normal(size=(n, d)), *others]), y


def curves(rng):
    """2 to 4 waves, one above another."""
    k, turn = rng.integers(2, 5), rng.uniform(0.5, 3) * np.pi
    n, blur = row_count(rng, least=100 * k) // k, rng.uniform(0.04, 0.14)
    along = rng.uniform(0, turn, (k, n))
    waves = [np.c_[t, np.sin(t) + 1.4 * j] for j, t in enumerate(along)]
    return stacked([wave + rng.normal(0, blur, (n, 2)) for wave in waves])


def flats(rng):
    """2 to 5 uniform discs or boxes of unequal size, with narrow gaps between them."""
    k, n = rng.integers(2, 6), row_count(rng, least=300)
    radii = rng.uniform(0.5, 1.5, k)
    places = np.cumsum(2 * radii + rng.uniform(0.3, 0.8, k)) - radii
    sizes = (n * radii / radii.sum()).astype(int)
    draw = rng.choice([lambda m: ball(rng, m, 2), lambda m: rng.uniform(-1, 1, (m, 2))])
    X, y = stacked([radii[j] * draw(sizes[j]) + [places[j], 0] for j in range(k)])
    return rotated(rng, X), y


def wandering(rng):
    """One regime of 200 to 5,000 rows, in which each row keeps 30% to 100% of the last."""
    n, d = row_count(rng, least=200), rng.choice([1, 1, 2, 5])
    kept = rng.choice([0.3, 0.5, 0.8, 0.95, 0.99, 1])
    return stacked([lfilter([1], [1, -kept], rng.normal(size=(n, d)), axis=0)])


def shifting(rng):
    """2 to 4 levels, 4 deviations apart with stays of about 150, under noise that wanders."""
    n, k, d = 3000, rng.integers(2, 5), rng.choice([1, 2, 5])
    y = np.cumsum((rng.random(n) < 1 / 150) * rng.integers(1, k, n)) % k
    noise = lfilter([1], [1, -rng.choice([0.5, 0.8, 0.9])], rng.normal(size=(n, d)), axis=0)
    return noise / noise.std() + 4 * y[:, None] / np.sqrt(d), y


def lopsided(rng):
    """2 or 3 regimes of skewed or heavy-tailed rows, with stays of about 50."""
    n, k, d = 1500, rng.integers(2, 4), rng.choice([1, 2, 3])
    y = np.cumsum((rng.random(n) < 1 / 50) * rng.integers(1, k, n)) % k
    draw = rng.choice([rng.exponential, rng.lognormal, lambda size: rng.standard_t(3, size)])
    return draw(size=(n, d)) + 5 * y[:, None] / np.sqrt(d), y


def customers(rng):
    """2 to 6 overlapping segments in 3 to 10 correlated columns, half of them log-normal."""
    k, d, n = rng.integers(2, 7), rng.integers(3, 11), row_count(rng, least=200)
    y = rng.choice(k, n, p=rng.dirichlet(np.full(k, 8)))
    X = centres(rng, k, d, gap=3)[y] + rotated(rng, rng.normal(0, rng.uniform(0.4, 1.3, d), (n, d)))
    X[:, ::2] = np.exp(X[:, ::2] / X[:, ::2].std(axis=0) * rng.uniform(0.3, 1))
    return X * 10 ** rng.uniform(0, 4, d), y


ALL = (mixture, single, skewed, noisy, rings, halos, grids, densities, unrelated, curves, flats)
SERIES = (ordered, wandering, shifting, lopsided)
