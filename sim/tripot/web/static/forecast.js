// Asking for one stage of games after another, until a new change makes them pointless.

import { ask, download } from "./api.js";
import { playersOf, rulesOf } from "./choices.js";
import { h, show } from "./dom.js";
import * as figures from "./figures.js";

const SLOW_START = 4000;

export class Forecast {
  #run = 0;
  #latest;
  #panels = h("div.panels");
  #status = h("p.status", { id: "status", role: "status" });
  commands = h("div.commands");
  glance = h("button.glance", { type: "button", title: "Go to the figures", onclick: () => this.element.parentElement.scrollIntoView() });
  element = h("div.forecast", this.#status, this.#panels);

  constructor(game, choices) {
    Object.assign(this, { game, choices });
  }

  #say(state, words) {
    this.element.dataset.state = this.glance.dataset.state = state;
    this.#status.textContent = words;
  }

  draw() {
    if (!this.#latest) return;
    const [{ found, request }, focused] = [this.#latest, document.activeElement?.id];
    const pickMode = (mode) => (this.choices.set({ mode }), this.draw());
    const saveTable = async () => download(this.game, "figures.csv", (await ask("forecast-table", request)).text);
    show(
      this.#panels,
      found.warnings.map((warning) => h("p.warning", `Take care: ${warning}.`)),
      figures.ladder(found, this.game.together),
      found.roles && figures.roles(found),
      found.lots && figures.lots(found.lots, this.choices.mode, pickMode),
      found.tallies && figures.tallies(found.tallies),
    );
    show(this.commands, figures.commands(found.commands, saveTable));
    show(this.glance, figures.glance(found));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  /** The figures fade until new ones come, and their command goes at once. */
  stop() {
    this.#run += 1;
    this.#latest = null;
    this.#say("stale", "");
    show(this.commands);
    return ask("cancel").catch(() => {});
  }

  clear(reason) {
    this.#run += 1;
    this.#latest = null;
    this.#say("stale", reason);
    [this.#panels, this.commands, this.glance].forEach((part) => show(part));
  }

  async start() {
    const run = ++this.#run;
    const request = { ...rulesOf(this.game, this.choices), ...playersOf(this.choices) };
    const explain = () => run === this.#run && this.#say("waiting", "Still playing. A bot is compiled on its first use, which can take a minute.");
    const slow = setTimeout(explain, SLOW_START);
    this.#say("waiting", "Playing the first games…");
    for (let stage = 0, more = true; more; stage += 1) {
      const found = await ask("forecast", { ...request, stage }).catch((error) => ({ error }));
      clearTimeout(slow);
      if (run !== this.#run) return;
      if (found.error) return stage ? this.#say("done", `No more figures: ${found.error.message}`) : this.clear(`No figures: ${found.error.message}`);
      [this.#latest, more] = [{ found, request: { ...request, stage } }, found.has_more];
      this.draw();
      this.#say(more ? "sharpening" : "done", more ? "These figures are still rough. Playing more games…" : "All the games are in.");
    }
  }
}
