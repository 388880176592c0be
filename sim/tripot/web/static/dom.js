// Making elements. Text is only ever added as text, never parsed as HTML.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (name === "class") element.classList.add(...[value].flat().filter(Boolean));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function split(rest) {
  return rest[0]?.constructor === Object ? [rest[0], rest.slice(1)] : [{}, rest];
}

/** `h("p.note", {id: "a"}, "text", child)`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, ...split(rest));
}

export const svg = (tag, ...rest) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...split(rest));

export const show = (parent, ...children) => parent.replaceChildren(...present(children));

/** Like `show`, but a child that is already there is not touched, so it keeps its focus. */
export function patch(parent, children) {
  [...parent.children].filter((old) => !children.includes(old)).forEach((old) => old.remove());
  children.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place] ?? null);
  });
}

export const button = (label, onclick, attributes = {}) =>
  h("button.button", { type: "button", onclick, ...attributes }, label);

/** `choices` are values, or pairs of a value and its words. */
export function select(choices, chosen, onpick, attributes = {}) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  const options = pairs.map(([value, words]) => h("option", { value: String(value), selected: value === chosen }, String(words)));
  return h("select", { onchange: ({ target }) => onpick(pairs[target.selectedIndex][0]), ...attributes }, options);
}

export const labelled = (words, control) => h("label.labelled", h("span", words), control);

export function filePicker(words, onfile) {
  const input = h("input", { type: "file", hidden: true, "aria-label": words });
  input.addEventListener("change", () => {
    const [file] = input.files;
    if (file) Promise.resolve(onfile(file)).finally(() => (input.value = ""));
  });
  return [button(words, () => input.click()), input];
}

export const range = (first, last) => Array.from({ length: Math.max(0, last - first + 1) }, (_, place) => first + place);
