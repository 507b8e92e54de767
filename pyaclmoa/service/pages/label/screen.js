import { button, count, fill, h, logo, number, state } from "../common/dom.js";
import { rowView } from "../common/row.js";
import { Picker } from "./picker.js";
import { Session } from "./session.js";

// When a row is taken away, a key that was meant for it must not label the next.
const GRACE_MILLISECONDS = 700;
// The server stops counting the waiting rows here.
const MOST_COUNTED = 10_000;

/** The labelling screen. */
export class Screen {
  #shown = null;
  #deafUntil = 0;
  #isOwnChange = false;

  constructor(api, brief, name, onRename) {
    this.session = new Session(api, brief, name, () => this.#draw());
    this.picker = new Picker((label) => this.#do(() => this.session.answer(label)));
    this.counts = h(".counts");
    this.saved = h(".saved");
    this.trouble = h("p.notice", { role: "alert" });
    this.refusal = h("p.notice.bad", { role: "alert" });
    this.instructions = h("p");
    this.help = h(
      "details.help",
      { open: true },
      h("summary", {}, "Instructions"),
      this.instructions,
    );
    this.stage = h("section.card.stage", { ariaLive: "polite", tabIndex: 0 });
    this.guess = h("p.guess");
    this.last = h("p.last", { role: "status" });
    this.undo = button("Undo", () => this.#do(() => this.session.undo()));
    this.skip = button("Skip", () => this.#do(() => this.session.skip()));
    this.undo.prepend(h("kbd", { ariaHidden: "true" }, "←"));
    this.skip.append(h("kbd", { ariaHidden: "true" }, "→"));
    for (const each of [this.undo, this.skip]) each.onmousedown = (event) => event.preventDefault();
    const rename = button(name, onRename, ".quiet.name");
    rename.title = "Change your name";
    fill(
      document.body,
      h("header", {}, logo(), this.counts, this.saved, rename),
      h(
        "main.labelling",
        {},
        this.help,
        h(".sheet", {}, this.trouble, this.refusal, this.stage, this.guess),
        h(".actions", {}, this.undo, this.last, this.skip),
        this.picker.element,
      ),
    );
    addEventListener("keydown", (event) => this.#press(event) && event.preventDefault());
    addEventListener("online", () => this.session.visit());
    addEventListener("pagehide", () => this.session.leave());
    addEventListener("pageshow", ({ persisted }) => persisted && this.session.resume());
    document.addEventListener("visibilitychange", () => document.hidden || this.session.visit());
    this.session.resume();
  }

  #do(action) {
    if (performance.now() < this.#deafUntil) return;
    this.session.refusals = [];
    this.#isOwnChange = true;
    action();
    this.#isOwnChange = false;
    this.picker.clear();
  }

  #press(event) {
    if (event.altKey || event.isComposing) return false;
    const { picker, session } = this;
    const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    const letter = picker.isSearched || isCommand ? null : key;
    const isUndo = isCommand ? key === "z" : key === "arrowleft" || letter === "u";
    const isSkip = !isCommand && (key === "arrowright" || letter === "s");
    if ((isUndo || isSkip) && !picker.isTyping) {
      if (!event.repeat) this.#do(() => (isUndo ? session.undo() : session.skip()));
      return true;
    }
    const scrollsRow = event.target === this.stage && key.startsWith("arrow");
    return !isCommand && !scrollsRow && session.rows.length > 0 && picker.press(event);
  }

  #draw() {
    const { brief, rows, done, refusals, answered, trouble, unsaved } = this.session;
    const [row] = rows;
    this.#drawStage(row);
    this.picker.show(brief);
    this.picker.element.hidden = !row;
    const roughly = brief.waiting >= MOST_COUNTED ? "at least " : brief.to_come ? "about " : "";
    const ahead = `${roughly}${number(brief.waiting + brief.to_come)} to go`;
    fill(this.counts, h("b", {}, `${number(answered)} labelled`), h("span.muted", {}, ahead));
    const sending = trouble ? `${number(unsaved)} not sent` : "Saving…";
    write(this.saved, unsaved ? sending : answered ? "All saved" : "");
    this.saved.classList.toggle("late", Boolean(trouble && unsaved));
    write(this.trouble, trouble ? troubleText(trouble, unsaved) : "");
    write(this.refusal, refusals.join(" "));
    write(this.instructions, brief.instructions);
    this.help.hidden = !brief.instructions;
    this.guess.hidden = !row || !brief.show_guess;
    fill(this.guess, "The model's guess: ", h("b", {}, row?.guess ?? "none yet"));
    const last = done.at(-1);
    write(this.last, last ? (last.kind === "skip" ? "Skipped" : `Last: ${last.label}`) : "");
    this.undo.disabled = !last;
    this.skip.disabled = !row;
  }

  #drawStage(row) {
    const content = row ? null : this.#idleState();
    const shown = row ? row.request_id : content.textContent;
    if (shown === this.#shown) return;
    if (typeof this.#shown === "number" && !this.#isOwnChange && !this.session.isPaused) {
      this.session.refusals.push(`Row ${this.#shown} no longer needs you, so it was taken away.`);
      this.#deafUntil = performance.now() + GRACE_MILLISECONDS;
      this.picker.clear();
    }
    this.#shown = shown;
    this.stage.dataset.request = row?.request_id ?? "";
    fill(this.stage, content ?? rowView(row)).scrollTop = 0;
    this.stage.querySelector("button")?.focus();
  }

  #idleState() {
    const { session } = this;
    if (session.isPaused) {
      const resume = button("Go on labelling", () => session.resume(), ".primary");
      return state("Paused", "You were away, so your rows went back to the team.", resume);
    }
    if (session.trouble) return state("No more rows until the server is back");
    if (session.isBehind) return state("", "Fetching the next row…");
    if (session.skipped) {
      const again = button("See them again", () => session.offerSkippedAgain());
      return state("Nothing new to label", `You skipped ${count(session.skipped, "row")}.`, again);
    }
    const others = session.brief.waiting ? "Others are working on the last few rows. " : "";
    return state("Nothing to label just now", `${others}New rows will appear here by themselves.`);
  }
}

/** Screen readers announce a live region again whenever it is written. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function troubleText(trouble, unsaved) {
  const [are, they] = unsaved === 1 ? ["is", "It"] : ["are", "They"];
  const kept = `${count(unsaved, "answer")} ${are} safe on this device. ${they} will be sent`;
  if (trouble.mayPass) {
    const cause = trouble.status === 503 ? trouble.message : "No connection.";
    return `${cause} ${unsaved ? `${kept} when the server is back.` : "Trying again…"}`;
  }
  const isLink = trouble.status === 401;
  const cause = isLink ? "This link no longer works: ask for the new one." : trouble.message;
  return unsaved ? `${cause} ${kept} when you open a link that works.` : cause;
}
