// Asking for one stage of games after another, until a new change makes them pointless.

import { ask } from "./api.js";
import { rulesOf } from "./choices.js";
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

  #draw() {
    const [found, focused] = [this.#latest, document.activeElement?.id];
    const pickMode = (mode) => (this.choices.set({ mode }), this.#draw());
    show(
      this.#panels,
      found.warnings.map((warning) => h("p.warning", `Take care: ${warning}.`)),
      figures.ladder(found, this.game.together),
      found.lots && figures.lots(found.lots, this.choices.mode, pickMode),
      found.tallies && figures.tallies(found.tallies),
    );
    show(this.commands, figures.commands(found.commands));
    show(this.glance, figures.glance(found));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  stop(words = "") {
    this.#run += 1;
    this.#say("stale", words);
    return ask("cancel").catch(() => {});
  }

  async start() {
    const run = ++this.#run;
    const { players, who, skill } = this.choices;
    const request = { ...rulesOf(this.game, this.choices), players, who, skill };
    const explain = () => run === this.#run && this.#say("waiting", "Still playing. A bot is compiled on its first use, which can take a minute.");
    const slow = setTimeout(explain, SLOW_START);
    this.#say("waiting", "Playing the first games…");
    for (let stage = 0, more = true; more; stage += 1) {
      const found = await ask("forecast", { ...request, stage }).catch((error) => ({ error }));
      clearTimeout(slow);
      if (run !== this.#run) return;
      if (found.error) return this.#say(stage ? "done" : "stale", `No ${stage ? "more " : ""}figures: ${found.error.message}`);
      [this.#latest, more] = [found, found.has_more];
      this.#draw();
      this.#say(more ? "sharpening" : "done", more ? "Playing more games to sharpen the figures…" : "All the games are in.");
    }
  }
}
