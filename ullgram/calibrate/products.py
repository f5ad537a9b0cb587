"""Sets of disjuncts as unions of products of halves, under `or` and `&`."""

from collections.abc import Iterable

from ullgram.calibrate.lexicon import LEFT, RIGHT, Half, Halves, too_large

MAX_HALVES = 1_000_000

Products = list[tuple[Halves, Halves]]  # any left half of a pair goes with any right half of it


def single(left: Half, right: Half, cost: float) -> Products:
    return [({left: 0.0}, {right: cost}) if right else ({left: cost}, {right: 0.0})]


def inward_halves(products: Products, side: int) -> Halves:
    """The halves that a wall can use."""
    return _cheapest(
        (half, cost + halves[1 - side][()])
        for halves in products
        if () in halves[1 - side]
        for half, cost in halves[side].items()
    )


def either(choices: Iterable[Products]) -> Products:
    """Products with the same single half on one side become one."""
    products = [product for choice in choices for product in choice]
    for side in LEFT, RIGHT:
        groups: dict[Half | int, list[tuple[Halves, Halves]]] = {}
        for number, halves in enumerate(products):
            shared = next(iter(halves[side])) if len(halves[side]) == 1 else number
            groups.setdefault(shared, []).append(halves)
        products = []
        for shared, group in groups.items():
            if len(group) == 1 or not isinstance(shared, tuple):
                products += group
                continue
            others = _cheapest(
                (half, cost + halves[side][shared])
                for halves in group
                for half, cost in halves[1 - side].items()
            )
            products.append(({shared: 0.0}, others) if side == LEFT else (others, {shared: 0.0}))
    return products


def both(factors: Iterable[Products]) -> Products:
    """Later factors reach farther."""
    result: Products = [({(): 0.0}, {(): 0.0})]
    for factor in factors:
        size = sum(
            sum(len(near[side]) for near in result) * sum(len(far[side]) for far in factor)
            for side in (LEFT, RIGHT)
        )
        if size > MAX_HALVES:
            raise too_large(f"a word has over {MAX_HALVES:,} halves of disjuncts")
        result = [
            (_joined(near[LEFT], far[LEFT]), _joined(near[RIGHT], far[RIGHT]))
            for near in result
            for far in factor
        ]
    return result


def within(products: Products, most: float) -> Products:
    """The disjuncts whose halves cost at most `most` together."""
    kept: Products = []
    for left, right in products:
        if max(left.values()) + max(right.values()) <= most:
            kept.append((left, right))
            continue
        for spent in sorted(set(left.values())):
            if fitting := {half: cost for half, cost in right.items() if spent + cost <= most}:
                kept.append(({half: cost for half, cost in left.items() if cost == spent}, fitting))
    return kept


def _joined(nearer: Halves, farther: Halves) -> Halves:
    return _cheapest(
        (far + near, near_cost + far_cost)
        for near, near_cost in nearer.items()
        for far, far_cost in farther.items()
    )


def _cheapest(costs: Iterable[tuple[Half, float]]) -> Halves:
    halves: Halves = {}
    for half, cost in costs:
        halves[half] = min(cost, halves.get(half, cost))
    return halves
