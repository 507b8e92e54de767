import { button, count, field, fill, form, h } from "../common/dom.js";
import { api, card, dropZone, outcome, select, sendFile, table } from "./parts.js";
import { classesField, Plan } from "./plan.js";
import { inPageWords, kindName, readingOptions } from "./reading.js";

// A file is asked from a few rows at a time, so the model can start choosing early.
const LONGEST_WARMUP = 100;
const MOST_COLUMNS_LISTED = 300;
const USES = [
  ["learn", "Learn from it"],
  ["text", "Learn as text"],
  ["nominal", "Learn as categories"],
  ["show", "Show to labellers"],
  ["key", "The row's key"],
  ["target", "Labels I already have"],
  ["ignore", "Leave out"],
];
const USES_BY_ROLE = { learnt: "learn", shown: "show", key: "key", ignored: "ignore" };

/** A project's first file, classes and budget. */
export class Setup {
  #path = null;
  #columns = [];
  /** The owner's corrections, by column. */
  #uses = new Map();
  #previews = 0;

  constructor(project, onStarted) {
    const { settings } = project;
    if (settings.id) this.#uses.set(settings.id, "key");
    this.plan = new Plan(settings, false);
    this.classes = classesField(settings.classes, (classes) => this.plan.setClasses(classes));
    this.reading = readingOptions(() => this.#preview());
    [this.sending, this.starting] = [outcome(), outcome()];
    this.problem = h("p.notice.bad", { role: "alert" });
    [this.summary, this.table, this.offer] = [h("p.muted"), h(""), h(".stack")];
    this.key = h("input", { value: settings.id ?? "", placeholder: "None" });
    this.keyField = field("Key column", this.key, "With a key, no row is ever paid for twice.");
    this.columnsCard = card(
      "Check the columns",
      this.summary,
      this.problem,
      this.table,
      this.reading,
    );
    this.start = h("button.primary", {}, "Start the project");
    this.form = form(
      () => this.starting.run(() => this.#start().then(onStarted), "Starting…"),
      this.columnsCard,
      card("Name the classes", h(".fields.wide", {}, this.classes, this.offer)),
      card("Set the budget and the goal", this.plan.element, h(".fields", {}, this.keyField)),
      this.starting,
      h("", {}, this.start),
    );
    this.form.hidden = true;
    this.noFile = button("No file: my pipeline will send the rows", () => this.#open(), ".quiet");
    this.element = h(
      ".stack.setup",
      {},
      h("h2.title", {}, "Start a project"),
      h(
        "p.muted",
        {},
        "Bring some rows. The model picks those worth labelling, and learns from each answer.",
      ),
      dropZone("Drop a file of rows here, or choose one", (file) => this.#send(file)),
      this.sending,
      this.noFile,
      this.form,
    );
  }

  #open() {
    this.form.hidden = false;
    this.noFile.hidden = true;
    this.columnsCard.hidden = !this.#path;
    this.keyField.hidden = Boolean(this.#path);
  }

  #send(file) {
    this.sending.run(async () => {
      this.#path = await sendFile(file);
      this.name = file.name;
      this.#uses = new Map([...this.#uses].filter(([, use]) => use === "key" && this.key.value));
      this.#columns = [];
      await this.#preview();
      this.#open();
      this.element.classList.add("has-file");
    }, `Reading ${file.name}…`);
  }

  async #preview() {
    const turn = ++this.#previews;
    const failed = ({ message }) => ({ columns: [], problem: message, rows: null });
    const seen = await api.call("POST", `${this.#path}/preview`, this.#choices()).catch(failed);
    if (turn !== this.#previews) return;
    const names = (columns) => JSON.stringify(columns.map(({ name }) => name));
    const areNew = seen.columns.length && names(seen.columns) !== names(this.#columns);
    this.#columns = seen.columns;
    if (areNew && this.#adopt()) return this.#preview();
    if (seen.rows && !this.hasSuggested) {
      this.plan.warmup.value = Math.min(
        this.plan.warmup.value,
        LONGEST_WARMUP,
        Math.ceil(seen.rows / 5),
      );
      this.hasSuggested = true;
    }
    this.plan.setRows(seen.rows - seen.labelled, seen.labelled);
    const size = `${seen.rows ? `${count(seen.rows, "row")} and ` : ""}${count(seen.columns.length, "column")}`;
    const labelled = seen.labelled
      ? ` ${count(seen.labelled, "row")} with a label will be learnt, and not asked for.`
      : "";
    fill(this.summary, seen.columns.length && `${this.name} has ${size}.${labelled}`);
    fill(this.problem, seen.problem && inPageWords(seen.problem));
    this.reading.open ||= Boolean(seen.problem);
    this.start.disabled = Boolean(seen.problem);
    this.#drawColumns();
  }

  /** Fit the corrections to a new set of columns. Returns whether that changed them. */
  #adopt() {
    const before = JSON.stringify([...this.#uses]);
    const names = new Set(this.#columns.map(({ name }) => name));
    this.#uses = new Map([...this.#uses].filter(([name]) => names.has(name)));
    const labels = this.#columns.find((column) => column.seems_labels);
    if (labels && !this.#uses.has(labels.name)) this.#use(labels, "target");
    return JSON.stringify([...this.#uses]) !== before;
  }

  #use(column, use) {
    if (use === "key" || use === "target") {
      this.#uses = new Map([...this.#uses].filter(([, other]) => other !== use));
    }
    this.#uses.set(column.name, use);
    if (use === "target" && column.classes) this.#addClasses(column);
  }

  #addClasses(column) {
    this.classes.set([...new Set([...this.classes.values(), ...column.classes])]);
  }

  #drawColumns() {
    const focused = document.activeElement.ariaLabel;
    const line = (column) => {
      const use = this.#uses.get(column.name) ?? USES_BY_ROLE[column.role] ?? "learn";
      const menu = select(USES, use, { ariaLabel: `Use of ${column.name}` });
      menu.onchange = () => {
        this.#use(column, menu.value);
        this.#preview();
      };
      const kind =
        column.role === "learnt" && column.kind && h("span.tag", {}, kindName(column.kind));
      return [
        [h("b", {}, column.name), kind],
        h(".examples", {}, column.examples.join(" · ")),
        menu,
      ];
    };
    const listed =
      this.#columns.length > MOST_COLUMNS_LISTED
        ? [...this.#columns.slice(0, MOST_COLUMNS_LISTED - 10), ...this.#columns.slice(-10)]
        : this.#columns;
    fill(this.table, listed.length && table(["Column", "Examples", "Use"], listed.map(line)));
    [...this.table.querySelectorAll("select")].find((menu) => menu.ariaLabel === focused)?.focus();
    this.#drawOffer();
  }

  #drawOffer() {
    const offered = this.#columns.filter(
      ({ classes, kind }) =>
        classes?.length > 1 && kind !== "text" && (kind !== "numeric" || classes.length <= 10),
    );
    const choices = offered.map(({ name, classes }, place) => [
      place,
      `${name} (${classes.length})`,
    ]);
    const menu = select([["", "Choose a column"], ...choices], "");
    menu.onchange = () => {
      const column = offered[menu.value];
      this.#addClasses(column);
      if (this.#uses.get(column.name) !== "target") this.#use(column, "ignore");
      this.#preview();
    };
    const hint =
      "That column is then left out, as it would give the answer away. To learn from its labels, mark it above as “Labels I already have”.";
    fill(this.offer, offered.length && field("Or take them from a column", menu, hint));
  }

  #choices() {
    const used = (use) => [...this.#uses].filter(([, each]) => each === use).map(([name]) => name);
    const lists = ["learn", "text", "nominal", "show", "ignore"].map((use) => [use, used(use)]);
    const reading = { ...this.reading.values(), ...Object.fromEntries(lists) };
    return { reading: { ...reading, target: used("target")[0] }, settings: { id: used("key")[0] } };
  }

  async #start() {
    const settings = { ...this.plan.values(), classes: this.classes.values() };
    if (!this.#path) {
      return api.call("PATCH", "settings", { ...settings, id: this.key.value.trim() || null });
    }
    const { reading, settings: key } = this.#choices();
    return api.call("POST", `${this.#path}/add`, { reading, settings: { ...settings, ...key } });
  }
}
