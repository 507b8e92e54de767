import { field, h } from "../common/dom.js";
import { select } from "./parts.js";

const AUTOMATIC = ["", "Automatic"];
const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["cp1252", "Windows, Western (cp1252)"],
  ["cp1250", "Windows, Central European (cp1250)"],
  ["cp1251", "Windows, Cyrillic (cp1251)"],
  ["utf-16", "UTF-16"],
  ["utf-16-le", "UTF-16 with no mark (utf-16-le)"],
  ["latin-1", "Latin-1"],
  ["mac-roman", "Mac Roman"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["gb18030", "Chinese (GB 18030)"],
  ["big5", "Chinese (Big5)"],
  ["euc-kr", "Korean (EUC-KR)"],
];
const CONTROLS_BY_FLAG = {
  encoding: "Encoding",
  separator: "Separator",
  header: "Line of names",
  decimal: "Decimal mark",
  "day-first": "Dates: day first",
  "month-first": "Dates: month first",
  missing: "Words for no value",
  nominal: "Learn as categories",
  text: "Learn as text",
  show: "Show to labellers",
  ignore: "Leave out",
  target: "Labels I already have",
};

/** The reader's messages name the command line's flags, and here those are controls. */
export function inPageWords(message) {
  const control = (flag, name) => (name in CONTROLS_BY_FLAG ? `“${CONTROLS_BY_FLAG[name]}”` : flag);
  return message
    .replace(/add it with change_columns \(.*?\)/, "change its use under Data")
    .replace(/with change_columns \(.*?\)/, "with the command “pyaclmoa columns”")
    .replace(/\w+= \((--[a-z-]+)\)/g, "$1")
    .replace(/, as in --encoding .*/, " under --encoding.")
    .replace(/--missing ('.*?')/g, "$1 under --missing")
    .replace(/--nominal '.*?'/g, "--nominal")
    .replace(/--([a-z-]+)/g, control);
}

/** The options for a file that is not understood by itself. */
export function readingOptions(onchange) {
  const encoding = select(ENCODINGS, "utf-8");
  const marks = Object.entries({ ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar" });
  const separator = select([AUTOMATIC, ...marks, [" ", "Spaces"]], "");
  const decimal = select([AUTOMATIC, [".", "1,234.5"], [",", "1.234,5"]], "");
  const dates = select([AUTOMATIC, ["day", "Day first"], ["month", "Month first"]], "");
  const header = h("input", { type: "number", min: 0, placeholder: "Automatic; 0 for none" });
  const missing = h("input", { placeholder: "-, unknown" });
  const element = h(
    "details",
    { onchange },
    h("summary", {}, "How the file is read"),
    h(
      ".fields",
      {},
      field(CONTROLS_BY_FLAG.encoding, encoding),
      field(CONTROLS_BY_FLAG.separator, separator),
      field(CONTROLS_BY_FLAG.header, header),
      field(CONTROLS_BY_FLAG.decimal, decimal),
      field("Dates", dates),
      field(CONTROLS_BY_FLAG.missing, missing),
    ),
  );
  element.values = () => ({
    encoding: encoding.value,
    separator: separator.value || null,
    decimal: decimal.value || null,
    day_first: dates.value ? dates.value === "day" : null,
    header: header.value ? header.valueAsNumber : null,
    missing: missing.value.split(",").filter((word) => word.trim()),
  });
  return element;
}

export function kindName(kind) {
  const names = { numeric: "numbers", nominal: "categories", date: "dates", sparse: "sparse" };
  return kind ? (names[kind] ?? kind) : "no values yet";
}
