// The settings as a form. Only what has changed is drawn again, so typing is never interrupted.

import { button, h, patch, select } from "./dom.js";
import { spelt } from "./words.js";

function numberControl(field, value, id, change) {
  const [min, max] = field.allowed;
  const isWhole = [min, max, field.value].every(Number.isInteger);
  const input = h("input", { id, type: "number", min, max, value, step: isWhole ? 1 : "any" });
  input.addEventListener("change", () => change(input.value === "" ? undefined : input.valueAsNumber));
  const stepper = (sign, words, step) => {
    const nudge = () => {
      const next = (input.valueAsNumber || 0) + step * (isWhole ? 1 : (max - min) / 20);
      change((input.value = Number(Math.min(max, Math.max(min, next)).toPrecision(12))));
    };
    return h("button", { type: "button", tabindex: -1, "aria-label": words, onclick: nudge }, sign);
  };
  return h("span.stepper", stepper("−", "Less", -1), input, stepper("+", "More", +1));
}

function control(field, value, id, change) {
  const kind = typeof field.allowed[0];
  if (kind === "number") return numberControl(field, value, id, change);
  if (kind === "string") return select(field.allowed, value, change, { id });
  if (kind === "boolean") {
    const onchange = ({ target }) => change(target.checked);
    return h("input.switch", { id, type: "checkbox", role: "switch", checked: value === true, onchange });
  }
  const text = spelt(value);
  const onchange = ({ target }) => change(target.value.trim() || undefined);
  return text.length > 40 ? h("textarea", { id, rows: 6, onchange }, text) : h("input", { id, type: "text", value: text, onchange });
}

function fieldRow({ field, value, fault, isChanged, isGrid }, change) {
  const id = `set-${field.key}`;
  const input = control(field, value, id, (to) => change(field, to));
  const notes = [
    isChanged && (field.published === "unchanged" ? "new" : `published: ${spelt(field.published)}`),
    field.modes.length > 0 && `in ${field.modes.join(", ")}`,
  ].filter(Boolean);
  if (fault) {
    const typed = input.querySelector("input") ?? input;
    typed.ariaInvalid = "true";
    typed.setAttribute("aria-describedby", `fault-${field.key}`);
  }
  return h(
    "div.field",
    { class: [isChanged && "changed", fault && "faulty"], "data-words": `${field.label} ${field.name}`.toLowerCase() },
    h("label", { for: id }, field.label, !isGrid && h("small", h("code", field.name), notes.map((note) => ` · ${note}`))),
    input,
    fault && h("p.fault", { id: `fault-${field.key}`, role: "alert" }, fault),
  );
}

/** A choice whose key holds `{}` needs a new name first. */
export function additionRow({ label, choices }, add) {
  const needsName = choices[0][1].includes("{}");
  const name = needsName && h("input", { type: "text", placeholder: "Its name", "aria-label": `${label}: its name`, size: 10, maxlength: 30 });
  const list = select(choices.map(([words], place) => [place, words]), 0, () => {}, { "aria-label": label });
  const onsubmit = (event) => {
    event.preventDefault();
    const [, key, value] = choices[list.selectedIndex];
    if (name && !name.value.trim()) return name.focus();
    add(key.replace("{}", () => name.value.trim().toLowerCase()), value);
    event.target.reset();
  };
  return h("form.addition", { onsubmit }, name, list, h("button.button", label));
}

export class Form {
  #drawn = new Map();
  #sections = new Map();
  element = h("div.sections");

  /** `actions` has `change(field, value)`, `add(key, value)` and `remove(start)`. */
  constructor(actions) {
    this.actions = actions;
  }

  #kept(key, data, draw) {
    const signature = JSON.stringify(data);
    if (this.#drawn.get(key)?.signature !== signature) this.#drawn.set(key, { signature, node: draw(data) });
    return this.#drawn.get(key).node;
  }

  #frame({ title, note, is_grid, owns }, isOpen) {
    if (!this.#sections.has(title)) {
      const parts = { badge: h("span.badge"), body: h("div.fields", { class: is_grid && "grid" }), foot: h("div.additions") };
      const remove = owns && button("Remove it", () => this.actions.remove(owns));
      const open = isOpen || Boolean(owns);
      const node = h("details.section", { open }, h("summary", title, parts.badge), note && h("p.note", note), parts.body, parts.foot, remove);
      this.#sections.set(title, { node, ...parts });
    }
    return this.#sections.get(title);
  }

  #section(section, place, changes, faults) {
    const { node, badge, body, foot } = this.#frame(section, place < 2);
    const rows = section.fields.map((field) => {
      const fault = faults[field.key];
      const value = fault ? changes[field.key] : field.value;
      const isChanged = JSON.stringify(value) !== JSON.stringify(field.published);
      const data = { field, value, fault, isChanged, isGrid: section.is_grid };
      return this.#kept(field.name, data, () => fieldRow(data, this.actions.change));
    });
    const additions = section.additions.map((each) => this.#kept(section.title + each.label, each, () => additionRow(each, this.actions.add)));
    const changed = rows.filter((row) => row.classList.contains("changed")).length;
    badge.textContent = changed ? `${changed} changed` : "";
    node.open ||= section.fields.some(({ key }) => key in faults);
    patch(body, rows);
    patch(foot, additions);
    return node;
  }

  update({ sections, faults }, changes) {
    const focused = document.activeElement?.id;
    patch(this.element, sections.map((section, place) => this.#section(section, place, changes, faults)));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  /** Forget what was drawn, so that every control shows the next update's value. */
  forget() {
    this.#drawn.clear();
  }

  filter(text) {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    for (const [title, { node, body }] of this.#sections) {
      const rows = [...body.children];
      rows.forEach((row) => (row.hidden = !words.every((word) => `${title.toLowerCase()} ${row.dataset.words}`.includes(word))));
      node.hidden = rows.every((row) => row.hidden);
      node.open ||= words.length > 0 && !node.hidden;
    }
  }
}
