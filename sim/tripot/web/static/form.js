// The settings as a form. A control stays in place and is only given new values, so no click or
// keystroke is lost to a redrawing.

import { button, h, patch, select, show } from "./dom.js";
import { spelt } from "./words.js";

const LONGEST_TEXT = 5000;

// Each kind of control gives its `node`, the `input` that holds its value, and how to `set` that.

function numberControl({ allowed: [min, max], is_whole }, change) {
  const input = h("input", { type: "number", min, max, step: is_whole ? 1 : "any" });
  input.addEventListener("change", () => change(input.value === "" ? undefined : input.valueAsNumber));
  const stepper = (sign, words, step) => {
    const nudge = () => {
      const next = (input.valueAsNumber || 0) + step * (is_whole ? 1 : (max - min) / 20);
      change((input.value = Number(Math.min(max, Math.max(min, next)).toPrecision(12))));
    };
    return h("button", { type: "button", tabindex: -1, "aria-label": words, "data-repeats": true, onclick: nudge }, sign);
  };
  return { node: h("span.stepper", stepper("−", "Less", -1), input, stepper("+", "More", +1)), input, set: (value) => (input.value = value) };
}

function choiceControl({ allowed }, change) {
  const input = select(allowed, null, change);
  return { node: input, input, set: (value) => (input.value = value) };
}

function switchControl(_, change) {
  const input = h("input.switch", { type: "checkbox", role: "switch", onchange: () => change(input.checked) });
  return { node: input, input, set: (value) => (input.checked = value === true) };
}

function textControl({ value }, change) {
  const attributes = { maxlength: LONGEST_TEXT, onchange: () => change(input.value.trim() || undefined) };
  const input = spelt(value).length > 40 ? h("textarea", { rows: 6, ...attributes }) : h("input", { type: "text", ...attributes });
  return { node: input, input, set: (to) => (input.value = spelt(to)) };
}

const CONTROLS = { number: numberControl, string: choiceControl, boolean: switchControl, undefined: textControl };

class Field {
  #isTyping = false;

  constructor(field, change) {
    const id = `set-${field.key}`;
    this.control = CONTROLS[typeof field.allowed[0]](field, (value) => ((this.#isTyping = false), change(field.key, value)));
    const { node, input } = this.control;
    input.id = id;
    input.setAttribute("aria-describedby", `fault-${field.key}`);
    input.addEventListener("input", () => (this.#isTyping = true));
    [this.label, this.fault] = [h("label", { for: id }), h("p.fault", { id: `fault-${field.key}`, role: "alert" })];
    this.node = h("div.field", this.label, node, this.fault);
  }

  update(field, value, fault, isGrid, isChangedInAMode) {
    const { input, set } = this.control;
    const isChanged = JSON.stringify(value) !== JSON.stringify(field.published);
    const notes = [
      isChanged && (field.published === "unchanged" ? "new" : `published: ${spelt(field.published ?? "none")}`),
      field.modes.length > 0 && `in ${field.modes.join(", ")}`,
      field.replaces.length > 0 && `this replaces the modes' own (${field.replaces.join(", ")})`,
    ].filter(Boolean);
    show(this.label, field.label, !isGrid && h("small", h("code", field.name), notes.map((note) => ` · ${note}`)));
    if (!(this.#isTyping && document.activeElement === input)) set(value);
    input.ariaInvalid = String(Boolean(fault));
    Object.assign(this.fault, { textContent: fault ?? "", hidden: !fault });
    this.node.classList.toggle("changed", isChanged || isChangedInAMode);
    this.node.classList.toggle("faulty", Boolean(fault));
    this.node.dataset.words = `${field.label} ${field.name}`.toLowerCase();
  }
}

/** A choice whose key holds `{}` needs a new name first, which `add` may refuse. */
export function additionRow({ label, choices }, add) {
  const needsName = choices[0][1].includes("{}");
  const name = needsName && h("input", { type: "text", placeholder: "Its name", "aria-label": `${label}: its name`, size: 10, maxlength: 30 });
  const list = select(choices.map(([words], place) => [place, words]), 0, () => {}, { "aria-label": label });
  const fault = h("p.fault", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const [, key, value] = choices[list.selectedIndex];
    if (name && !name.value.trim()) return name.focus();
    const refusal = await add(key.replace("{}", () => name.value.trim().toLowerCase()), value, needsName).catch((error) => error);
    fault.textContent = refusal?.message ?? "";
    if (!refusal) event.target.reset();
  };
  return h("form.addition", { onsubmit }, name, list, h("button.button", label), fault);
}

export class Form {
  #sections = new Map();
  element = h("div.sections");

  /** `actions` has `change(key, value)`, `add(key, value, isNamed)` and `remove(start)`. */
  constructor(actions) {
    this.actions = actions;
  }

  #frame({ title, note, is_grid, owns }, isOpen) {
    if (!this.#sections.has(title)) {
      const parts = { badge: h("span.badge"), body: h("div.fields", { class: is_grid && "grid" }), foot: h("div.additions") };
      const remove = owns && button("Remove it", () => this.actions.remove(owns));
      const open = isOpen || Boolean(owns);
      const node = h("details.section", { open }, h("summary", title, parts.badge), note && h("p.note", note), parts.body, parts.foot, remove);
      this.#sections.set(title, { node, ...parts, fields: new Map(), additions: new Map() });
    }
    return this.#sections.get(title);
  }

  /** Its rows keep the order in which they first came, so that none moves from under the pointer. */
  #section(section, place, { changes, faults, modes }) {
    const { node, badge, body, foot, fields, additions } = this.#frame(section, place < 2);
    const inAMode = ({ key }) => modes.some((mode) => `${mode}.${key}` in changes);
    const keys = new Set(section.fields.map(({ key }) => key));
    [...fields.keys()].filter((key) => !keys.has(key)).forEach((key) => fields.delete(key));
    for (const field of section.fields) {
      if (!fields.has(field.key)) fields.set(field.key, new Field(field, this.actions.change));
      fields.get(field.key).update(field, field.key in faults ? changes[field.key] : field.value, faults[field.key], section.is_grid, inAMode(field));
    }
    const addition = (each) => {
      const key = JSON.stringify(each);
      return additions.get(key) ?? additions.set(key, additionRow(each, this.actions.add)).get(key);
    };
    patch(body, [...fields.values()].map((field) => field.node));
    patch(foot, section.additions.filter(({ choices }) => choices.length).map(addition));
    const changed = body.querySelectorAll(".changed").length;
    badge.textContent = changed ? `${changed} changed` : "";
    node.open ||= section.fields.some(({ key }) => key in faults);
    return node;
  }

  update(reply) {
    patch(this.element, reply.sections.map((section, place) => this.#section(section, place, reply)));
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
