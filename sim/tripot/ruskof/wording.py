"""How Ruskof's results are put into words and figures."""

from tripot.game.wording import ExactCurve, Headline, Shares, Wording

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
)
