"""The functions of `bc -l`, in bc, so that they can be interrupted. Each works with extra digits."""

LIBRARY = """
define e(x) {
    auto old, flip, halvings, term, sum, k
    old = scale
    if (x < 0) { flip = 1; x = -x; }
    scale = 0; k = x / 2
    scale = old + k + scale(x) + 25
    while (x > .01) { x /= 2; halvings += 1; }
    for (sum = term = k = 1; term; k++) { term = term * x / k; sum += term; }
    while (halvings--) sum *= sum
    if (flip) sum = 1 / sum
    scale = old
    return sum / 1
}
define l(x) {
    auto old, factor, square, term, sum, k
    if (x <= 0) return (1 - 10 ^ scale) / 1
    old = scale; scale += length(x) + 20
    for (factor = 2; x > 1.1 || x < .9; factor *= 2) x = sqrt(x)
    term = (x - 1) / (x + 1); square = term * term
    for (k = 1; term; k += 2) { sum += term / k; term *= square; }
    sum *= factor; scale = old
    return sum / 1
}
define a(x) {
    auto old, factor, square, term, sum, k
    old = scale; scale += 20
    for (factor = 1; x > .1 || x < -.1; factor *= 2) x /= 1 + sqrt(1 + x * x)
    term = x; square = -x * x
    for (k = 1; term; k += 2) { sum += term / k; term *= square; }
    sum *= factor; scale = old
    return sum / 1
}
define wave_(x, k) {
    auto old, turn, turns, term, sum
    old = scale; scale += length(x) + 20
    turn = 8 * a(1)
    scale = 0; turns = x / turn
    scale = old + 20; x -= turns * turn
    for (term = x ^ k; term; k += 2) { sum += term; term *= -x * x / ((k + 1) * (k + 2)); }
    scale = old
    return sum / 1
}
define s(x) { return wave_(x, 1); }
define c(x) { return wave_(x, 0); }
define j(n, x) {
    auto old, term, sum, k
    old = scale; scale = 0; n /= 1; k = x / 1
    if (n < 0) { n = -n; x = -x; }
    if (k < 0) k = -k
    scale = old + k + 20; x /= 2; term = 1
    for (k = 1; k <= n; k++) term *= x / k
    for (k = 1; term; k++) { sum += term; term *= -x * x / (k * (n + k)); }
    scale = old
    return sum / 1
}
"""
