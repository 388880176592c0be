"""River Rats. Public: `kit`, for writing a strategy."""

_OPTIONS = {
    "order": "River Rats: which Rat comes first and which second, such as hearts-spades or "
    "hearts-any. One name alone means every order with that Rat",
    "crew": "River Rats: the players' Aces, such as hearts,clubs. By default, they are drawn",
}
