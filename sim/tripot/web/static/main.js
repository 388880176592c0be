// The page's address picks the game and the screen: ?game=NAME, then #rules, #playtesters, #targets,
// #checkup, #table, #table/ID or #review/SOURCE/NUMBER.

import { ask, clearTrouble, tellTrouble } from "./api.js";
import { choicesFor } from "./choices.js";
import { h, show } from "./dom.js";
import { dropRepeats } from "./gestures.js";
import { lobbyScreen } from "./lobby.js";
import { playScreen } from "./play.js";
import { reviewScreen } from "./review.js";
import { rulesScreen } from "./rules.js";
import { checkupScreen } from "./studies/checkup.js";
import { playtestersScreen } from "./studies/playtesters.js";
import { targetsScreen } from "./studies/targets.js";

const SCREENS = { rules: rulesScreen, playtesters: playtestersScreen, targets: targetsScreen, checkup: checkupScreen, table: lobbyScreen, review: reviewScreen };

/** The screen that the address names, its tab, and the parts after it. */
function place() {
  const [name, ...parts] = location.hash.slice(1).split("/");
  if (!Object.hasOwn(SCREENS, name)) return { screen: rulesScreen, tab: "rules", parts };
  return { screen: name === "table" && parts.length ? playScreen : SCREENS[name], tab: name === "review" ? "table" : name, parts };
}

async function start() {
  const { games } = await ask("games");
  const game = games.find(({ name }) => name === new URLSearchParams(location.search).get("game")) ?? games[0];
  const table = await import(`./tables/${game.table}.js`);
  const choices = choicesFor(game);
  let leaving = new AbortController();

  /** A screen is given a `signal`, which tells it when the user has gone elsewhere. */
  function route() {
    const [{ screen, tab, parts }, root] = [place(), h("div")];
    leaving.abort();
    leaving = new AbortController();
    clearTrouble();
    document.querySelectorAll("nav a").forEach((link) => (link.ariaCurrent = link.id === `to-${tab}` ? "page" : null));
    show(document.getElementById("screen"), root);
    scrollTo(0, 0);
    screen({ root, game, table, choices, signal: leaving.signal }, ...parts);
  }

  const picker = document.getElementById("game");
  show(picker, games.map((each) => h("option", { value: each.name, selected: each === game }, each.title)));
  picker.addEventListener("change", () => location.assign(`?game=${encodeURIComponent(picker.value)}#${place().tab}`));
  history.replaceState(null, "", `?game=${encodeURIComponent(game.name)}${location.hash}`);
  document.title = `${game.title} · Tripot`;
  addEventListener("hashchange", route);
  addEventListener("pageshow", ({ persisted }) => persisted && route()); // "Back" may restore a hand on show.
  addEventListener("choices-elsewhere", () => ![rulesScreen, playScreen, reviewScreen].includes(place().screen) && route());
  route();
}

addEventListener("unhandledrejection", (event) => tellTrouble(event.reason));
dropRepeats();
start().catch(tellTrouble);
