// The Rules screen: the form on one side, and what it does to the game on the other.
//
// `choices.changes` is the one copy of the rules being edited. An edit writes to it, the server
// judges it, and the controls, the figures, the command and the file all come from that reply.

import { ask, clearTrouble, download, upload } from "./api.js";
import { replaceRules, rulesOf } from "./choices.js";
import { whoControls } from "./controls.js";
import { button, filePicker, h, select, show } from "./dom.js";
import { Forecast } from "./forecast.js";
import { additionRow, Form } from "./form.js";
import { capital, counted, spelt } from "./words.js";

const UNPLAYABLE = "These rules cannot be played. Mend or undo the marked change.";
const modeAdded = (key) => /^([^.]+)\.base$/.exec(key)?.[1];

/** A change in plain words, whichever mode the form is showing. */
function changeTold(key, value, { sections, modes }) {
  if (modeAdded(key)) return `A new mode, ${modeAdded(key)}, based on ${value}`;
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
  #latest = "";
  #wantsFigures = false;
  #isBehind = false;
  #reply = { sections: [], modes: [], added_modes: [], faults: {}, doubts: [] };
  /** Of the latest refresh. */
  #refreshing;
  #scopes = h("div.scopes");
  #changes = h("div.changes");
  #who = h("div");
  #search = h("input", { type: "search", placeholder: "Find a setting", "aria-label": "Find a setting", oninput: () => this.form.filter(this.#search.value) });
  #save = button("Save rules", () => this.#saveRules());

  constructor({ root, game, choices, signal }) {
    Object.assign(this, { root, game, choices, signal });
    this.forecast = new Forecast(game, choices);
    this.form = new Form({
      change: (key, value) => this.#change(key, value),
      add: (key, value, isNamed) => this.#add(key, value, isNamed),
      remove: (start) => this.#edit((key) => !`.${key}`.includes(`.${start}`)),
    });
    signal.addEventListener("abort", () => this.forecast.stop());
    addEventListener("choices-elsewhere", () => this.#follow(), { signal });
    for (const kind of ["focus", "pointerdown"]) addEventListener(kind, () => this.#isBehind && this.#refresh(), { signal });
    root.className = "rules";
    show(
      root,
      h("div.rules-head", h("h1", `The rules of ${game.title}`), this.#toolbar()),
      h("div.rules-form", this.#scopes, this.#search, this.form.element),
      h("div.rules-figures", this.#who, this.forecast.element, this.#changes, this.forecast.commands),
      this.forecast.glance,
    );
    this.#drawWho();
    this.#refresh();
  }

  #toolbar() {
    const { game, choices } = this;
    const pick = (edition) => (choices.set({ edition }), this.#refresh());
    this.editions = select(game.editions.map((name) => [name, `${name} edition`]), choices.edition, pick, { "aria-label": "Edition" });
    const load = async (file) => (this.#replace(await ask("load-rules", await upload(game.name, file))), clearTrouble());
    const play = h("a.button.primary", { href: "#table" }, "Play these rules");
    return h("div.toolbar", game.editions.length > 1 && this.editions, filePicker("Load rules", load), this.#save, play);
  }

  #drawWho() {
    show(this.#who, whoControls(this.game, this.choices, () => this.#refresh()));
  }

  /** The server plays for one tab at a time, so this one's figures wait until it is used again. */
  #follow() {
    this.#isBehind = true;
    this.forecast.clear("Something was changed in another tab. Click on this page for its figures.");
    this.#drawWho();
    this.#refresh({ replay: false });
  }

  #edit(keeps, added = {}, latest = "") {
    const kept = Object.entries(this.choices.changes).filter(([key]) => keeps(key) && !(key in added));
    this.choices.set({ changes: { ...Object.fromEntries(kept), ...added } });
    this.#latest = latest;
    this.#refresh();
  }

  #change(key, value) {
    this.#edit((other) => other !== key, value === undefined ? {} : { [key]: value }, key);
  }

  async #add(typed, value, isNamed) {
    const { key } = isNamed ? await ask("new-key", { ...this.#request(), key: typed }) : { key: typed };
    this.#scope = modeAdded(key) ?? this.#scope;
    if (modeAdded(key)) this.choices.set({ mode: this.#scope });
    this.#edit(() => true, { [key]: value });
  }

  /** A mode that was added takes its own changes with it. */
  #undo(key) {
    const isMode = !(key in this.#reply.faults) && this.#reply.added_modes.includes(modeAdded(key));
    this.#edit((other) => other !== key && !(isMode && other.startsWith(`${modeAdded(key)}.`)));
  }

  #replace(rules) {
    replaceRules(this.choices, rules);
    this.#latest = "";
    this.#refresh();
  }

  async #saveRules() {
    for (let awaited; awaited !== this.#refreshing; ) await (awaited = this.#refreshing);
    if (!this.#save.disabled) download(this.game, "rules.toml", this.#reply.file);
  }

  #drawScopes() {
    const { modes, scope } = this.#reply;
    const shown = JSON.stringify([modes, scope]);
    if (!modes.length || shown === this.#scopes.dataset.shown) return;
    this.#scopes.dataset.shown = shown;
    const tab = (mode) => {
      const pick = () => {
        this.#scope = mode;
        if (mode) this.choices.set({ mode });
        this.forecast.draw();
        this.#refresh({ replay: false });
      };
      return button(capital(mode || "all modes"), pick, { id: `scope-${mode}`, "aria-pressed": String(mode === scope) });
    };
    const newMode = { label: "Add the mode", choices: modes.map((mode) => [`based on ${mode}`, "{}.base", mode]) };
    const tabs = h("div.tabs", { role: "group", "aria-label": "The modes that a change applies to" }, ["", ...modes].map(tab));
    show(this.#scopes, tabs, h("details.new-mode", h("summary", "New mode"), additionRow(newMode, (...given) => this.#add(...given))));
  }

  #drawChanges() {
    const [{ faults, doubts }, { edition, replaced }] = [this.#reply, this.choices];
    const line = ([key, value]) =>
      h(
        "li",
        { class: key in faults && "faulty" },
        h("span", changeTold(key, value, this.#reply), key in faults && h("span.fault", faults[key])),
        button("Undo", () => this.#undo(key), { "aria-label": `Undo ${key}` }),
      );
    const changes = Object.entries(this.choices.changes).sort(([one], [other]) => (other in faults) - (one in faults));
    const heading = h("header", h("h2", "Your changes"), button("Undo all", () => this.#replace({ edition, changes: {} })));
    const bringBack = () => (this.choices.set({ replaced: null }), this.#replace(replaced));
    const earlier = replaced && `Earlier rules, with ${counted(Object.keys(replaced.changes).length, "change")}, were set aside. `;
    show(
      this.#changes,
      changes.length > 0 && h("section.panel", heading, h("ul", changes.map(line))),
      earlier && h("p.note", earlier, button("Bring them back", bringBack)),
      [faults[""], ...doubts].map((text) => text && h("p.warning", text)),
    );
  }

  #request() {
    return { ...rulesOf(this.game, this.choices), players: this.choices.players, scope: this.#scope, latest: this.#latest };
  }

  #draw(reply) {
    const focused = document.activeElement?.id;
    [this.#reply, this.#latest, this.editions.value] = [reply, "", this.choices.edition];
    this.#save.disabled = Object.keys(reply.faults).length > 0;
    this.form.update(reply);
    this.form.filter(this.#search.value);
    this.#drawScopes();
    this.#drawChanges();
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  #refresh({ replay = true } = {}) {
    this.#wantsFigures ||= replay;
    this.#isBehind &&= !replay;
    this.root.ariaBusy = "true";
    const refreshing = Promise.all([ask("form", this.#request()), replay && this.forecast.stop()]).then(
      ([reply]) => refreshing === this.#refreshing && !this.signal.aborted && this.#settle(reply),
      (error) => {
        this.#save.disabled = true;
        this.forecast.clear("");
        this.#drawChanges();
        throw error;
      },
    );
    this.#refreshing = refreshing;
  }

  #settle(reply) {
    const isSetBack = Object.keys(reply.changes).length < Object.keys(this.choices.changes).length;
    if (isSetBack) this.choices.set({ changes: reply.changes });
    this.#draw(reply);
    if (this.#save.disabled) this.forecast.clear(UNPLAYABLE);
    else if (this.#wantsFigures) this.forecast.start();
    this.#wantsFigures = false;
    this.root.ariaBusy = "false";
  }
}

export const rulesScreen = (context) => new RulesScreen(context);
