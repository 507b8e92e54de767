import { count, field, fill, fromPercent, h, toPercent } from "../common/dom.js";
import { select } from "./parts.js";

/** The classes, one on each line. */
export function classesField(names, oninput) {
  const text = h("textarea", {
    rows: 6,
    placeholder: "billing\ndelivery\nother",
    spellcheck: false,
  });
  const hint = h("span");
  const element = field("Classes", text, hint);
  element.values = () => [
    ...new Set(
      text.value
        .split("\n")
        .map((n) => n.trim())
        .filter(Boolean),
    ),
  ];
  element.set = (classes) => {
    text.value = classes.join("\n");
    text.oninput();
  };
  text.oninput = () => {
    const classes = element.values();
    const named = classes.length === 1 ? "1 class" : `${classes.length} classes`;
    fill(
      hint,
      `One on each line. ${classes.length ? `That is ${named}.` : "With none, labellers name their own."}`,
    );
    oninput(classes);
  };
  element.set(names);
  return element;
}

/** How many labels to spend, and on what. */
export class Plan {
  #rows = null;
  #labelled = 0;

  constructor(settings, hasStarted) {
    const whole = (value, min, more) => h("input", { type: "number", min, value, ...more });
    const spendings = [
      ["budget", "A share of the rows"],
      ["quota", "A quota per file or call"],
    ];
    const goals = [
      ["accuracy", "Be right as often as possible"],
      ["balanced", "Do well on every class, rare ones too"],
      ["find", "Find one class"],
    ];
    const goal = settings.find !== null ? "find" : settings.balanced ? "balanced" : "accuracy";
    this.spending = select(spendings, settings.quota === null ? "budget" : "quota");
    this.budget = whole(toPercent(settings.budget), 0, { max: 100, step: "any" });
    this.quota = whole(settings.quota ?? 20, 0);
    this.warmup = whole(settings.warmup, 0, { disabled: hasStarted });
    this.goal = select(goals, goal);
    this.find = select([[settings.find ?? "", ""]], settings.find ?? "");
    this.most = whole(settings.max_labels ?? "", 0, { placeholder: "No limit" });
    this.cost = h("p.muted");
    this.fields = {
      budget: field("Budget, in percent", this.budget),
      quota: field("Quota, in rows", this.quota, "The worthiest come first."),
      warmup: field("Warm-up, in rows", this.warmup, "The first rows are all labelled."),
      find: field("Class to find", this.find),
    };
    const { budget, quota, warmup, find } = this.fields;
    this.element = h(
      ".stack",
      { oninput: () => this.#draw() },
      h(".fields", {}, field("Ask for", this.spending), budget, quota, warmup),
      h(".fields", {}, field("Goal", this.goal), find, field("Most labels in all", this.most)),
      this.cost,
    );
    this.#draw();
  }

  setClasses(classes) {
    const chosen = this.find.value;
    fill(
      this.find,
      classes.map((name) => h("option", { value: name }, name)),
    );
    if (classes.includes(chosen)) this.find.value = chosen;
  }

  setRows(rows, labelled) {
    this.#labelled = labelled;
    this.#rows = rows;
    this.#draw();
  }

  values() {
    const [isQuota, goal] = [this.spending.value === "quota", this.goal.value];
    if (goal === "find" && !this.find.value) throw new Error("Name the class to find first.");
    return {
      ...(isQuota ? { quota: this.quota.valueAsNumber } : { budget: fromPercent(this.budget) }),
      ...(goal === "find" ? { find: this.find.value } : { balanced: goal === "balanced" }),
      warmup: this.warmup.valueAsNumber,
      max_labels: this.most.value ? this.most.valueAsNumber : null,
    };
  }

  #draw() {
    const isQuota = this.spending.value === "quota";
    this.fields.budget.hidden = this.fields.warmup.hidden = this.quota.required = isQuota;
    this.fields.quota.hidden = this.budget.required = this.warmup.required = !isQuota;
    this.fields.find.hidden = this.goal.value !== "find";
    const warmup = Math.min(this.#rows, Math.max(0, this.warmup.valueAsNumber - this.#labelled));
    const asked = isQuota
      ? this.quota.valueAsNumber
      : warmup + (this.#rows - warmup) * fromPercent(this.budget);
    const labels = Math.floor(Math.min(asked, this.#rows, this.most.value || Infinity));
    this.cost.hidden = !this.#rows || Number.isNaN(labels);
    if (this.#rows) {
      fill(this.cost, `That is at most ${count(labels, "label")} for ${count(this.#rows, "row")}.`);
    }
  }
}
