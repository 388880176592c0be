// The page's address picks the game and the screen: ?game=NAME, then #rules, #table, #table/ID or
// #review/SOURCE/NUMBER.

import { ask, clearTrouble, tellTrouble } from "./api.js";
import { choicesFor } from "./choices.js";
import { h, show } from "./dom.js";
import { lobbyScreen } from "./lobby.js";
import { playScreen } from "./play.js";
import { reviewScreen } from "./review.js";
import { rulesScreen } from "./rules.js";

addEventListener("unhandledrejection", (event) => tellTrouble(event.reason));

const { games } = await ask("games");
const game = games.find(({ name }) => name === new URLSearchParams(location.search).get("game")) ?? games[0];
const table = await import(`./tables/${game.table}.js`);
const choices = choicesFor(game);
let leaving = new AbortController();

function screenFor(name, parts) {
  if (name === "review") return reviewScreen;
  if (name === "table") return parts.length ? playScreen : lobbyScreen;
  return rulesScreen;
}

/** A screen is given a `signal`, which tells it when the user has gone elsewhere. */
function route() {
  const [name, ...parts] = location.hash.slice(1).split("/");
  const screen = screenFor(name, parts);
  const root = h("div");
  leaving.abort();
  leaving = new AbortController();
  clearTrouble();
  document.getElementById("to-rules").ariaCurrent = screen === rulesScreen ? "page" : null;
  document.getElementById("to-table").ariaCurrent = screen === rulesScreen ? null : "page";
  show(document.getElementById("screen"), root);
  scrollTo(0, 0);
  screen({ root, game, table, choices, signal: leaving.signal }, ...parts);
}

const picker = document.getElementById("game");
show(picker, games.map((each) => h("option", { value: each.name, selected: each === game }, each.title)));
picker.addEventListener("change", () => {
  const screen = /^#(table|review)/.test(location.hash) ? "#table" : "#rules";
  location.assign(`?game=${encodeURIComponent(picker.value)}${screen}`);
});
history.replaceState(null, "", `?game=${encodeURIComponent(game.name)}${location.hash}`);
document.title = `${game.title} · Tripot`;
addEventListener("hashchange", route);
addEventListener("pageshow", ({ persisted }) => persisted && route()); // "Back" may restore a hand on show.
route();
