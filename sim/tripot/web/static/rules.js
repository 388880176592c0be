// The Rules screen: the form on one side, and what it does to the game on the other.

import { ask, clearTrouble, upload } from "./api.js";
import { rulesOf } from "./choices.js";
import { playersControl, skillControl } from "./controls.js";
import { button, filePicker, h, labelled, select, show } from "./dom.js";
import { Forecast } from "./forecast.js";
import { additionRow, Form } from "./form.js";
import { botName, capital, spelt } from "./words.js";

function download(name, text) {
  const link = h("a", { download: name, href: URL.createObjectURL(new Blob([text], { type: "application/toml" })) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A change in plain words, whichever mode the form is showing. */
function changeTold(key, value, { sections, modes }) {
  if (key.endsWith(".base")) return `A new mode, ${key.slice(0, -".base".length)}, based on ${value}`;
  const mode = modes.find((each) => key.startsWith(`${each}.`));
  const name = mode ? key.slice(mode.length + 1) : key;
  const section = sections.find(({ fields }) => fields.some((field) => field.name === name));
  const label = section?.fields.find((field) => field.name === name).label ?? name;
  const within = section?.note ? `${section.title} · ` : "";
  const text = spelt(value);
  return [`${within}${label}${mode ? ` (${mode})` : ""}: `, h("strong", text.length > 40 ? `${text.slice(0, 40)}…` : text)];
}

class RulesScreen {
  #scope = "";
  #asked = 0;
  #reply;
  #scopes = h("div.scopes");
  #changes = h("div.changes");
  #search = h("input", { type: "search", placeholder: "Find a setting", "aria-label": "Find a setting", oninput: () => this.#filter() });
  #save = button("Save rules", () => download(`${this.game.name.replace(/\.py$/, "")}-rules.toml`, this.#reply.file));

  constructor({ root, game, choices, signal }) {
    Object.assign(this, { game, choices, signal });
    this.forecast = new Forecast(game, choices);
    this.form = new Form({
      change: (field, value) => this.#change(field, value),
      add: (key, value) => this.#edit(() => true, { [key]: value }),
      remove: (start) => this.#edit((key) => !key.includes(start)),
    });
    signal.addEventListener("abort", () => this.forecast.stop());
    root.className = "rules";
    show(
      root,
      h("div.rules-head", h("h1", `The rules of ${game.title}`), this.#toolbar()),
      h("div.rules-form", this.#scopes, this.#search, this.form.element),
      h("div.rules-figures", this.#who(), this.forecast.element, this.#changes, this.forecast.commands),
      this.forecast.glance,
    );
    this.#refresh();
  }

  #toolbar() {
    const { game, choices } = this;
    const pick = (edition) => (choices.set({ edition }), this.#refresh());
    const editions = select(game.editions.map((name) => [name, `${name} edition`]), choices.edition, pick, { "aria-label": "Edition" });
    const load = async (file) => {
      choices.set(await upload("load-rules", game.name, file));
      editions.value = choices.edition;
      clearTrouble();
      this.#refresh();
    };
    const onclick = () => this.#scope && choices.set({ mode: this.#scope });
    const play = h("a.button.primary", { href: "#table", onclick }, "Play these rules");
    return h("div.toolbar", game.editions.length > 1 && editions, filePicker("Load rules", load), this.#save, play);
  }

  #who() {
    const { game, choices } = this;
    const skill = skillControl(game, choices, () => this.#refresh());
    const pick = (who) => (choices.set({ who }), (skill.hidden = who !== "graded"), this.#refresh());
    const bots = Object.keys(game.bots).map((name) => [name, botName(name)]);
    const everyone = [...game.audiences.map((name) => [name, `the audience ${name}`]), ...bots];
    skill.hidden = choices.who !== "graded";
    const playedBy = labelled("Played by", select(everyone, choices.who, pick, { id: "who" }));
    return h("div.controls", playersControl(game, choices, () => this.#refresh()), playedBy, skill);
  }

  #edit(keeps, added = {}) {
    const kept = Object.entries(this.choices.changes).filter(([key]) => keeps(key) && !(key in added));
    this.choices.set({ changes: { ...Object.fromEntries(kept), ...added } });
    this.#refresh();
  }

  #change({ key, name, published }, value) {
    const overrides = key !== name && name in this.choices.changes;
    if (value === undefined) this.form.forget();
    const isUndone = value === undefined || (spelt(value) === spelt(published) && !overrides);
    this.#edit((other) => other !== key, isUndone ? {} : { [key]: value });
  }

  #undo(key) {
    const mode = key.endsWith(".base") && key.slice(0, -"base".length);
    this.#edit((other) => other !== key && !(mode && other.startsWith(mode)));
  }

  #filter() {
    this.form.filter(this.#search.value);
  }

  #drawScopes() {
    const { modes, scope } = this.#reply;
    if (!modes.length) return;
    const tab = (mode) => {
      const pick = () => ((this.#scope = mode), this.#refresh({ replay: false }));
      return button(capital(mode || "all modes"), pick, { id: `scope-${mode}`, "aria-pressed": String(mode === scope) });
    };
    const add = (key, value) => ((this.#scope = key.slice(0, -".base".length)), this.#edit(() => true, { [key]: value }));
    const newMode = { label: "Add the mode", choices: modes.map((mode) => [`based on ${mode}`, "{}.base", mode]) };
    const tabs = h("div.tabs", { role: "group", "aria-label": "The modes that a change applies to" }, ["", ...modes].map(tab));
    show(this.#scopes, tabs, h("details.new-mode", h("summary", "New mode"), additionRow(newMode, add)));
  }

  #drawChanges() {
    const { faults, doubts } = this.#reply;
    const line = ([key, value]) =>
      h(
        "li",
        { class: key in faults && "faulty" },
        h("span", changeTold(key, value, this.#reply), key in faults && h("span.fault", faults[key])),
        button("Undo", () => this.#undo(key), { "aria-label": `Undo ${key}` }),
      );
    const changes = Object.entries(this.choices.changes);
    const heading = h("header", h("h2", "Your changes"), button("Undo all", () => this.#edit(() => false)));
    show(
      this.#changes,
      changes.length > 0 && h("section.panel", heading, h("ul", changes.map(line))),
      [faults[""], ...doubts].map((text) => text && h("p.warning", text)),
    );
  }

  async #refresh({ replay = true } = {}) {
    const asked = ++this.#asked;
    const { game, choices } = this;
    const stopping = replay && this.forecast.stop();
    this.isDue ||= replay;
    const [reply] = await Promise.all([ask("form", { ...rulesOf(game, choices), players: choices.players, scope: this.#scope }), stopping]);
    if (asked !== this.#asked || this.signal.aborted) return;
    const [focused, isBad] = [document.activeElement?.id, Object.keys(reply.faults).length > 0];
    this.#reply = reply;
    this.#save.disabled = isBad;
    this.form.update(reply, choices.changes);
    this.#filter();
    this.#drawScopes();
    this.#drawChanges();
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    if (isBad) this.forecast.stop("These rules cannot be played. Mend or undo the marked change.");
    else if (this.isDue) this.forecast.start();
    this.isDue = false;
  }
}

export const rulesScreen = (context) => new RulesScreen(context);
