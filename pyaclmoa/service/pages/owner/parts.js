import { Api } from "../common/api.js";
import { button, fill, h } from "../common/dom.js";

const LARGEST_FILE_MB = 256;

// The owner's token can do anything, so it is forgotten with the tab.
export const api = new Api(sessionStorage, "owner's token");

export function card(title, ...children) {
  return h("section.card.stack", {}, title && h("h2", {}, title), children);
}

export function table(heads, rows) {
  const line = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  const body = h(
    "tbody",
    {},
    rows.map((cells) => line("td", cells)),
  );
  return h(".scroller", {}, h("table", {}, h("thead", {}, line("th", heads)), body));
}

/** A menu of [value, text] pairs. */
export function select(choices, value, properties) {
  const options = choices.map(([each, text]) => h("option", { value: each }, text));
  return h("select", { value, ...properties }, options);
}

/** A place for the outcome of what the owner does. `run` shows the work's own words, or why not. */
export function outcome() {
  const element = h("p.notice", { role: "status" });
  const say = (style, text) => {
    element.className = `notice ${style}`;
    fill(element, text);
  };
  element.run = async (work, waiting = "Working…") => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    say("good", waiting);
    try {
      say("good", await work());
    } catch (refusal) {
      say("bad", refusal.message);
      element.scrollIntoView({ block: "nearest" });
    }
    element.ariaBusy = null;
  };
  return element;
}

export function dropZone(text, onFile) {
  const input = h("input", { type: "file", hidden: true });
  input.onchange = () => {
    if (input.files.length) onFile(input.files[0]);
    input.value = "";
  };
  const formats = "CSV, Excel, JSON lines, Parquet or ARFF";
  const zone = button([h("b", {}, text), h("small", {}, formats)], () => input.click(), ".drop");
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = ({ dataTransfer }) => {
    zone.ondragleave();
    if (dataTransfer.files.length) onFile(dataTransfer.files[0]);
  };
  return [zone, input];
}

/** Send a file, and return the path of its calls. */
export async function sendFile(file) {
  // A browser that is refused in mid-upload reports only a broken connection.
  if (file.size > LARGEST_FILE_MB * 2 ** 20) {
    throw new Error(
      `${file.name} is past the limit of ${LARGEST_FILE_MB} MB: zip it, or split it.`,
    );
  }
  const sent = await api.call("POST", `files?name=${encodeURIComponent(file.name)}`, file);
  return `files/${sent.file}`;
}

export async function download(name, method, path, body) {
  const href = URL.createObjectURL(await (await api.send(method, path, body)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Downloaded ${name}.`;
}

export function moment(time) {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
