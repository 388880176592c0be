// Controls that several screens share.

import { audiencesOf, MY_PLAYTESTERS } from "./choices.js";
import { h, labelled, range, select } from "./dom.js";
import { botName, capital, counted } from "./words.js";

export function playersControl(game, choices, onchange = () => {}) {
  const pick = (players) => (choices.set({ players }), onchange());
  return labelled(capital(game.size), select(range(...game.players), choices.players, pick, { id: "players" }));
}

export function skillControl(game, choices, onchange = () => {}) {
  const [min, max] = game.skills;
  const shown = h("output", choices.skill);
  const slider = h("input", {
    ...{ type: "range", id: "skill", min, max, step: 5, value: choices.skill },
    oninput: () => (shown.value = slider.value),
    onchange: () => (choices.set({ skill: slider.valueAsNumber }), onchange()),
  });
  return h("label.labelled.skill", { for: "skill" }, h("span", "Skill: ", shown), slider, h("small.note", game.skill_means));
}

/** How many play, and who. */
export function whoControls(game, choices, onchange = () => {}) {
  const skill = skillControl(game, choices, onchange);
  const pick = (who) => (choices.set({ who }), (skill.hidden = who !== "graded"), onchange());
  const audiences = audiencesOf(game, choices).map((name) => [name, name === MY_PLAYTESTERS ? name : `bots like ${name}`]);
  const everyone = [...audiences, ...Object.keys(game.bots).map((name) => [name, botName(name)])];
  skill.hidden = choices.who !== "graded";
  return h("div.controls", playersControl(game, choices, onchange), labelled("Played by", select(everyone, choices.who, pick, { id: "who" })), skill);
}

/** A box whose text the browser keeps. */
export function keptInput(choices, id, attributes = {}) {
  const oninput = ({ target }) => choices.set({ typed: { ...choices.typed, [id]: target.type === "checkbox" ? target.checked : target.value } });
  const kept = attributes.type === "checkbox" ? { checked: choices.typed[id] === true } : { value: choices.typed[id] ?? attributes.value };
  return h("input", { type: "text", inputmode: "decimal", size: 5, maxlength: 20, ...attributes, ...kept, id, oninput });
}

/** Which rules a screen works on, from the form's reply. */
export function rulesLine({ changes, faults, told }) {
  const link = h("a", { href: "#rules" }, "Change the rules");
  if (Object.keys(faults).length) return h("p.warning", `Your rules cannot be played: ${Object.values(faults)[0]}. `, link);
  const count = Object.keys(changes).length;
  return h("p", count ? `Your rules, with ${counted(count, "change")}${told && `: ${told}`}. ` : "The published rules. ", link);
}
