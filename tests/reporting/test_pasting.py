"""What a designer pastes elsewhere: Markdown, labelled bots, and heat maps."""

import html

import pytest
from markdown_it import MarkdownIt

import tripot
from tripot.config.errors import InputError

QUICK = {"games": 20, "seed": 1}


@pytest.mark.parametrize("text", ["a | b", "*x* _y_ `z`", "<b>&amp;", "[x](y)", "# 1. -", "1. a\\"])
def test_users_text_stays_text_in_markdown(cli, text):
    line = f"simulate ruskof --games 20 --format markdown --title '{text}'"
    out = cli(f"{line} --seats 'once@label={text},greedy'").out
    page = MarkdownIt("commonmark").enable("table").render(out)
    safe = html.escape(text, quote=False)
    assert page.startswith(f"<p>{safe}</p>") and f">{safe}</td>" in page
    assert page.count("<tr>") == 3


def test_a_label_names_the_rows_and_changes_no_game(tmp_path):
    bots = "naive@mistakes=0.2@label=New players,naive@LABEL=Old hands"
    options = {"mode": "intro,normal", "by": "mode,strategy", "out": tmp_path, **QUICK}
    plain = tripot.simulate("river-rats", strategy="naive@mistakes=0.2,naive", **options)
    found = tripot.simulate("river-rats", strategy=bots, **options)
    assert [row["strategy"] for row in found.rows] == ["New players", "Old hands"] * 2
    assert [row["wins"] for row in found.rows] == [row["wins"] for row in plain.rows]
    assert found.meta["played"] == 0 and "New players (naive@mistakes=0.2)" in str(found)
    (figure,) = found.figures().values()
    assert [text.get_text() for text in figure.legends[0].texts] == ["New players", "Old hands"]


def test_a_label_never_hides_a_difference():
    with pytest.raises(InputError, match='two different bots have the label "a"'):
        tripot.simulate("ruskof", strategy="once@label=a,greedy@label=a")
    bot, vary = "once@mistakes=0.1@label=a", "strategy.mistakes=0,0.1,0.2"
    found = tripot.sweep("ruskof", strategy=bot, vary=vary, measure="mean_rounds", **QUICK)
    assert [row["strategy"] for row in found.rows] == ["a@mistakes=0.0", "a", "a@mistakes=0.2"]


def cells_of(figure):
    return [text.get_text().split()[0] for text in figure.axes[0].texts]


def test_rat_order_by_mode_is_one_picture():
    found = tripot.simulate("river-rats", strategy="naive", **QUICK)
    figure = found.figures()["win-rate-by-rat-order-and-mode-2-players-naive"]
    assert cells_of(figure) == [f"{row['win_rate']:.1%}" for row in found.rows]
    assert figure.axes[0].images[0].get_array().shape == (12, 4)


def test_a_sweep_of_two_settings_is_a_heat_map():
    vary = {"max_throws": [2, 3], "pot": [5, 9, 21]}
    found = tripot.sweep("ruskof", vary=vary, measure="mean_rounds", **QUICK)
    (figure,) = (each for name, each in found.figures().items() if "pot-and-max-throws" in name)
    wanted = found.to_frame().pivot(index="pot", columns="max_throws", values="mean_rounds")
    assert figure.axes[0].images[0].get_array().tolist() == wanted.values.tolist()


def test_easy_is_intro_unless_a_file_has_a_mode_of_that_name():
    options = {"mode": "easy", "by": "mode", "strategy": "naive", **QUICK}
    assert tripot.simulate("river-rats", **options).rows[0]["mode"] == "intro"
    own = {"modes": {"easy": {"base": "expert"}}}
    assert tripot.simulate("river-rats", rules=own, **options).rows[0]["mode"] == "easy"
