// A game in progress. The game's own module in tables/ draws the table; this runs it.
//
// That module exports `draw(scene, context)`, `help(scene)` and `moveWords(move, scene)`, the one
// name that a move has on the page. It may also export `words(text)`, which gives the nodes of a
// sentence, `interlude(scene, events)`, which is shown in place of the table until the user goes
// on, and `cover()`, a picture for the lobby.
//
// It offers only the server's own `moves`. It marks whatever makes one with `data-move`, whatever
// is clicked on the way to some with `data-towards`, and what takes the focus with `data-first`.

import { ask, clearTrouble } from "./api.js";
import { preferences } from "./choices.js";
import { button, h, labelled, select, show } from "./dom.js";
import { changesTold, counted, interval, percent } from "./words.js";

const PACES = { slow: 1700, normal: 900, fast: 250, instant: 0, "when I click": null };
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: +1, ArrowDown: +1 };
const HINTS_SHOWN = 4;
const HAND_OVER_PAUSE = 800; // In milliseconds, and longer than any double click.

export const sentence = (table, text) => table.words?.(text) ?? text;
export const moveTold = (table, move, scene) => sentence(table, table.moveWords(move, scene));
export const eventLines = (table, events) => events.map(({ kind, text }) => h("li", { class: kind }, sentence(table, text)));

/** It wakes only after a pause, since it stands where the last player has just clicked. */
function handOverButton(seat, onclick) {
  const take = button(`I am player ${seat + 1}: show my cards`, onclick, { class: "primary", id: "hand-over", disabled: true });
  setTimeout(() => {
    take.disabled = false;
    if (document.activeElement === document.body) take.focus({ preventScroll: true });
  }, HAND_OVER_PAUSE);
  return take;
}

class PlayScreen {
  #state;
  #timer;
  #seen = -1;
  #isBusy = false;
  #best;
  #felt = h("div.felt", { onkeydown: (event) => this.#step(event), onclick: () => this.#star() });
  #hint = h("div");
  #log = h("ol.log", { tabindex: 0, "aria-label": "What has happened" });
  #latest = h("div.unseen", { "aria-live": "polite" });
  #help = h("div");
  #rules = h("p.note");

  constructor({ root, game, table, signal }, id) {
    Object.assign(this, { table, signal, id });
    const pick = (pace) => (preferences.set({ pace }), this.#draw());
    const pace = labelled("Bots move", select(Object.keys(PACES), preferences.pace, pick, { id: "pace" }));
    const others = () => preferences.knows.filter((name) => name !== game.name);
    const ontoggle = ({ target }) => preferences.set({ knows: target.open ? others() : [...others(), game.name] });
    const help = h("details.panel.help", { open: !preferences.knows.includes(game.name), ontoggle }, h("summary", "How to play"), this.#help);
    const side = h("aside.side", this.#hint, help, h("section.panel.story", h("header", h("h2", "So far"), pace), this.#rules, this.#log));
    root.className = "play";
    show(root, h("h1.unseen", `A game of ${game.title}`), this.#felt, side, this.#latest);
    this.#send("table");
  }

  async #send(name, fields = {}) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    const step = this.#state && { step: this.#state.step };
    this.#state = await ask(name, { id: this.id, ...step, ...fields }).finally(() => (this.#isBusy = false));
    if (this.signal.aborted) return;
    clearTrouble();
    this.#draw();
  }

  /** The arrow keys go from one thing that can be clicked to the next. */
  #step(event) {
    const controls = [...this.#felt.querySelectorAll("button:enabled, a")];
    if (!(event.key in ARROWS) || !controls.length) return;
    event.preventDefault();
    controls.at((controls.indexOf(document.activeElement) + ARROWS[event.key]) % controls.length).focus();
  }

  #latestTold() {
    const told = this.#state.latest.filter(({ kind }) => kind === "move" || kind === "result");
    return told.slice(0, 2).map(({ text }) => text).join(" ");
  }

  #ending(cause) {
    const { ending, number } = this.#state;
    return [
      h("strong.ending", ending, cause && h("small", sentence(this.table, cause))),
      number && h("a.button.primary", { href: `#review/file/${number}`, "data-first": true }, "Review the game"),
      h("a.button", { href: "#table" }, "New game"),
    ];
  }

  /** What stands in place of the game's own prompt while nobody at the screen can move. */
  #notice() {
    const { ending, moves, seat, waits_for_person } = this.#state;
    if (ending) return this.#ending(this.#latestTold());
    if (moves.length) return null;
    if (waits_for_person) return [h("span", `Give the screen to player ${seat + 1}.`), handOverButton(seat, () => this.#send("hand-over"))];
    const next = PACES[preferences.pace] === null && button("Next move", () => this.#send("advance"), { class: "primary", id: "next-move" });
    return [h("span", sentence(this.table, this.#latestTold() || "The game begins.")), next];
  }

  #drawFelt(interlude) {
    const state = this.#state;
    const mayTakeFocus = this.#felt.contains(document.activeElement) || document.activeElement === document.body;
    const goOn = () => ((this.#seen = state.step), this.#draw());
    const context = { ...state, notice: this.#notice(), play: (move) => this.#send("move", { move }) };
    const prompt = h("div.prompt", state.ending ? this.#ending() : button("Go on", goOn, { class: "primary", id: "go-on" }));
    show(this.#felt, interlude ? [interlude, prompt] : this.table.draw(state.scene, context));
    this.#felt.dataset.step = state.step;
    const first = this.#felt.querySelector("[data-first]") ?? this.#felt.querySelector("button:enabled");
    if (mayTakeFocus) first?.focus({ preventScroll: true });
    if (mayTakeFocus && state.moves.length) this.#uncoverHand();
  }

  /** The bar lies over the foot of a table that is taller than the window. */
  #uncoverHand() {
    const own = [...this.#felt.querySelectorAll(".pick")].filter((pick) => pick.closest(".seat, .tray")).at(-1) ?? this.#felt.querySelector(".to-move");
    const covered = own?.getBoundingClientRect().bottom - this.#felt.querySelector(".prompt").getBoundingClientRect().top;
    if (covered > 0) scrollBy(0, covered + 4);
  }

  #star() {
    for (const control of this.#felt.querySelectorAll("[data-move], [data-towards]")) {
      const { move, towards = "[]" } = control.dataset;
      control.classList.toggle("hinted", Boolean(this.#best) && [move, ...JSON.parse(towards)].includes(this.#best));
    }
  }

  #draw() {
    const state = this.#state;
    clearTimeout(this.#timer);
    this.#best = null;
    const isWatched = state.seats.includes("human");
    if (!isWatched && state.number) return location.replace(`#review/file/${state.number}`);
    const interlude = isWatched && this.#seen !== state.step && this.table.interlude?.(state.scene, state.latest);
    this.#drawFelt(interlude);
    this.#drawHint(!interlude && state.moves.length > 1);
    show(this.#help, this.table.help(state.scene));
    this.#rules.textContent = [state.mode && `Mode: ${state.mode}`, changesTold(state.changes)].filter(Boolean).join(" · ");
    show(this.#log, eventLines(this.table, [...state.log, ...state.latest]));
    this.#log.scrollTop = this.#log.scrollHeight;
    this.#latest.textContent = state.latest.map(({ text }) => text).join(" ");
    const pace = isWatched ? PACES[preferences.pace] : 0;
    if (interlude || state.ending || state.waits_for_person || pace === null) return;
    const pause = pace * (state.latest.some(({ kind }) => kind === "result") ? 2 : 1);
    this.#timer = setTimeout(() => this.signal.aborted || this.#send("advance"), pause);
  }

  async #drawHint(isDue) {
    const state = this.#state;
    if (!state.hints) return;
    const panel = (...children) => show(this.#hint, h("section.panel.hint", h("h2", "Hint"), children));
    panel(h("p.note", isDue ? "Playing each move out…" : "One comes when you have a choice."));
    const hint = isDue && (await ask("hint", { id: this.id }).catch((error) => ({ error })));
    if (!hint || this.#state !== state) return;
    if (hint.error) return panel(h("p.fault", hint.error.message));
    const [best] = hint.moves;
    const close = hint.moves.filter((row) => row.close).length;
    const line = ({ move, chance, ...ends }) =>
      h("li", h("span", moveTold(this.table, move, state.scene)), h("span", h("strong", percent(chance)), h("small", ` ${interval(ends)}`)));
    panel(
      h("p", close > 1 ? `Too close to call between ${close} moves. The star marks the best guess.` : ["Best: ", moveTold(this.table, best.move, state.scene), "."]),
      h("ol.hint-moves", hint.moves.slice(0, HINTS_SHOWN).map(line)),
      h("p.note", `The chance of ${state.goal}, with its 95% interval, in ${counted(best.games, "game")} a move played on by ${hint.guide}.`),
    );
    this.#best = best.move;
    this.#star();
  }
}

export const playScreen = (context, id) => new PlayScreen(context, id);
