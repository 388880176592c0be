// The table of a designer's own game, made from the parts of its state and the names of its moves.

import { h } from "../dom.js";
import { capital, counted, spelt } from "../words.js";
import { moveButton, prompt, seatBox, zone } from "./parts.js";

const MOST_BACKS = 6;

const back = () => h("span.tile.back", { role: "img", "aria-label": "a face-down card" });
const backs = (count) => (count > MOST_BACKS ? [back(), counted(count, "card")] : Array.from({ length: count }, back));

/** A long run of unknown cards is shown as one back and a count. */
function pile(cards) {
  if (!cards.length) return h("span.none", "none");
  const tiles = [];
  let unknown = 0;
  for (const name of cards) {
    if (name !== null) tiles.push(...backs(unknown), h("span.tile", name));
    unknown = name === null ? unknown + 1 : 0;
  }
  return h("span.tiles", tiles, backs(unknown));
}

const shown = (value) => (Array.isArray(value) ? pile(value) : h("span.number", spelt(value)));

export function draw({ parts }, context) {
  const [own, shared] = [true, false].map((isOwn) => parts.filter((part) => "by_seat" in part === isOwn));
  const [piles, numbers] = [true, false].map((isPile) => shared.filter(({ value }) => Array.isArray(value) === isPile));
  const row = (list) => list.length > 0 && h("div.zones", list.map(({ name, value }) => zone(capital(name), "boxed", shown(value))));
  const seat = (_, place) => seatBox(context, place, own.map(({ name, by_seat }) => h("div.part", h("small", capital(name)), shown(by_seat[place]))));
  const moves = () => [h("span", `Player ${context.seat + 1}, your move:`), context.moves.map((move) => moveButton(context, move, capital(move), { class: "primary" }))];
  return h("div.board.plain", row(numbers), row(piles), h("div.seats", context.seats.map(seat)), prompt(context, moves));
}

export const help = ({ about, settings }) => [
  (about || "To explain the game here, start its file with a docstring.").split("\n\n").map((text) => h("p", text)),
  h("ul", settings.map(([meaning, value]) => h("li", `${meaning}: `, h("strong", spelt(value))))),
];
