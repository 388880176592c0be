import itertools
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from phevaluator import evaluate_cards

from tripot_evaluators import poker, ranking
from tripot_evaluators.cards import JOKER, card_name, parse_cards
from tripot_evaluators.jit import kernel

NAMES = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
MASKS = np.array([parse_cards(name) for name in NAMES], np.uint64)

# Cards to choose, cards given, distinct values, and the hands of each category.
COUNTS = [
    (5, "", 7462, [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]),
    (6, "", 6075, [6612900, 9730740, 2532816, 732160, 361620, 205792, 165984, 14664, 1844]),
    (
        7,
        "",
        4824,
        [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584],
    ),
    (
        7,
        "Ks",
        2289,
        [8698620, 37485000, 40147416, 6006000, 8108364, 7848472, 7023936, 389132, 68160],
    ),
    (4, "joker", 2251, [0, 169848, 0, 82368, 10332, 2696, 2808, 2509, 164]),
    pytest.param(
        *(8, "", 3729),
        [53476080, 236092500, 257760900, 38493000, 67072620, 50850320, 45652128, 2529262, 611340],
        marks=pytest.mark.slow,
    ),
]


def subsets(masks, most):
    """For each size, the masks of all subsets."""
    by_size = [np.zeros(1, np.uint64)] + [np.zeros(0, np.uint64)] * most
    for mask in masks:
        by_size[1:] = [np.concatenate([b, a | mask]) for a, b in itertools.pairwise(by_size)]
    return by_size


@pytest.mark.parametrize(("size", "given", "distinct", "categories"), COUNTS)
def test_every_hand_is_counted_as_enumeration_has_it(size, given, distinct, categories):
    fixed = np.uint64(parse_cards(given))
    deck = MASKS[MASKS & fixed == 0]
    halves = subsets(deck[:26], size), subsets(deck[26:], size)
    counts, seen = np.zeros(9, np.int64), set()
    for left, right in zip(halves[0], halves[1][::-1], strict=True):
        for part in np.array_split(left, 1 + len(left) * len(right) // 1_000_000):
            values, times = np.unique(
                poker.evaluate_many(part[:, None] | right | fixed), return_counts=True
            )
            np.add.at(counts, poker.category(values), times)
            seen.update(values.tolist())
    assert (len(seen), counts.tolist()) == (distinct, categories)


def random_hands(size, count, cards=52):
    return np.random.default_rng(size).random((count, cards)).argsort(axis=1)[:, :size]


def same_order(ours, theirs):
    """phevaluator's lower is better."""
    return np.array_equal(
        *(np.unique(v, return_inverse=True)[1] for v in (ours, -np.array(theirs)))
    )


def test_hands_of_5_to_20_cards_rank_as_phevaluators_best_five():
    hands = [
        h for size in range(5, 21) for h in random_hands(size, 200 if size < 13 else 20).tolist()
    ]
    theirs = [min(itertools.starmap(evaluate_cards, itertools.combinations(h, 5))) for h in hands]
    assert same_order(poker.evaluate_many([np.bitwise_or.reduce(MASKS[h]) for h in hands]), theirs)


def test_a_wild_card_is_the_best_card_not_in_the_hand():
    hands = [hand for size in (4, 5, 6) for hand in random_hands(size, 200).tolist()]
    theirs = [min(evaluate_cards(*h, card) for card in range(52) if card not in h) for h in hands]
    masks = [int(np.bitwise_or.reduce(MASKS[hand])) | parse_cards("joker") for hand in hands]
    assert same_order(poker.evaluate_many(masks), theirs)


@kernel
def one_at_a_time(masks, values):
    for place in range(len(masks)):
        values[place] = ranking.value_of(masks[place])


@kernel
def wild_one_at_a_time(masks, hands):
    for place in range(len(masks)):
        hands[place] = ranking.best_wild(masks[place])


def crowded_hands(size, count):
    """From whole decks and from few ranks or suits, where quads, runs and flushes meet."""
    decks = [MASKS, MASKS[:24], MASKS[-24:], np.roll(MASKS, 4)[:28], MASKS[::2], MASKS[1::4]]
    return np.concatenate(
        [np.bitwise_or.reduce(d[random_hands(size, count, len(d))], axis=1) for d in decks]
    )


@pytest.mark.parametrize("size", [*range(21), 40, 51])
def test_the_joker_is_the_first_card_that_trying_them_all_finds_best(size):
    masks, cards = crowded_hands(size, 3001), np.sort(MASKS)
    tried = poker.evaluate_many(masks[:, None] | cards) * (masks[:, None] & cards == 0)
    hands = np.zeros(len(masks), np.int64)
    wild_one_at_a_time((masks | JOKER).view(np.int64), hands)
    assert np.array_equal(poker.evaluate_many(masks | JOKER), tried.max(axis=1))
    assert np.array_equal(hands.view(np.uint64), masks | cards[tried.argmax(axis=1)])


@pytest.mark.parametrize("length", [1, 15, 16, 17, 31, 32, 33, 64, 97, 130])
@pytest.mark.parametrize("unusual", ["2c 3c 4c 5c 6c Ah Kh Qh 9h 8h", "Ah Ad 7c 2s joker"])
def test_an_unusual_hand_anywhere_leaves_the_others_as_they_are(unusual, length):
    masks = np.bitwise_or.reduce(MASKS[random_hands(7, length)], axis=1)
    values, mask = poker.evaluate_many(masks), np.uint64(parse_cards(unusual))
    for here in np.eye(length, dtype=bool):
        expected = np.where(here, poker.evaluate_many(mask), values)
        assert np.array_equal(poker.evaluate_many(np.where(here, mask, masks)), expected)


@pytest.mark.parametrize("bit", [13, 14, 29, 31, 46, 63])
def test_a_stray_bit_is_refused_wherever_it_is(bit):
    masks = np.bitwise_or.reduce(MASKS[random_hands(7, 130)], axis=1)
    for stray in np.eye(len(masks), dtype=np.uint64) << np.uint64(bit):
        with pytest.raises(ValueError, match="no card"):
            poker.evaluate_many(masks | stray)


@pytest.mark.parametrize("size", [5, 8, 11, 14, 20, 40])
def test_the_scalar_form_agrees_with_the_batch_form(size):
    masks = np.bitwise_or.reduce(MASKS[random_hands(size, 20_003)], axis=1)
    values = np.zeros(len(masks), np.int64)
    one_at_a_time(masks.view(np.int64), values)
    assert np.array_equal(values, poker.evaluate_many(masks))


@pytest.mark.parametrize(
    ("cards", "best"),
    [
        ("Ac 9c 7c 4c 2c Ah Kh 6h 3h 2h", "Ah Kh 6h 3h 2h"),
        ("Ac 9c 7c 4c 2c 9h 9d 9s", "9s 9h 9d 9c Ac"),
        ("Ac Kc Qc Jc 9c Ah 2h 3h 4h 5h", "5h 4h 3h 2h Ah"),
        ("Ac Kc Qc Jc 9c Td", "Ac Kc Qc Jc 9c"),
        ("Ac Ad Kc Kd Qc Qd 2h", "Ad Ac Kd Kc Qd"),
        ("Ah Qh 9h 5h joker", "Ah Kh Qh 9h 5h"),
    ],
)
def test_the_best_five_where_patterns_meet(cards, best):
    assert " ".join(map(card_name, poker.best_five(parse_cards(cards)))) == best


def test_a_pattern_is_made_only_if_some_five_cards_are_exactly_it():
    for hand in random_hands(7, 400, cards=24).tolist():
        fives = [
            np.bitwise_or.reduce(MASKS[list(five)]) for five in itertools.combinations(hand, 5)
        ]
        made = set(poker.category(poker.evaluate_many(fives)).tolist())
        made |= {ranking.STRAIGHT, ranking.FLUSH} if ranking.STRAIGHT_FLUSH in made else set()
        mask = int(np.bitwise_or.reduce(MASKS[hand]))
        assert {c for c in range(1, 9) if ranking.makes(mask, c)} == made - {0}


@pytest.mark.parametrize("masks", [[1.5], [1 << 63], [-1], ["Ah"]])
def test_what_is_no_mask_is_refused(masks):
    with pytest.raises(ValueError, match="parse_cards"):
        poker.evaluate_many(masks)


def test_any_shape_and_stride_is_taken():
    masks = np.bitwise_or.reduce(MASKS[random_hands(7, 200)], axis=1)
    values = poker.evaluate_many(masks)
    assert np.array_equal(poker.evaluate_many(masks.reshape(20, 10).T), values.reshape(20, 10).T)
    assert poker.evaluate_many([]).shape == (0,)


def test_a_processor_with_no_wide_vectors_gets_the_same_values_and_dice():
    code = (
        "import json, sys; from tripot_evaluators import dice, poker; "
        "print([poker.evaluate_many(masks).tolist() for masks in json.load(sys.stdin)]); "
        "print(dice.roll(100, 1).tolist())"
    )
    hands = np.bitwise_or.reduce(MASKS[random_hands(12, 1000)], axis=1)
    masks = json.dumps([hands.tolist(), (hands | JOKER).tolist()])
    plain = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    answers = [
        subprocess.check_output([sys.executable, "-c", code], input=masks, text=True, env=env)
        for env in (os.environ, plain)
    ]
    assert answers[0] == answers[1]


def test_the_widest_vectors_give_the_same_values():
    code = (
        "import json, sys; from tripot_evaluators.jit import lanes; lanes.VECTOR_BITS = 512; "
        "from tripot_evaluators import poker; "
        "print([poker.WIDTH, [poker.evaluate_many(m).tolist() for m in json.load(sys.stdin)]])"
    )
    hands = np.bitwise_or.reduce(MASKS[random_hands(11, 1000)], axis=1)
    batches = [hands.tolist(), (hands | JOKER).tolist()]
    answer = subprocess.check_output(
        [sys.executable, "-c", code], input=json.dumps(batches), text=True
    )
    assert json.loads(answer) == [32, [poker.evaluate_many(batch).tolist() for batch in batches]]
