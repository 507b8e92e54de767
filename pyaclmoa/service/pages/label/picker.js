import { fill, h, wrappable } from "../common/dom.js";

const DIGITS = [..."1234567890"];
const MOST_LISTED = 500;
const DOUBLE_CLICK_MILLISECONDS = 250;

/** The classes: a key each if they are few, and a search if they are many. */
export class Picker {
  #classes = null;
  #takesNew = false;
  #keys = new Map();
  #choices = [];
  #active = -1;
  #lastClick = 0;

  constructor(onChoose) {
    this.onChoose = onChoose;
    this.list = h(".classes", { id: "classes", role: "listbox", ariaLabel: "Classes" });
    this.search = h("input.search", {
      type: "text",
      role: "combobox",
      ariaLabel: "Find a class",
      ariaExpanded: "true",
      autocomplete: "off",
      autocapitalize: "none",
      enterKeyHint: "done",
      spellcheck: false,
      maxLength: 1000,
      oninput: () => this.#list(),
    });
    this.search.setAttribute("aria-controls", "classes");
    this.element = h("section.picker", {}, this.search, this.list);
  }

  /** Whether letters are for the search, and so cannot be shortcuts. */
  get isSearched() {
    return !this.search.hidden;
  }

  get isTyping() {
    return this.search.value !== "";
  }

  show({ classes, takes_new_classes }) {
    const areSame = JSON.stringify(classes) === JSON.stringify(this.#classes);
    if (areSame && takes_new_classes === this.#takesNew) return;
    this.#classes = classes;
    this.#takesNew = takes_new_classes;
    const areFew = classes.length <= DIGITS.length;
    this.search.hidden = areFew && !takes_new_classes;
    this.search.placeholder = takes_new_classes
      ? "Type to find a class, or to name a new one"
      : `Type to find one of ${classes.length} classes`;
    this.#keys = areFew ? keysOf(classes, this.isSearched, this.#keys) : new Map();
    this.element.classList.toggle("many", !areFew);
    this.#list();
  }

  clear() {
    if (!this.isTyping && this.#active < 0) return;
    this.search.value = "";
    this.#list();
  }

  /** Returns whether the key was used. */
  press({ key, repeat, target }) {
    const byKey = [...this.#keys].find(([, digit]) => digit === key);
    const isOnControl = target.matches("button, a, summary");
    if (byKey && !this.isTyping) {
      if (!repeat) this.onChoose(byKey[0]);
    } else if (key === "Enter" && this.#active >= 0 && !isOnControl) {
      if (!repeat) this.onChoose(this.#choices[this.#active]);
    } else if ((key === "ArrowDown" || key === "ArrowUp") && this.isSearched) {
      this.search.focus();
      const next = this.#active + (key === "ArrowDown" ? 1 : -1);
      this.#activate(Math.min(Math.max(next, 0), this.#choices.length - 1));
    } else if (key === "Escape") {
      this.clear();
    } else {
      if (this.isSearched && /^\S$/u.test(key)) this.search.focus();
      return false;
    }
    return true;
  }

  /** The second half of a double click would label a row that nobody has read. */
  #click({ detail, timeStamp }, name) {
    const isDouble = detail > 1 && timeStamp - this.#lastClick < DOUBLE_CLICK_MILLISECONDS;
    this.#lastClick = timeStamp;
    if (!isDouble) this.onChoose(name);
  }

  #list() {
    const typed = this.search.value.trim();
    const key = (name) =>
      DIGITS.includes(name) ? Number(name) - 1 : DIGITS.indexOf(this.#keys.get(name));
    const inOrder = this.#keys.size
      ? [...this.#classes].sort((a, b) => key(a) - key(b))
      : this.#classes;
    const found = matches(inOrder, typed).slice(0, MOST_LISTED);
    const isNew = this.#takesNew && typed && !found.some((name) => plain(name) === plain(typed));
    this.#choices = isNew ? [...found, typed] : found;
    const option = (name, place) =>
      h(
        "button.choice",
        {
          id: `class-${place}`,
          role: "option",
          ariaLabel: place < found.length ? name : null,
          tabIndex: this.isSearched ? -1 : 0,
          // A click must not take the focus, or a later Enter would give the same class again.
          onmousedown: (event) => event.preventDefault(),
          onclick: (event) => this.#click(event, name),
        },
        !typed && this.#keys.has(name) && h("kbd", { ariaHidden: "true" }, this.#keys.get(name)),
        h("span", {}, place < found.length ? wrappable(name) : `New class “${name}”`),
      );
    const none = typed && h("p.muted", {}, `No class matches “${typed}”.`);
    fill(this.list, this.#choices.length ? this.#choices.map(option) : none);
    this.list.scrollTop = 0;
    this.#activate(typed && this.#choices.length ? 0 : -1);
  }

  #activate(place) {
    this.#active = place;
    for (const [each, option] of [...this.list.children].entries()) {
      option.ariaSelected = String(each === place);
    }
    this.list.children[place]?.scrollIntoView({ block: "nearest" });
    this.search.setAttribute("aria-activedescendant", place < 0 ? "" : `class-${place}`);
  }
}

/**
 * Classes that are digits are their own keys, as the key 1 must never give the class 0. Any other
 * keeps the key that it had, which fingers have learnt, also when the owner renames another.
 */
function keysOf(classes, areSearched, earlier) {
  if (classes.some((name) => /^\d/.test(name)) && areSearched) return new Map();
  const fixed = (name) => {
    if (DIGITS.includes(name)) return name;
    return classes.includes(earlier.get(name)) ? undefined : earlier.get(name);
  };
  const spare = DIGITS.filter((digit) => !classes.map(fixed).includes(digit));
  return new Map(classes.map((name) => [name, fixed(name) ?? spare.shift()]));
}

function plain(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replace(/[\s_/-]+/g, " ").trim();
}

/** The classes that hold every typed word: the exact one first, then by how their words start. */
function matches(classes, typed) {
  const query = plain(typed);
  if (!query) return classes;
  const words = query.split(" ");
  const rank = (name) => {
    const text = plain(name);
    if (text === query) return name === typed ? 0 : 1;
    if (text.startsWith(query)) return 2;
    return words.every((word) => ` ${text}`.includes(` ${word}`)) ? 3 : 4;
  };
  return classes
    .filter((name) => words.every((word) => plain(name).includes(word)))
    .sort((a, b) => rank(a) - rank(b) || a.length - b.length);
}
