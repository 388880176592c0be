// Ruskof's table: the pot, each player's dice and tokens, and the throw in hand.

import { dice, die, tokens } from "../dice.js";
import { h, show } from "../dom.js";
import { capital, counted } from "../words.js";
import { moveButton, prompt, seatBox, towards, zone } from "./parts.js";

const FIGURES = 17;
const AIMS = {
  opening: "One die each decides who starts. Those who tie for that throw again.",
  charge: "The worst throw takes tokens from the pot: as many as the best is worth.",
  décharge: "The best throw gives the worst as many tokens as it is worth. Get rid of yours.",
  over: "Whoever holds every token pays.",
};

const worth = (scene, result) => `${result}, worth ${scene.rules.values[result]}`;

/** This round's results, or until its first one, those of the round before. */
function resultsOf({ players, settled }) {
  return settled ? settled.results.split(" ").map((result) => result.replace("-", "")) : players.map(({ result }) => result);
}

function badge(scene, seat) {
  const { settled, rules } = scene;
  if (settled) return { [settled.giver]: "gave", [settled.taker]: "took" }[seat + 1];
  const ranks = resultsOf(scene).map((result) => rules.ranking.indexOf(result));
  const thrown = ranks.filter((rank) => rank >= 0);
  if (new Set(thrown).size < 2) return null;
  return { [Math.min(...thrown)]: "best", [Math.max(...thrown)]: "worst" }[ranks[seat]];
}

function player(scene, context, seat) {
  const { tokens: held, is_safe } = scene.players[seat];
  const [result, mark] = [resultsOf(scene)[seat], badge(scene, seat)];
  const leads = seat === scene.leader && !["opening", "over"].includes(scene.phase);
  const caption = result ? `${scene.settled ? "Last round: " : ""}${worth(scene, result)}` : is_safe ? "Out of the game" : "Yet to throw";
  return seatBox(
    context,
    seat,
    h("div.result", dice(result || "000"), mark && h("span.mark", { class: mark }, mark)),
    h("small", caption),
    h("p.held", is_safe ? "Safe" : counted(held, "token"), leads && h("small", " · leads")),
    tokens(held),
  );
}

const facesKept = (move) => [...(/\d+/.exec(move)?.[0] ?? "")].sort();
const facesAt = (scene, places) => [...(scene.dice ?? "")].filter((_, place) => places.has(place)).sort();

export function moveWords(move, { dice: thrown }) {
  if (move === "stop") return `Stop on ${thrown}`;
  const kept = facesKept(move).reverse().join(" and ");
  const words = kept ? `keep ${kept}, and throw` : thrown ? "throw all three again" : "throw the dice";
  return capital(move.endsWith("tap") ? `tap, ${words}` : words);
}

function ownPrompt(scene, context, kept) {
  const throws = context.moves.filter((move) => move !== "stop" && facesKept(move).join() === facesAt(scene, kept).join());
  const offer = (move, attributes) => moveButton(context, move, moveWords(move, scene), attributes);
  const mayTap = context.moves.some((each) => each.endsWith("tap"));
  const advice = [
    scene.dice ? "Click the dice that you keep." : "Your turn.",
    mayTap && "To make this throw your last, you must tap first.",
  ];
  return [
    h("span", advice.filter(Boolean).join(" ")),
    throws.map((move) => offer(move, move.endsWith("tap") ? {} : { class: "primary", "data-first": !scene.dice })),
    offer("stop"),
  ];
}

function tray(scene, context, kept, redraw) {
  const mayKeep = context.moves.length > 0 && scene.dice;
  const toggle = (place) => () => (kept.delete(place) || kept.add(place), redraw(place));
  const keeper = (face, place) => {
    const isKept = kept.has(place);
    const alike = (faces) => faces.filter((other) => other === face).length;
    const keeping = context.moves.filter((move) => alike(facesKept(move)) > alike([...scene.dice].slice(0, place)));
    const state = { ...towards(keeping), "aria-pressed": String(isKept), "aria-label": `Keep the ${face}`, disabled: !isKept && kept.size === 2 };
    return h("button.pick.keeper", { type: "button", onclick: toggle(place), "data-verb": isKept ? "kept" : "keep", ...state }, die(Number(face)));
  };
  const best = scene.rules.ranking.find((result) => resultsOf(scene).includes(result));
  const own = `Player ${context.seat + 1}: ${scene.throws} of ${counted(scene.allowed, "throw")} used`;
  const [title, shown] = context.seat === null ? [best ? "The best throw of the round" : "The dice", best] : [own, scene.dice];
  return zone(title, "tray", mayKeep ? h("span.dice", [...shown].map(keeper)) : dice(shown ?? "000"), h("p", shown ? worth(scene, shown) : "\u00a0"));
}

export const cover = () => dice("421");

export function draw(scene, context) {
  const [board, kept] = [h("div.board.ruskof"), new Set()];

  function redraw(focus) {
    const phase = h("header.phase", h("h2", scene.phase === "over" ? "The end" : `The ${scene.phase}`), h("p", AIMS[scene.phase]));
    const pot = zone(`The pot: ${scene.pot}`, "pot", tokens(scene.pot));
    const seats = h("div.seats", scene.players.map((_, seat) => player(scene, context, seat)));
    board.classList.toggle("settled", focus !== undefined);
    show(board, phase, h("div.zones", scene.pot > 0 && pot, tray(scene, context, kept, redraw)), seats, prompt(context, () => ownPrompt(scene, context, kept)));
    board.querySelectorAll(".keeper")[focus]?.focus();
  }

  redraw();
  return board;
}

export function help({ rules }) {
  const stopping = {
    tap: "To stop sooner, a follower must tap before the throw that is to be the last.",
    free: "A follower may stop after any throw.",
    exact: "A follower must use them all.",
  };
  const charging = rules.charge_throws > 1 ? `Everyone throws, up to ${rules.charge_throws} times.` : "Everyone throws once.";
  const figure = (name) => h("li", dice(name), h("strong", rules.values[name]));
  return [
    h("p", `Do not end up with all ${rules.pot} tokens: whoever does pays for the round. A player with no token left is safe.`),
    h("p", h("strong", "The charge. "), `${charging} ${AIMS.charge} This goes on until the pot is empty.`),
    h("p", h("strong", "The décharge. "), `The leader throws up to ${counted(rules.max_throws, "time")}, keeping any dice, and stops at will. The others get as many throws as the leader used. ${stopping[rules.follower_stop]} The best then gives tokens to the worst.`),
    rules.fair_play && h("p", h("strong", "Fair play. "), "If the leader uses every throw and ends on a plain number with no 6, the others throw just once."),
    h("p", h("strong", "The best throws, "), "in order, with the tokens that each is worth. Any other is read as a number, highest die first."),
    h("ol.figures", rules.ranking.slice(0, FIGURES).map(figure)),
  ];
}
