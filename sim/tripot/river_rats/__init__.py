"""River Rats. Public: `kit`, for writing a strategy."""

_OPTIONS = {
    "order": "River Rats: Rat orders, such as hearts-spades",
    "crew": "River Rats: the players' Aces, such as hearts,clubs",
}
