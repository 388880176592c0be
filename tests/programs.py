"""Small random programs, made of the constructs that Tripot compiles.

Each is a function `run(a, b, pile, out)` that writes what it finds into `out`.
"""

import random
import re

OUTPUTS = 40
HEAD = """
import math
from typing import NamedTuple
ROW = [3, -1, 4, 1, 5, 9, 2, 6]
MIXED = [1, 0.5, -2, 2.25]
SHORT = (2, 0, 7)
UNEVEN = ((1,), (2, 3), (4, 5, 6))
GRID = [[1, 2], [], [3, 4, 5]]
PAIRS = [(1, 0.5), (2, 3), (0, 1.5)]
COST = {0: 2, 1: -3, 5: 8, -2: 1}
WORTH = {"oak": 1.5, "elm": 2, "ash": 0.1}
NAMES = ("elm", "oak", "ash")
BY_PAIR = {(0, 1): [1, 2], (1, 0): [3], (1, 1): []}
class Spot(NamedTuple):
    x: int
    y: int = 2
def twice(n, by=2):
    return n * by
def tick(log):
    if len(log) < 20:
        log.append(len(log) % 3)
    return len(log)
def upto(n):
    for k in range(n % 5):
        yield k * k
    yield from ROW[:2]
def depth(n):
    if n <= 0:
        return 1
    return 1 + depth(n // 2 - 1)
def first_over(items, bar):
    for item in items:
        if item > bar:
            return item
"""

# I is a whole number, N any number, B a truth, L a list of whole numbers, F one of any numbers,
# S something to go through, and P a pair. A small letter is a variable of that kind, K a small
# whole number, and V the variable of a comprehension, which may hide another.
LEAVES = {
    "I": "a;b;i;i;K;K;K;len(l);len(pile);depth(a)",
    "N": "n;n;i;a;0.5;-1.25;0.1;3.0;1e-3;K",
    "B": "t;t;True;False;a > b;a % 2 == 0",
    "L": "l;l;l;list(pile);[a, b, K];list(ROW)",
    "F": "f;f;f;[a / 1, 0.5];list(MIXED)",
    "S": "l;l;pile;ROW;SHORT;range(K);COST",
    "P": "p;p;(a, b);(K, i)",
}
BRANCHES = {
    "I": "(I + I);(I - I);(I * I);(I // (I or 3));(I % (I or -4));(I & I);(I | I);(I ^ I);-I;~I;"
    "+I;(I << I % 9);(I >> I % 70);(I ** (I % 4));pow(I, I % 3);abs(I);int(N);round(N);"
    "round(I / 2);math.floor(N);math.ceil(N);(B + B);(B * I);(B - B);-B;int(B);(I if B else I);"
    "(I or I);(I and I);max(I, I);min(I, I, I);sum(S);max(S, default=I);min(L + [I]);len(L);"
    "len(set(S));(L + [I])[-1];(L + [1, 2, 3])[I % 6 - 3];L.count(N);(L + [i]).index(i);"
    "ROW[I % 16 - 8];SHORT[I % 6 - 3];COST.get(I, I);COST[5 if B else -2];sum(GRID[I % 3]);"
    "UNEVEN[I % 3][-1];len(BY_PAIR.get((B + 0, 1), BY_PAIR[1, 0]));P[0];P[I % 2];Spot(I, I).y;"
    "sum(Spot(I));Spot(y=I, x=I)[I % 2];divmod(I, I or 2)[1];twice(I);twice(I, by=I);tick(l);"
    "sum(upto(I));sum(I for V in S);sum([I for V in S if B]);sum((I for V in S), I);"
    "max(L + [0], key=lambda V: I);min((I for V in ROW), key=lambda V: N);max(I, I, key=abs);"
    "next((V for V in S if B), I);len([0 for V in S for V in range(I % 3) if B]);(i := I);"
    "(first_over(S, I) or 0);pile.count(I);sum(V * w for V, w in zip(S, S));"
    "sum(V * w for V, w in enumerate(S, I));ROW.index(1);sum(V - w for V, w in COST.items());"
    "max(COST, key=lambda V: COST[V] % 3);(2**62 + I - 2**62);(I * 10**9 * 10**9 % 7);max(P);"
    "sum(P);len(set(L) & set(S));max({I, I, 3});{0: 1, 1: K}[B + 0];sum(sorted(set(L) - {I})[:2]);"
    "len(range(I, I, I or 1));max(GRID, key=len)[0];inner(I)",
    "N": "I;I;(N + N);(N - N);(N * N);(N / (N or 2));(N // (N or 2));(N % (N or 0.7));-N;abs(N);"
    "(N ** 2);(abs(N) ** 0.5);(2 ** -(I % 4));(1.5 ** (I % 9 - 4));pow(2, I % 5 - 1);float(I);"
    "math.sqrt(abs(N));math.log(abs(N) + 1);math.exp(N % 3);math.tanh(N);math.sqrt(N);"
    "(N if B else N);(N or N);max(N, N);min(N, N);sum(F);max(F, default=N);(F + F + F)[0];"
    "MIXED[I % 4];round(N, I % 3);WORTH[NAMES[I % 3]];WORTH['oak'];sum(WORTH.values());"
    "PAIRS[I % 3][1];sum(N for V in S);twice(N);max((N for V in S), default=-math.inf);(B * N);"
    "divmod(N, 1.5)[0];min(N, float('inf'));(N ** 9 % 7);sum(V * w for V, w in PAIRS);(I / 3 * 3);"
    "max(PAIRS, key=lambda pair: pair[1] * N)[0]",
    "B": "(N < N);(N >= N);(I == N);(I != I);(I < I <= N);(not N);(not L);(B and B);(B or B);"
    "(B & B);(B ^ B);(B == B);(B > B);(B == I);bool(N);bool(L);(I in S);(N in L);(I not in L);"
    "(I in F);(N in ROW);(I in (1, I, 3));(I in [0, 2]);(I in {1, 2});(I in set(L));"
    "(I in range(I, I));(P == P);(P < P);(P >= P);(L == L);(L != L);(L < L);(P in [P, P]);"
    "(P in PAIRS);any(S);all(L);any(B for V in S);all(B for V in S);"
    "any(tick(l) % 3 for V in SHORT);all([tick(l) % 3 for V in SHORT]);(first_over(S, I) is None);"
    "(NAMES[I % 3] == 'oak');('elm' in NAMES[I % 3 :] if B else 'fir' in WORTH);"
    "(set(L) == set(L));(P in BY_PAIR)",
    "L": "[I, I];(L + L);(L * (I % 4 - 1));(2 * L);L[I:];L[:I];L[I:I];L[::-1];L[I:I:I or 1];"
    "pile[I:I];pile[:: I or -2];ROW[I:I];[I for V in S];[V for V in S if B];sorted(S);"
    "sorted(L, reverse=B);sorted(L * 4, key=lambda V: I % 3);sorted(S, key=abs, reverse=B);"
    "sorted(set(L));list(reversed(L));list(upto(I));[*S, I, *L];L.copy();(L if B else L);(L or L);"
    "list(range(I % 9, I % 7, I % 3 - 3));[w for _, w in sorted([(I % 2, V) for V in S])];"
    "[[I, I], L][B + 0];sorted(I for V in S);list(GRID[I % 3])",
    "F": "[N * 1.0, N].copy();[N / 1 for V in S];sorted(F);F[I:];sorted(F, key=lambda w: w % 1);"
    "[0.5] * (I % 3)",
    "S": "L;L;L;P;range(I % 6);range(I % 5, I % 9);GRID[I % 3];UNEVEN[I % 3];COST.values()",
    "P": "(I, I);divmod(I, I or 3);max([(I, I), (I, I)]);((I, I) if B else (I, I))",
}
SIMPLE = (
    "OUT(N);OUT(N);OUT(I % 1009);OUT(B);OUT(digest(L));OUT(digest(F));i = I;i += I;i //= I or 1;"
    "i %= 1000;i, j = j, I;i, j = P;n = N;n += N;n *= N;n /= N or 1;t = B;t &= B;l = L;l += L;"
    "l.append(I);l.extend(S);l.insert(I, I);l.sort();l.sort(key=lambda V: I % 2, reverse=B);"
    "l.reverse();l.clear();m = l;f = [0.5] + [N];f.append(N);f[0] += N;f[-1] = N;"
    "if l: l[I % len(l)] = I;if l: l[-1] -= I;if l: i = l.pop();if l: OUT(l.pop(I % len(l)));"
    "if l: del l[0];if i in l: l.remove(i);p = (I, I);pile.add(I % 50);if pile: i = pile.draw();"
    "pile.sort();if pile: pile[I % len(pile)] = I % 9;late = I;OUT(late);late += 1;"
    "tally[I % 3] += N;tally[I % 3] /= 2;seen[I % 3] += 1;seen[I % 3] = B;bag.append(I);"
    "bag += [I];bag = [I];OUT(len(bag) and max(bag));best = I;if best is not None: OUT(best);"
    "assert B or B or B;i: int = I;grid[I % 2].append(I);grid[I % 2][0] += I;grid.append(L + [1]);"
    "chosen.add(I);chosen.discard(I)"
)
BLOCKS = (
    "if B:",
    "if B:",
    "if B:\nelse:",
    "if N:\nelif L:\nelse:",
    "for V in list(S)[:6]:",
    "for V in range(I % 4):\nelse:",
    "for V in (I for V in ROW if B):",
    "for late in SHORT[:0 + 2]:",
    "for V, j in enumerate(L[:5]):",
    "for V in reversed(range(I % 4)):",
    "for V in list(upto(I)):",
    "while (fuel := fuel - 1) > 0 and B:",
    "match I % 4:\n case 0 | 1:\n case 2 if B:\n case _:",
)
START = """
def digest(items):
    total = 0.0
    for item in items:
        total = (total * 3 + item % 1009) % 10007
    return total + len(items)
def run(a, b, pile, out):
    i, j, n, t, p, best, fuel = a + 1, b, 0, a < b, (b, a), None if a > 0 else b, 6
    l, m, f, chosen = [a, 2, b], [0], [0.5, a], {b}
    tally = [0, 0, 0]
    seen = [False] * 3
    bag = []
    grid = [[0] * 2 for _ in range(2)]
    def inner(k):
        return k + i - sum(x for x in m[:3] if x > k)
    if a > -3:
        late = b
"""
END = """    bag.append(j)
    out[0], out[1], out[2], out[3], out[4] = i % 1009, n, t, digest(l), digest(f)
    out[5], out[6], out[7], out[8] = digest(tally), digest(seen), digest(bag), digest(m)
    out[9] = digest([digest(row) for row in grid]) + digest(sorted(chosen)) + digest(pile)
"""


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, choices):
        return self.random.choice(choices.split(";"))

    def fill(self, text, depth, is_inner=False):
        is_inner = is_inner or "V" in text
        variable = self.random.choice("ijx" if "for V in" in text and text[-1] != ":" else "ij")

        def part(found):
            kind = found[0]
            if kind in "KV":
                return variable if kind == "V" else f"({self.random.randint(-3, 6)})"
            is_leaf = depth <= 0 or self.random.random() < 0.3
            while ":=" in (new := self.pick((LEAVES if is_leaf else BRANCHES)[kind])) and is_inner:
                pass
            return self.fill(new, depth - 1, is_inner)

        return re.sub(r"\b[INBLFSPKV]\b", part, text)

    def block(self, length, depth, in_loop=False):
        for _ in range(length):
            if depth and self.random.random() < 0.25:
                yield from self.compound(depth, in_loop)
            elif in_loop and self.random.random() < 0.2:
                yield self.fill(self.pick("if B: break;if B: continue"), 1)
            else:
                text, place = self.pick(SIMPLE), self.random.randrange(10, OUTPUTS)
                text = re.sub(r"OUT\((.*)\)", rf"out[{place}] = out[{place}] / 2 + (\1)", text)
                yield self.fill(
                    text, self.random.choice((1, 2, 2, 3)), bool(re.search(r"\S= ", text))
                )

    def compound(self, depth, in_loop):
        for head in self.random.choice(BLOCKS).split("\n"):
            indent = "    " * head.startswith(" ")
            yield indent + self.fill(head.strip(), 1)
            if not head.startswith("match"):
                is_loop = head.startswith(("for", "while"))
                lines = self.block(self.random.randint(1, 2), depth - 1, in_loop or is_loop)
                yield from (f"{indent}    {line}" for line in lines)


def program(seed, length=6):
    lines = _Writer(seed).block(length, 2)
    return HEAD + START + "".join(f"    {line}\n" for line in lines) + END
