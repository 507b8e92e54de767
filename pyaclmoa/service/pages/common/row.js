import { h } from "./dom.js";

const LINK = /(\bhttps?:\/\/[^\s<>"]*[^\s<>".,;:!?')\]])/i;
const LONG_TEXT = 400;

/** A row: its text large, its shown columns beside that, and the rest in a table. */
export function rowView({ cells }) {
  const isShown = (cell) => cell.role !== "learnt";
  const texts = cells.filter((cell) => !isShown(cell) && cell.kind === "text");
  const rest = cells.filter((cell) => !isShown(cell) && cell.kind !== "text");
  const shown = cells.filter((cell) => isShown(cell) && cell.value !== null);
  return h(
    ".row",
    {},
    h(".inputs", {}, texts.map(textView), rest.length && facts(".table", rest)),
    shown.length && facts(".shown", shown),
  );
}

function textView({ column, value }) {
  const style = value?.length > LONG_TEXT ? ".long" : "";
  return h("", {}, h(".caption", {}, column), h(`p.text${style}`, { dir: "auto" }, linked(value)));
}

function facts(style, cells) {
  const fact = ({ column, value }) =>
    h("", {}, h("dt", {}, column), h("dd", { dir: "auto" }, linked(value)));
  return h(`dl${style}`, {}, cells.map(fact));
}

/** The text, in which only http and https addresses become links. */
function linked(value) {
  if (value === null) return h("span.muted", {}, "empty");
  const link = (href) => h("a", { href, target: "_blank", rel: "noopener noreferrer" }, href);
  return value.split(LINK).map((part, place) => (place % 2 ? link(part) : part));
}
