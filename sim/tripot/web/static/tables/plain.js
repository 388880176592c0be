// The table of a designer's own game, made from the parts of its state and the names of its moves.

import { dice } from "../dice.js";
import { h } from "../dom.js";
import { capital, counted, spelt } from "../words.js";
import { moveButton, prompt, seatBox, zone } from "./parts.js";

const MOST_BACKS = 6;
const PIPS = 6;

const back = () => h("span.tile.back", { role: "img", "aria-label": "a face-down card" });
const backs = (count) => (count > MOST_BACKS ? [back(), counted(count, "card")] : Array.from({ length: count }, back));

/** A long run of unknown cards is shown as one back and a count. `texts` are printed on the cards. */
function pile(cards, texts) {
  if (!cards.length) return h("span.none", "none");
  const tile = (name) => (Object.hasOwn(texts, name) ? h("span.tile.printed", name, h("small", texts[name])) : h("span.tile", name));
  const tiles = [];
  let unknown = 0;
  for (const name of cards) {
    if (name !== null) tiles.push(...backs(unknown), tile(name));
    unknown = name === null ? unknown + 1 : 0;
  }
  return h("span.tiles", tiles, backs(unknown));
}

export const moveWords = (move) => capital(move);

export function draw({ parts, cards, rolled, together }, context) {
  const shown = (value) => (Array.isArray(value) ? pile(value, cards) : h("span.number", spelt(value)));
  const [own, shared] = [true, false].map((isOwn) => parts.filter((part) => "by_seat" in part === isOwn));
  const [piles, numbers] = [true, false].map((isPile) => shared.filter(({ value }) => Array.isArray(value) === isPile));
  const boxes = (list) => list.map(({ name, value }) => zone(capital(name), "boxed", shown(value)));
  const thrown = rolled.length > 0 && zone("Rolled", "boxed", rolled.every((face) => face <= PIPS) ? dice(rolled) : shown(rolled.join(", ")));
  const rows = [[...boxes(numbers), thrown].filter(Boolean), boxes(piles)].map((row) => row.length > 0 && h("div.zones", row));
  const seat = (_, place) => seatBox(context, place, own.map(({ name, by_seat }) => h("div.part", h("small", capital(name)), shown(by_seat[place]))));
  const moves = () => [
    h("span", `Player ${context.seat + 1}, your move:`, together && h("small", "All choose at once, and nobody sees yours until then.")),
    context.moves.map((move) => moveButton(context, move, moveWords(move), { class: "primary" })),
  ];
  return h("div.board.plain", rows, h("div.seats", context.seats.map(seat)), prompt(context, moves));
}

export const help = ({ about, settings }) => [
  (about || "To explain the game here, start its file with a docstring.").split("\n\n").map((text) => h("p", text)),
  h("ul", settings.map(([meaning, value]) => h("li", `${meaning}: `, h("strong", spelt(value))))),
];
