/** An element. Children that are strings become text, and never markup. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  fill(element, ...children);
  return Object.assign(element, properties);
}

/** Replace an element's children, leaving out those that a condition has made falsy. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function button(text, onclick, style = "") {
  return h(`button${style}`, { type: "button", onclick }, text);
}

export function field(name, control, hint) {
  return h("label.field", {}, h("span", {}, name), control, hint && h("small", {}, hint));
}

export function form(onsubmit, ...children) {
  const element = h("form", {}, children);
  element.onsubmit = (event) => {
    event.preventDefault();
    onsubmit();
  };
  return element;
}

export function logo() {
  return h("img.logo", { src: "pages/icon.svg", alt: "" });
}

/** A message that stands in for a page's content. */
export function state(title, text, ...more) {
  return h("section.state", {}, h("h2", {}, title), text && h("p", {}, text), more);
}

export const number = (value) => value.toLocaleString("en");
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** A long class name, which may then wrap after an underscore. */
export function wrappable(name) {
  return name.split(/(?<=_)/).flatMap((part) => [part, h("wbr")]);
}

export const toPercent = (share) => Number((100 * share).toPrecision(12));
export const fromPercent = (input) => Number((input.valueAsNumber / 100).toPrecision(12));
