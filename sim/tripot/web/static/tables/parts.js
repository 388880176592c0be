// What every game's table is made of.

import { button, h } from "../dom.js";
import { seatRole } from "../words.js";

export const zone = (title, kind, ...children) => h("section.zone", { class: kind }, h("h3", title), children);

export function seatBox(context, seat, ...children) {
  const role = seatRole(context, seat);
  const isToMove = seat === context.seat;
  const heading = h("h3", `Player ${seat + 1}`, role && h("small", role), isToMove && h("span.turn", "to move"));
  return h("section.seat", { class: isToMove && "to-move" }, heading, children);
}

export const moveButton = (context, move, words, attributes = {}) =>
  context.moves.includes(move) && button(words, () => context.play(move), { "data-move": move, ...attributes });

/** For a control that is clicked on the way to any of these moves. */
export const towards = (moves) => ({ "data-towards": JSON.stringify(moves) });

/** The bar under the table. `own` gives its contents when the user is to move. */
export const prompt = (context, own) => h("div.prompt", context.notice ?? own());
