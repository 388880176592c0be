// River Rats explained, under the rules that are in force.

import { suitMark, SUITS } from "../cards.js";
import { h } from "../dom.js";
import { capital, counted } from "../words.js";

const HANDS = {
  "straight-flush": "five in a row, of one suit",
  quads: "four of one rank",
  "full-house": "three of one rank, and a pair",
  flush: "five of one suit",
  straight: "five in a row",
  trips: "three of one rank",
  "two-pair": "two pairs",
  pair: "two of one rank",
  "high-card": "none of these",
};

export const handName = (hand) => ({ quads: "four of a kind", trips: "three of a kind" })[hand] ?? hand.replace("-", " ");

export function action(suit, { rules, players }) {
  return {
    c: players.length === 1 && rules.solo_stocks ? "deal a card to the Market" : "put a card from your hand in the Market",
    d: "swap an earlier card of the collective hand for one in your hand",
    h: `raise the stake by ${rules.raise_size}`,
    s: "discard a card from your hand or the Market",
  }[suit];
}

export function power(suit, { rules }) {
  return {
    c: `put up to ${counted(rules.club_power_cards, "card")} in the Market`,
    d: "swap a card of the collective hand for one in the Market",
    h: "turn up one of the Rat's hidden cards, then raise or not",
    s: "discard any number of cards from your hand and the Market",
  }[suit];
}

export function jokerUse({ rules }) {
  return {
    wild: "As your whole turn, a Joker joins the collective hand and becomes the card that suits the crew best.",
    remove: `As your whole turn, a Joker removes one of the Rat's cards. The Rat then gets ${counted(rules.removal_cards, "hidden card")}.`,
    push: `Once the collective hand is complete, a Joker deals more cards into it, one by one. One of the Rat's suit is a bust: you lose them, and take ${rules.bust_debt} Debt.`,
  }[rules.joker_kind];
}

function suitLine(suit, scene) {
  const { actions, powers } = scene.rules;
  const uses = [actions[suit] ? `${capital(action(suit, scene))}.` : "No action.", powers[suit] && `With its Ace: ${power(suit, scene)}.`];
  return h("li", suitMark(suit), " ", uses.filter(Boolean).join(" "));
}

export function help(scene) {
  const { rules } = scene;
  const order = Object.keys(HANDS);
  if (rules.flush_beats_full_house) order.splice(2, 2, "flush", "full-house");
  const point = (title, text) => h("p", h("strong", `${title} `), text);
  const reward = [scene.rat, ...scene.beaten].some((rat) => rat.reward) ? ", and you get its reward" : "";
  const least = rules.least_winning_hand === "high-card" ? "" : ` You need at least: ${handName(rules.least_winning_hand)}.`;
  return [
    h("p", "You are a crew, and you win or lose together. You build one poker hand between you to beat the Rat's, but may not show or hint at your cards."),
    point("Your turn.", `Fill your hand to ${rules.hand_size} cards, from the deck or the Market. Play one into the collective hand. Then, if you wish, use the action of its suit:`),
    h("ul.suits", Object.keys(SUITS).map((suit) => suitLine(suit, scene))),
    Object.values(rules.powers).some(Boolean) && point("Your Ace.", "Each player owns one Ace, shown beside their hand. It is never played: it gives you the stronger action of its suit."),
    point("The showdown.", `At ${rules.collective_size} cards, the crew's best five meet the best five of all the Rat's cards, hidden ones included. The ${rules.rat_wins_ties ? "Rat" : "crew"} wins a tie.${least} The loser takes the stake as Debt.`),
    point("The end.", `At ${rules.rat_debt_limit} Debt a Rat is beaten${reward}. Beat every Rat to win. At ${rules.crew_debt_limit} Debt the crew has lost.`),
    point("Jokers.", `Make ${rules.prediction_or_better ? "at least" : "exactly"} the hand that the prediction asks for, and you unlock a Joker, even in a lost round. ${jokerUse(scene)}`),
    point("Poker hands,", "best first:"),
    h("ol", order.map((hand) => h("li", h("strong", capital(handName(hand))), `: ${HANDS[hand]}`))),
    h("p", "Of two like hands, the higher ranks win: first those that make the hand, then the rest of the five. Suits are equal."),
  ];
}
