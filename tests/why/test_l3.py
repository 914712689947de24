from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from whywhere.why import l3
from whywhere.why.l3 import level_one_rules


def plain_l3(items, labels):
    """Section 3.3.2 word for word, over every itemset."""
    rows = range(len(labels))
    rules = []
    for length in range(1, len(items) + 1):
        for itemset in combinations(range(len(items)), length):
            covered = {r for r in rows if all(items[i][r] for i in itemset)}
            others = set(range(len(items))) - set(itemset)
            if any(all(items[i][r] for r in covered) for i in others):
                continue
            for label in set(labels):
                right = {r for r in covered if labels[r] == label}
                if right and 100 * len(right) >= len(labels) and 2 * len(right) >= len(covered):
                    confidence = Fraction(len(right), len(covered))
                    rank = (-confidence, -len(right), -length, sum(2**i for i in itemset), label)
                    rules.append((rank, set(itemset), label, covered, right))
    uncovered, level_one = set(rows), []
    for _, itemset, label, covered, right in sorted(rules, key=lambda rule: rule[0]):
        if right & uncovered:
            level_one.append((itemset, label))
            uncovered -= covered
    return level_one


@pytest.mark.parametrize("seed", range(20))
def test_level_one_rules_equal_those_of_a_plain_l3(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([7, 40, 250]))
    table = random.integers([2, 3, 2, 1], size=(rows, 4))
    labels = np.where(random.random(rows) < 0.3, random.integers(3, size=rows), table[:, 0])
    items = [column == value for column in table.T for value in np.unique(column)]
    found = [(set(rule.items), rule.label) for rule in level_one_rules(items, labels)]
    assert found
    assert found == plain_l3(items, labels.tolist())


def test_too_many_itemsets_raise_the_support(monkeypatch):
    monkeypatch.setattr(l3, "_MOST_ITEMSETS", 200)
    items = np.random.default_rng(0).random((30, 100)) < 0.5
    best = next(level_one_rules(items, items[0].astype(int)))
    assert best.items == {0}
