"""How Ruskof's results are put into words and figures."""

from tripot.game.words.wording import ExactCurve, Headline, Shares, Wording, either

CHOICES = {"by": "starts, position, tokens"}

WORDING = Wording(
    title="Ruskof",
    rivals=True,
    switches={"starts": ("not starting", "starting")},
    headlines={
        "mean_rounds": Headline(text="a game lasts {} rounds"),
        "close_endings": Headline(text="{} of endings are close", percent=True),
        "comebacks": Headline(text="{} of games are comebacks", percent=True),
    },
    shares=Shares(
        title="What wins and loses rounds",
        axis="share of those rounds",
        sets={"won_with_": "won with", "lost_with_": "lost with"},
    ),
    across=["tokens", "position", "starts"],
    captions={"tokens": "Paying, by tokens held after the charge"},
    exact={
        "solve": ExactCurve(
            title="The leader's exact chance of paying",
            across=("tokens", "tokens held"),
            up=("leader_loses", "chance"),
        )
    },
    headings={
        "losses": "sessions paid for",
        "safe_rate": "safe after the charge",
        "mean_rounds": "rounds a session",
    },
    directions={"mean rounds": ("shorter", "longer")},
    rules={
        "pot": "the pot has {token}",
        "max_throws": "the leader has up to {throw}",
        "follower_stop": {
            "tap": "a follower must tap to stop early",
            "free": "a follower may stop on seeing the dice",
            "exact": "a follower must throw as often as the leader did",
        },
        "fair_play": either(
            "followers throw only once after a leader's poor last throw",
            "there is no rule of fair play",
        ),
        "next_leader": {
            "taker": "whoever takes the tokens leads next",
            "giver": "whoever gives the tokens leads next",
        },
        "charge_throws": "the leader of the charge has up to {throw}",
        "opening": {
            "lowest": "the lowest opening die starts",
            "highest": "the highest opening die starts",
        },
        "ranking": "the combinations rank {}",
        "values.*": "{key} is worth {token}",
    },
    parts={
        "fair_play": "fair play",
        "follower_stop": "the limit on a follower's stopping",
        "max_throws": "rethrows",
        "charge_throws": "rethrows in the charge",
        "opening": "the changed opening",
        "values": "the combinations' different values",
        "ranking": "the changed ranking",
        "pot": "the changed pot",
    },
)
