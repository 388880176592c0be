// River Rats' table: the Rat, the collective hand, the Market and the crew.

import { card, cardWords, suitMark, SUITS, withCards } from "../cards.js";
import { tokens } from "../dice.js";
import { button, h, range, show, svg } from "../dom.js";
import { capital, counted } from "../words.js";
import { moveButton, prompt, seatBox, towards, zone } from "./parts.js";
import { action, handName, jokerUse, power } from "./river-rats-help.js";

export { help } from "./river-rats-help.js";
export const words = withCards;

const VERBS = { take: "take", play: "play", offer: "to Market", discard: "discard", remove: "remove" };
let lastDrawn = new Set();
let showsDiscards = false;

export function moveWords(move, { phase, stake, rules }) {
  const [kind, card, other] = move.split(" ");
  return {
    draw: "Draw from the deck",
    take: `Take ${card}`,
    play: `Play ${card}`,
    offer: `Put ${card} in the Market`,
    stock: "Deal a card to the Market",
    swap: `Swap ${card} out, and ${other} in`,
    raise: `Raise the stake to ${stake + rules.raise_size}`,
    peek: "Turn up a hidden card",
    discard: `Discard ${card}`,
    joker: "Play a Joker",
    remove: card === "hidden" ? "Remove a hidden card" : `Remove ${card}`,
    push: "Push a card",
    pass: phase === "push" ? "Go to the showdown" : "End my turn",
  }[kind];
}

const spoken = (text) => text.replace(/\b[2-9TJQKA][cdhs]\b/g, (name) => `the ${cardWords(name)}`);

function ratKing(name) {
  const circle = (kind, cx, cy, r) => svg("circle", { class: kind, cx, cy, r });
  const picture = [
    [14, 46].map((x) => [circle("fur", x, 43, 9.5), circle("pink", x, 43, 5.5)]),
    svg("path", { class: "fur", d: "M15 52c0-15 30-15 30 0 0 9-9 17-15 24-6-7-15-15-15-24z" }),
    svg("path", { class: "gold", d: "M22 42l-1-12 5 5 4-7 4 7 5-5-1 12z" }),
    [24, 36].map((x) => circle("eye", x, 55, 2)),
    svg("path", { class: "whiskers", d: "M25 69 9 65m16 6L10 75m25-6 16-4m-16 6 15 4" }),
    circle("pink", 30, 74, 3.2),
  ];
  return card(name, picture);
}

const ratName = ({ name }) => (Object.values(SUITS).includes(name) ? `The ${capital(name.slice(0, -1))} Rat` : capital(name));
const row = (...cards) => h("div.cards", cards);

function debt(whose, amount, limit) {
  const pips = limit <= 12 && range(1, limit).map((place) => h("span.debt-pip", { class: place <= amount && "owed" }));
  return h("div.debt", h("span", `${whose} Debt `, h("strong", amount), ` of ${limit}`), h("span.debt-pips", { "aria-hidden": "true" }, pips));
}

class Board {
  /** The card of the collective hand that a swap is to take out, once it is chosen. */
  #leaving = null;
  #drawn = new Set();
  element = h("div.board.rats");

  constructor(scene, context) {
    Object.assign(this, { scene, context, has: (move) => context.moves.includes(move) });
    this.#draw();
  }

  #pick(drawing, verb, label, onclick, attributes = {}) {
    return h("button.pick", { type: "button", "data-verb": verb, "aria-label": label, onclick, ...attributes }, drawing);
  }

  #moving(drawing, move, verb) {
    return this.#pick(drawing, verb, spoken(moveWords(move, this.scene)), () => this.context.play(move), { "data-move": move, "data-first": /^(draw|take|play)/.test(move) });
  }

  #choose(leaving) {
    this.#leaving = leaving;
    this.#draw();
    this.element.querySelector(leaving ? "[data-move^=swap]" : ".pick")?.focus({ preventScroll: true });
  }

  /** A card that has just come to this place is marked, and one that makes a move can be clicked. */
  #card(name, place) {
    const drawing = card(name);
    if (!name) return drawing;
    this.#drawn.add(place + name);
    drawing.classList.toggle("fresh", lastDrawn.size > 0 && !lastDrawn.has(place + name));
    const kind = Object.keys(VERBS).find((each) => this.has(`${each} ${name}`));
    if (kind) return this.#moving(drawing, `${kind} ${name}`, VERBS[kind]);
    const swap = `swap ${this.#leaving} ${name}`;
    if (this.has(swap)) return this.#moving(drawing, swap, "swap in");
    const swaps = this.context.moves.filter((move) => move.startsWith(`swap ${name} `));
    if (!swaps.length) return drawing;
    const isChosen = name === this.#leaving;
    return this.#pick(drawing, "swap out", `Swap out the ${cardWords(name)}`, () => this.#choose(isChosen ? null : name), { "aria-pressed": String(isChosen), ...towards(swaps) });
  }

  #secret(name, place) {
    const drawing = this.#card(name, place);
    drawing.classList.toggle("secret", Boolean(name));
    return drawing;
  }

  #rat() {
    const { rat, kings, rat_cards, hidden, beaten, to_come, rules, rat_debt } = this.scene;
    const first = [["peek", "turn up"], ["remove hidden", "remove"]].find(([move]) => this.has(move));
    const unseen = hidden.map((name, place) => (first && !place ? this.#moving(card(name), ...first) : this.#secret(name, "hidden")));
    const fact = (title, text) => text && h("p", h("strong", `${title} `), `${capital(text)}.`);
    const next = to_come.map((each) => (each ? ratKing(`K${each.suit}`) : card(null)));
    return h(
      "section.rat",
      h("header", h("h2", suitMark(rat.suit), " ", ratName(rat), h("small", ` ${beaten.length + 1} of ${beaten.length + 1 + to_come.length}`)), debt("Its", rat_debt, rules.rat_debt_limit)),
      h("div.facts", fact("Ability:", rat.ability), to_come.length > 0 && fact("Reward:", rat.reward), beaten.map((each) => fact(`Won from ${ratName(each).replace("The", "the")}:`, each.reward))),
      h(
        "div.zones",
        zone(`The Rat's hand, with ${counted(hidden.length, "hidden card")}${hidden[0] ? " shown in blue" : ""}`, "", row(kings.map(ratKing), rat_cards.map((name) => this.#card(name, "rat")), unseen)),
        next.length > 0 && zone(next.length > 1 ? "Next Rats" : "Next Rat", ["aside", "next-rats"], row(next)),
      ),
    );
  }

  #middle() {
    const { collective, pushed, players, rules, prediction, stake, round } = this.scene;
    const faceDown = players.flatMap((player) => player.face_down);
    const slots = range(1, rules.collective_size - collective.length - faceDown.length).map(() => h("span.card.slot"));
    const asked = prediction.pattern === "none" ? "nothing" : handName(prediction.pattern);
    const played = [faceDown.map((name) => this.#secret(name, "collective")), [...collective, ...pushed].map((name) => this.#card(name, "collective"))];
    return h(
      "div.zones",
      zone(`The collective hand, round ${round}`, "collective", row(played, slots)),
      zone("Stake", "", h("div.stake", h("span.number", stake), tokens(stake))),
      zone("Prediction", "prediction", row(this.#card(prediction.card, "prediction"), h("p.caption", h("strong", capital(asked)), this.scene.locked_jokers > 0 && h("small", "unlocks a Joker")))),
      this.#jokers(),
    );
  }

  #jokers() {
    const { jokers, locked_jokers } = this.scene;
    const joker = (place) => (place === 1 && this.has("joker") ? this.#moving(card("joker"), "joker", "play") : card("joker"));
    const locked = range(1, locked_jokers).map(() => h("span.card.slot.locked", "locked"));
    return jokers + locked_jokers > 0 && zone("Jokers", "", row(range(1, jokers).map(joker), locked));
  }

  #supply() {
    const { market, deck_size, discards } = this.scene;
    const move = [["draw", "draw"], ["stock", "to Market"]].find(([name]) => this.has(name));
    const deck = h("span.card.back.stack", { role: "img", "aria-label": `the deck, of ${deck_size}` }, deck_size);
    const seen = h("details.discards", { open: showsDiscards }, h("summary", { onclick: () => (showsDiscards = !seen.open) }, counted(discards.length, "discard")), h("p", withCards(discards.join(" ") || "None has been seen.")));
    return h(
      "div.zones",
      zone("Deck", "", row(move ? this.#moving(deck, ...move) : deck)),
      zone("The Market", "", row(market.map((name) => this.#card(name, "market")))),
      h("section.zone.aside", seen),
    );
  }

  #crew() {
    const { players, crew_debt, rules } = this.scene;
    const seat = ({ ace, hand, known }, place) =>
      seatBox(
        this.context,
        place,
        row(h("span.own-ace", { title: rules.powers[ace] ? `Ace power: ${power(ace, this.scene)}` : null }, "Ace", suitMark(ace)), hand.map((name) => this.#card(name, `hand${place}`))),
        known.length > 0 && h("small", "Seen to take ", withCards(known.join(" "))),
      );
    return h("section.crew", h("header", h("h2", "The crew"), debt("Your", crew_debt, rules.crew_debt_limit)), h("div.seats", players.map(seat)));
  }

  #acting() {
    const { scene, context } = this;
    const suit = scene.played[1];
    const hasPower = scene.players[context.seat].ace === suit && scene.rules.powers[suit];
    if (this.#leaving) return ["Now click the card to bring in for ", withCards(this.#leaving), "."];
    if (context.moves.length === 1) return `${capital(SUITS[suit])} give you nothing ${scene.rules.actions[suit] ? "to do here" : "to do"}.`;
    if (!hasPower || (suit === "h" && !this.has("peek"))) return [suitMark(suit), ` You may ${action(suit, scene)}.`];
    const besides = suit === "d" && scene.rules.actions.d ? " or in your hand" : "";
    return [suitMark(suit), ` With your Ace, you may ${power(suit, scene)}${besides}.`];
  }

  #advice() {
    const { scene, context } = this;
    const joker = context.moves.some((move) => /^(joker|remove)/.test(move)) && h("small", jokerUse(scene));
    if (scene.phase === "act") return this.#acting();
    if (scene.phase === "push") return scene.pushed.length ? `Push another card? One of ${SUITS[scene.rat.suit]} is a bust.` : ["Push your luck? ", h("small", jokerUse(scene))];
    if (scene.phase === "play") return [`Play a card into the collective hand${scene.next_is_face_down ? ". It goes face down, with no action" : ""}.`, joker];
    const missing = scene.rules.hand_size - scene.players[context.seat].hand.length;
    return [`Fill your hand with ${counted(missing, "more card")}: click the deck, or a card in the Market.`, joker];
  }

  #prompt() {
    const { scene, context } = this;
    const offer = (move, attributes) => moveButton(context, move, moveWords(move, scene), attributes);
    return [
      h("span", this.#advice()),
      this.#leaving && button("Cancel the swap", () => this.#choose(null)),
      offer("raise"),
      offer("push"),
      offer("pass", { class: "primary", "data-first": true }),
    ];
  }

  #draw() {
    show(this.element, this.#rat(), this.#middle(), this.#supply(), this.#crew(), prompt(this.context, () => this.#prompt()));
    lastDrawn = this.#drawn;
  }
}

export const cover = () => row(Object.keys(SUITS).map((suit) => ratKing(`K${suit}`)));
export const draw = (scene, context) => new Board(scene, context).element;

export function interlude({ showdown, kings }, events) {
  if (!showdown) return null;
  const drawn = (name, best) => {
    const drawing = kings.includes(name) ? ratKing(name) : card(name);
    drawing.classList.toggle("turned", showdown.turned.includes(name));
    drawing.classList.toggle("spare", !best.includes(name));
    return drawing;
  };
  const side = (who, { hand, cards, best }, wins) =>
    h("section.side-of", { class: wins && "wins" }, h("h3", `${who}: `, h("strong", handName(hand)), wins && h("span.turn", "wins")), row(cards.map((name) => drawn(name, best))));
  const end = events.findIndex(({ kind }) => kind === "heading");
  const told = events.slice(0, end < 0 ? undefined : end).filter(({ text }) => !text.startsWith("Showdown"));
  return h(
    "div.board.showdown",
    h("h2", `Showdown: ${showdown.won ? "the crew" : "the Rat"} wins the round`),
    side("The Rat", showdown.rat, !showdown.won),
    side("The crew", showdown.crew, showdown.won),
    h("small", "The five cards that count stand out."),
    h("ul", told.map(({ kind, text }) => h("li", { class: kind }, withCards(text)))),
  );
}
