import { Outbox, randomId } from "./outbox.js";

// The rows behind the one on screen are leased too, so that the next is there at once.
const HAND = 3;
const MOST_ACTIONS = 100;
const SECONDS = { renew: 20, poll: 2, retry: 2, timeout: 15, idle: 600 };

/** A labeller's rows and actions. It never waits for the server, and tells it everything. */
export class Session {
  rows = [];
  done = [];
  refusals = [];
  skipped = 0;
  /** The refusal of the latest visit, if it failed. */
  trouble = null;
  isPaused = false;
  /** Whether the server has yet to reply to the latest action. */
  isBehind = true;

  #tab = randomId();
  #timer = 0;
  #isVisiting = false;
  #changes = 0;
  /** The latest kind of action on each row since the visit under way began. */
  #meanwhile = new Map();
  #lastActive = Date.now();

  constructor(api, brief, name, onChange) {
    Object.assign(this, { api, brief, name, onChange, outbox: new Outbox(brief.project) });
  }

  /** The number of rows whose answers the server has not acknowledged. */
  get unsaved() {
    const answers = this.outbox.actions().filter(({ kind }) => kind === "answer");
    return new Set(answers.map((answer) => answer.request_id)).size;
  }

  get answered() {
    return this.done.filter(({ kind }) => kind === "answer").length;
  }

  answer(label) {
    this.#finish("answer", label);
  }

  skip() {
    this.#finish("skip", null);
  }

  undo() {
    const last = this.done.pop();
    if (!last) return;
    const kind = last.kind === "skip" ? "unskip" : "undo";
    this.rows = [last.row, ...this.rows.filter((row) => row.request_id !== last.row.request_id)];
    this.#note({ kind, request_id: last.row.request_id, by: last.by });
    this.resume();
  }

  offerSkippedAgain() {
    this.#note({ kind: "unskip", by: this.name });
    this.resume();
  }

  resume() {
    this.isPaused = false;
    this.#lastActive = Date.now();
    this.#changes += 1;
    this.isBehind = true;
    this.onChange();
    this.visit();
  }

  /** Give the rows back, in a call that outlives the page. */
  leave() {
    this.isPaused = true;
    this.rows = [];
    this.#send(this.#actions(), { keepalive: true }).catch(() => {});
    this.onChange();
  }

  async visit() {
    if (this.#isVisiting) return;
    clearTimeout(this.#timer);
    this.#isVisiting = true;
    this.#meanwhile.clear();
    if (Date.now() - this.#lastActive > 1000 * SECONDS.idle && this.rows.length) {
      this.isPaused = true;
      this.rows = [];
    }
    const [actions, changes] = [this.#actions(), this.#changes];
    try {
      const signal = AbortSignal.timeout(1000 * SECONDS.timeout);
      const hand = await this.#send(actions, { signal });
      this.outbox.remove(actions);
      this.trouble = null;
      this.isBehind = changes !== this.#changes || actions.length === MOST_ACTIONS;
      this.#take(hand);
    } catch (refusal) {
      this.trouble = refusal;
    }
    this.#isVisiting = false;
    this.#timer = setTimeout(() => this.visit(), 1000 * this.#secondsToNextVisit());
    this.onChange();
  }

  #finish(kind, label) {
    const [row] = this.rows;
    if (!row) return;
    this.#note({ kind, label, request_id: row.request_id, by: this.name });
    this.done.push({ kind, label, row: this.rows.shift(), by: this.name });
    this.resume();
  }

  #note(action) {
    this.outbox.add(action);
    this.#meanwhile.set(action.request_id, action.kind);
  }

  #actions() {
    const actions = this.outbox.actions().slice(0, MOST_ACTIONS);
    return actions.map(({ order, ...action }) => action);
  }

  #send(actions, options) {
    const holding = this.rows.slice(0, HAND).map((row) => row.request_id);
    const size = this.isPaused ? 0 : HAND;
    const visit = { project: this.brief.project, tab: this.#tab, by: this.name, holding, size };
    return this.api.call("POST", "labelling", { ...visit, actions }, options);
  }

  /** The server's hand is the truth, but for what the labeller has done since it was asked for. */
  #take({ brief, rows, refused, skipped }) {
    const isUndone = (row) => ["undo", "unskip"].includes(this.#meanwhile.get(row.request_id));
    const dealt = this.isPaused ? [] : rows.filter((row) => !this.#meanwhile.has(row.request_id));
    if (!this.rows.length) this.#lastActive = Date.now();
    this.rows = [...this.rows.filter(isUndone), ...dealt];
    this.refusals.push(...refused);
    Object.assign(this, { brief, skipped });
  }

  #secondsToNextVisit() {
    if (this.trouble) return this.trouble.mayPass ? SECONDS.retry : SECONDS.renew;
    if (this.isBehind) return 0;
    return this.rows.length || this.isPaused ? SECONDS.renew : SECONDS.poll;
  }
}
