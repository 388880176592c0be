// Controls that the Rules screen and the lobby share.

import { h, labelled, range, select } from "./dom.js";
import { capital } from "./words.js";

export function playersControl(game, choices, onchange) {
  const pick = (players) => (choices.set({ players }), onchange());
  return labelled(capital(game.size), select(range(...game.players), choices.players, pick, { id: "players" }));
}

export function skillControl(game, choices, onchange) {
  const [min, max] = game.skills;
  const shown = h("output", choices.skill);
  const slider = h("input", {
    ...{ type: "range", id: "skill", min, max, step: 5, value: choices.skill },
    oninput: () => (shown.value = slider.value),
    onchange: () => (choices.set({ skill: slider.valueAsNumber }), onchange()),
  });
  return h("label.labelled", { for: "skill" }, h("span", "Skill: ", shown), slider);
}
