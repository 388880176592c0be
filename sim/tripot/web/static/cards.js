// Playing cards, named as in "Qh". Each suit has its own shape, so none depends on colour.

import { h, svg } from "./dom.js";

export const SUITS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const SHAPES = {
  c: "M50 3a21 21 0 0 0-16 35A21 21 0 1 0 45 68c-1 12-5 21-12 29h34c-7-8-11-17-12-29a21 21 0 1 0 11-30A21 21 0 0 0 50 3z",
  d: "M50 1Q67 29 89 50 67 71 50 99 33 71 11 50 33 29 50 1z",
  h: "M50 94C22 68 4 51 4 31 4 16 15 7 28 7c10 0 18 6 22 16C54 13 62 7 72 7c13 0 24 9 24 24 0 20-18 37-46 63z",
  s: "M50 2C30 28 7 42 7 60c0 12 9 20 20 20 8 0 14-4 18-10-1 11-5 19-12 27h34c-7-8-11-16-12-27 4 6 10 10 18 10 11 0 20-8 20-20C93 42 70 28 50 2z",
};
const HATS = {
  K: "M0 14 -1 2l7 5 6-8 6 8 7-5-1 12z",
  Q: "M2 14-1 5l6 3 2-6 5 5 5-5 2 6 6-3-3 9z",
  J: "M4 14V8l7.5-7L19 8v6z",
};
const STAR = "M30 30l6 13 14 2-10 10 2 14-12-7-12 7 2-14-10-10 14-2z";

const rankOf = (name) => name[0].replace("T", "10");
const isRed = (suit) => suit === "d" || suit === "h";
const pip = (suit, x, y, size) => svg("path", { d: SHAPES[suit], transform: `translate(${x} ${y}) scale(${size / 100})` });

export const cardWords = (name) => (name === "joker" ? "Joker" : `${RANKS[name[0]] ?? name[0]} of ${SUITS[name[1]]}`);

export const suitMark = (suit) =>
  svg("svg", { class: ["suit", isRed(suit) && "red"], viewBox: "0 0 100 100", role: "img", "aria-label": SUITS[suit] }, pip(suit, 0, 0, 100));

function face(name, picture) {
  if (name === "joker") return [svg("text", { class: "joker", x: 30, y: 21 }, "JOKER"), svg("path", { class: "gold", d: STAR })];
  const [rank, suit] = name;
  const hat = rank in HATS && svg("path", { class: "gold", d: HATS[rank], transform: "translate(24.5 28)" });
  const large = rank === "A" ? pip(suit, 10, 34, 42) : pip(suit, 19, 43, 35);
  return [svg("text", { x: 5, y: 24 }, rankOf(name)), pip(suit, 39, 7, 16), picture ?? [hat, large]];
}

/** With no name, its back. `picture` takes the place of its large pip. */
export function card(name, picture) {
  if (!name) return h("span.card.back", { role: "img", "aria-label": "a face-down card" });
  const drawing = svg("svg", { viewBox: "0 0 60 84", "aria-hidden": "true" }, face(name, picture));
  return h("span.card", { class: isRed(name[1]) && "red", role: "img", "aria-label": cardWords(name), "data-card": name }, drawing);
}

/** A sentence, with each card in it drawn small. */
export function withCards(text) {
  const small = (name) => h("span.small-card", { class: isRed(name[1]) && "red" }, rankOf(name), suitMark(name[1]));
  return text.split(/\b([2-9TJQKA][cdhs])\b/).map((part, place) => (place % 2 ? small(part) : part));
}
