// What the screens of long work share: a form that starts it, its progress, and its result.

import { ask, download } from "../api.js";
import { isSame, rulesOf } from "../choices.js";
import { button, h, show } from "../dom.js";
import { capital } from "../words.js";

const POLL = 500;
const DOWNLOADS = { "brief.html": "Download the brief", "report.html": "Download the report", "table.csv": "Download as CSV" };

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function table({ title, header, lines, numeric }) {
  const cells = (tag, line) => h("tr", line.map((text, place) => h(tag, { class: numeric[place] && "figure" }, text)));
  return h("div.scroller", { tabindex: 0 }, h("table.sheet", title && h("caption", title), h("thead", cells("th", header)), h("tbody", lines.map((line) => cells("td", line)))));
}

/** The number in a box, with its unit. */
export function typed(input, unit) {
  const text = input.value.trim().replace(/\s*%$/, "").replace(",", ".");
  const isSound = !text || (unit ? Number(text) >= 0 && Number(text) <= 100 : Number.isFinite(Number(text)));
  if (!isSound) throw new Error(`${input.labels[0].textContent} must be a number${unit && " from 0 to 100"}`);
  return text && text + unit;
}

export const askForm = (game, choices) => ask("form", { ...rulesOf(game, choices), players: choices.players });

export class Work {
  #timer;
  #polls = 0;
  #fault = h("p.fault", { role: "alert" });
  #outdated = h("p.warning", "Below is the answer to what you asked before.");
  #text = h("p.status", { role: "status" });
  #bar = h("progress", { "aria-label": "How far it has come" });
  #best = h("p", { id: "best" });
  #keep = button("Stop, and measure the best so far", () => this.#follow("stop", { keep_best: true }));
  #running = h("section.panel", this.#bar, this.#text, this.#best, h("div.toolbar", this.#keep, button("Cancel", () => this.#follow("stop"))), h("p.note", "It goes on if you reload or use another screen."));
  element = h("div.panels", { id: "work" });

  /** `kind` names its route, and `drawResult` gives the nodes of a finished one. */
  constructor({ game, choices, signal }, kind, words, drawResult) {
    Object.assign(this, { game, choices, signal, kind, drawResult });
    this.button = h("button.button.primary.large", { id: "start" }, words);
    this.#follow("work");
  }

  /** `request` gives the fields to send. */
  form(request, ...children) {
    const onsubmit = (event) => (event.preventDefault(), this.start(request));
    const oninput = () => (this.#outdated.hidden = false);
    return h("form.panel.asking", { onsubmit, oninput }, children, h("div", this.button), this.#fault);
  }

  async start(request) {
    this.#fault.textContent = "";
    try {
      await ask(this.kind, await request());
    } catch (error) {
      return (this.#fault.textContent = `${capital(error.message)}.`);
    }
    await this.#follow("work");
    this.element.scrollIntoView({ block: "nearest" });
  }

  downloads({ files }) {
    const save = (file) => async ({ target }) => {
      [target.disabled, target.textContent] = [true, "Preparing…"];
      const ready = () => ([target.disabled, target.textContent] = [false, DOWNLOADS[file]]);
      const { text } = await ask("download", { game: this.game.name, kind: this.kind, file }).finally(ready);
      download(this.game, file === "brief.html" ? file : `${this.kind}-${file}`, text);
    };
    return files.map((file) => button(DOWNLOADS[file], save(file)));
  }

  /** A warning, unless the rules on show are among these. */
  ofOtherRules(...rules) {
    return !rules.some((each) => isSame(each, this.choices)) && h("p.warning", "You have changed the rules since this was found.");
  }

  async #follow(route, fields = {}) {
    const poll = ++this.#polls;
    const work = await ask(route, { game: this.game.name, kind: this.kind, ...fields });
    if (poll !== this.#polls || this.signal.aborted) return;
    this.element.dataset.state = work.state;
    this.button.disabled = work.state === "running";
    clearTimeout(this.#timer);
    if (work.state === "running") this.#timer = setTimeout(() => this.#follow("work"), POLL);
    if (work.state === "running") return this.#drawProgress(work);
    const told = { cancelled: h("p.note", "Cancelled."), failed: h("p.warning", { role: "alert" }, `It did not work: ${work.cause}.`) };
    const found = work.state === "done" ? work : work.earlier;
    this.#outdated.hidden = !work.earlier;
    show(this.element, told[work.state], found && [this.#outdated, this.drawResult(found)]);
  }

  #drawProgress({ text, share, seconds, best }) {
    if (!this.#running.isConnected) show(this.element, this.#running);
    share ? (this.#bar.value = share) : this.#bar.removeAttribute("value");
    this.#text.textContent = `${clock(seconds)} · ${capital(text)}`;
    this.#best.textContent = `Best so far: ${best || "no change"}.`;
    this.#best.hidden = this.#keep.hidden = best === null;
  }
}

export const inFull = (found, texts = found.notes) =>
  h("details.panel", h("summary", "All the figures"), notes(found.head), found.tables.map(table), notes(texts));

const notes = (texts) => texts.map((text) => h("p.note", text));
export const warnings = (texts) => texts.map((text) => h("p.warning", `Take care: ${text}.`));

export function showStudy(root, title, lead, ...children) {
  root.className = "study";
  show(root, h("h1", title), h("p", lead), children);
}
