// Dice and tokens.

import { h, range, svg } from "./dom.js";

const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const MOST_TOKENS_DRAWN = 42;

/** A face of 0 is a die that has not been thrown. */
export function die(face) {
  const pip = (place) => svg("circle", { cx: 16 + 14 * (place % 3), cy: 16 + 14 * Math.floor(place / 3), r: face === 1 ? 7.5 : 5.2 });
  const drawing = svg("svg", { viewBox: "0 0 60 60", "aria-hidden": "true" }, PIPS[face].map(pip));
  return h("span.die", { class: [!face && "blank", face === 1 && "ace"], role: "img", "aria-label": face || "not thrown" }, drawing);
}

export const dice = (faces) => h("span.dice", [...faces].map((face) => die(Number(face))));

export const tokens = (count) =>
  h("span.tokens", { "aria-hidden": "true" }, range(1, Math.min(count, MOST_TOKENS_DRAWN)).map(() => h("span.token")), count > MOST_TOKENS_DRAWN && "…");
