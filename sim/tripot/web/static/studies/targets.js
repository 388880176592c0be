// The Targets screen: `balance`.

import { isSame, playersOf, replaceRules, rulesOf } from "../choices.js";
import { keptInput, rulesLine, whoControls } from "../controls.js";
import { button, h, labelled, select, show } from "../dom.js";
import { capital } from "../words.js";
import { askForm, notes, showStudy, table, warnings, Work } from "./work.js";

const IN_LINE = ["cards", "roles", "seats"];

function answer(work, choices, found, onuse) {
  const next = h("div.toolbar");
  const drawNext = () => {
    const use = () => (replaceRules(choices, found.rules), drawNext(), onuse());
    const links = [h("strong", "These are now your rules."), h("a.button", { href: "#rules" }, "See them"), h("a.button.primary", { href: "#table" }, "Play them")];
    show(next, found.told && (isSame(found.rules, choices) ? links : button("Use these rules", use, { class: "primary", id: "use" })), work.downloads(found));
  };
  drawNext();
  const [summary, ...others] = found.notes;
  return [
    work.ofOtherRules(found.asked, found.rules),
    warnings(found.warnings),
    h("section.panel", { id: "answer" }, h("h2", found.passed ? "Your targets are met" : "Your targets are not all met"), h("p", summary), next),
    h("section.panel", notes(found.head), found.tables.map(table), notes(others)),
  ];
}

export async function targetsScreen(context) {
  const { root, game, choices } = context;
  const form = await askForm(game, choices);
  const unit = game.for_score ? "" : "%";
  const withUnit = ({ value }) => value.trim() && value.trim().replace(/\s*%?$/, unit);
  const targets = (form.modes.length ? form.modes : [""]).map((mode) => [mode, keptInput(choices, `target-${mode}`)]);
  const tolerance = keptInput(choices, "tolerance", { value: unit && "3" });
  const each = keptInput(choices, "each", { type: "checkbox", class: "switch", role: "switch" });
  const most = keptInput(choices, "max-changes", { type: "number", min: 0, max: 100, placeholder: "any" });
  const minutes = keptInput(choices, "minutes", { type: "number", min: 1, max: 10, value: 3, required: true });
  const pickEven = (name) => (choices.set({ typed: { ...choices.typed, even: name } }), follow());
  const even = select([["", "nothing"], ...game.evens.map((name) => [name, `the ${name === "players" ? "numbers of players" : name}`])], choices.typed.even, pickEven, { id: "even" });

  const aims = h(
    "div.asking",
    whoControls(game, choices),
    h("h2", game.for_score ? "The score to aim for" : `The win rate to aim for${game.together ? "" : ", in the first seat"}`),
    h("div.controls", targets.map(([mode, input]) => labelled(`${capital(mode || "target")}${unit && " (%)"}`, input)), labelled(`Give or take${unit && " (points)"}`, tolerance)),
    form.modes.length > 1 && h("p.note", "A mode that you leave empty keeps its rules."),
    game.players[0] < game.players[1] && h("label.hints", each, h("span", `At every ${game.size}, from ${game.players.join(" to ")}`)),
  );
  const follow = () => (aims.hidden = most.parentElement.hidden = IN_LINE.includes(even.value));

  function request() {
    const aimed = targets.map(([mode, input]) => [mode, withUnit(input)]).filter(([, text]) => text);
    if (!aimed.length && !even.value) throw new Error("give a target, or choose something to make even");
    const own = { targets: Object.fromEntries(aimed), tolerance: withUnit(tolerance) || null, each: each.checked, max_changes: most.value ? most.valueAsNumber : null };
    return { ...rulesOf(game, choices), ...playersOf(choices), ...(!aims.hidden && own), even: even.value || null, minutes: minutes.valueAsNumber };
  }

  const rules = h("div", rulesLine(form));
  const redrawRules = async () => show(rules, rulesLine(await askForm(game, choices)));
  const work = new Work(context, "balance", "Reach my targets", (found) => answer(work, choices, found, redrawRules));
  const more = h("div.controls", game.evens.length > 0 && labelled("Make even", even), labelled("Most changes", most), labelled("Minutes to search (up to 10)", minutes));
  const lead = "Say what you want, and Tripot looks for the smallest change of rules that gives it.";
  showStudy(root, "Reach my targets", lead, work.form(request, rules, aims, more), work.element);
  follow();
}
