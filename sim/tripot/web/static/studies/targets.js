// The Targets screen: `balance`.

import { isSame, playersOf, replaceRules, rulesOf } from "../choices.js";
import { keptInput, rulesLine, whoControls } from "../controls.js";
import { button, h, labelled, select, show } from "../dom.js";
import { capital, counted, interval, percent } from "../words.js";
import { askForm, inFull, showStudy, typed, warnings, Work } from "./work.js";

const IN_LINE = ["cards", "roles", "seats"];

const ON_AVERAGE = "These are the bots' figures, on average. Your own players may lie anywhere in the wider range, so playtest the change.";

function reached({ mode, games, value, target, ci_low, ci_high, luck_low, luck_high }, isScore) {
  const shown = (number, digits) => (isScore ? number.toFixed(digits) : percent(number, digits));
  const ends = (low, high) => (isScore ? `[${shown(low, 1)}, ${shown(high, 1)}]` : interval({ low, high }, 1));
  const people = luck_low !== null && ` Your own players: ${shown(ci_low, 0)} to ${shown(ci_high, 0)}.`;
  return h("li", `${capital(mode ?? "reached")}: `, h("strong", shown(value, 1)), ` ${ends(luck_low ?? ci_low, luck_high ?? ci_high)} in ${counted(games, "game")}, for a target of ${shown(target, 0)}.`, people);
}

function answer(work, { game, choices }, found, onuse) {
  const next = h("div.toolbar");
  const changed = found.reached.find(({ mode }) => Object.keys(found.rules.changes).some((key) => key.startsWith(`${mode}.`)));
  const drawNext = () => {
    const use = () => (replaceRules(choices, found.rules), choices.set({ mode: changed?.mode ?? choices.mode }), drawNext(), onuse());
    const links = [h("strong", "These are now your rules."), h("a.button", { href: "#rules" }, "See them"), h("a.button.primary", { href: "#table" }, "Play them")];
    show(next, found.told && (isSame(found.rules, choices) ? links : button("Use these rules", use, { class: "primary", id: "use" })), work.downloads(found));
  };
  drawNext();
  const [summary, ...others] = found.notes;
  return [
    work.ofOtherRules(found.asked, found.rules),
    warnings(found.warnings),
    h(
      "section.panel",
      { id: "answer" },
      h("h2", found.passed ? "Your targets are met" : "Your targets are not all met"),
      h("p", summary),
      h("ul.findings", found.reached.map((row) => reached(row, game.for_score))),
      found.reached.some((row) => row.luck_low !== null) && h("p", ON_AVERAGE),
      next,
    ),
    Object.assign(inFull(found, others), { open: !found.passed }),
  ];
}

export async function targetsScreen(context) {
  const { root, game, choices } = context;
  const form = await askForm(game, choices);
  const unit = game.for_score ? "" : "%";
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
    h("h2", `The ${game.measure} to aim for${game.together ? "" : ", in the first seat"}`),
    h("div.controls", targets.map(([mode, input]) => labelled(`${capital(mode || "target")}${unit && " (%)"}`, input)), labelled(`Give or take${unit && " (points)"}`, tolerance)),
    form.modes.length > 1 && h("p.note", "A mode that you leave empty keeps its rules."),
    game.players[0] < game.players[1] && h("label.hints", each, h("span", `At every ${game.size}, from ${game.players.join(" to ")}`)),
  );
  const follow = () => (aims.hidden = most.parentElement.hidden = IN_LINE.includes(even.value));

  function request() {
    const aimed = targets.map(([mode, input]) => [mode, typed(input, unit)]).filter(([, text]) => text);
    if (!aimed.length && !even.value) throw new Error("give a target, or choose something to make even");
    const own = { targets: Object.fromEntries(aimed), tolerance: typed(tolerance, unit) || null, each: each.checked, max_changes: most.value ? most.valueAsNumber : null };
    return { ...rulesOf(game, choices), ...playersOf(choices), ...(!aims.hidden && own), even: even.value || null, minutes: minutes.valueAsNumber };
  }

  const rules = h("div", rulesLine(form));
  const redrawRules = async () => show(rules, rulesLine(await askForm(game, choices)));
  const work = new Work(context, "balance", "Reach my targets", (found) => answer(work, context, found, redrawRules));
  const more = h("div.controls", game.evens.length > 0 && labelled("Make even", even), labelled("Most changes", most), labelled("Minutes to search (up to 10)", minutes));
  const lead = "Say what you want, and Tripot looks for the smallest change of rules that gives it.";
  showStudy(root, "Reach my targets", lead, work.form(request, rules, aims, more), work.element);
  follow();
}
