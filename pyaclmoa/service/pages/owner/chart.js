import { h, number, percent } from "../common/dom.js";
import { moment } from "./parts.js";

const HEIGHT = 240;
const MARGIN = { left: 42, right: 12, top: 12, bottom: 28 };

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Round values that cut a range into about so many parts. */
function ticks(low, high, parts) {
  const rough = (high - low) / parts;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, place) => (first + place) * step);
}

/** Accuracy along the stream, with its band and its alarms. */
export function accuracyChart(points, width) {
  const bottom = Math.min(0.9, Math.floor(10 * Math.min(...points.map(({ low }) => low))) / 10);
  const top = Math.max(
    bottom + 0.1,
    Math.ceil(10 * Math.max(...points.map(({ high }) => high))) / 10,
  );
  const [first, last] = [points.length > 1 ? points[0].row : 0, points.at(-1).row];
  const [right, floor] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (row) => MARGIN.left + ((right - MARGIN.left) * (row - first)) / (last - first);
  const y = (share) => floor - ((floor - MARGIN.top) * (share - bottom)) / (top - bottom);
  const path = (name) => points.map((point) => `${x(point.row)},${y(point[name])}`);
  const level = (share) => [
    svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y(share), y2: y(share) }),
    svg("text", { x: MARGIN.left - 8, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
  ];
  const place = (row) => {
    const anchor = x(row) > right - 30 ? "end" : "middle";
    return svg("text", { x: x(row), y: HEIGHT - 8, "text-anchor": anchor }, number(row));
  };
  const dot = (point, style) =>
    svg("circle", { class: style, cx: x(point.row), cy: y(point.accuracy), r: 4.5 });
  const [caption, cursor] = [h("small"), svg("g", {})];
  const point = (chosen) => {
    caption.textContent = described(chosen);
    cursor.replaceChildren(dot(chosen, "dot"));
  };
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": "Estimated accuracy by row" },
    ...ticks(bottom, top, 5).flatMap(level),
    ...ticks(first, last, Math.max(4, width / 130))
      .filter(Number.isInteger)
      .map(place),
    svg("polygon", {
      class: "band",
      points: [...path("high"), ...path("low").reverse()].join(" "),
    }),
    svg("polyline", { class: "line", points: path("accuracy").join(" ") }),
    ...points.filter(({ alarm }) => alarm).map((each) => dot(each, "alarm")),
    cursor,
  );
  chart.onpointermove = ({ clientX }) => {
    const box = chart.getBoundingClientRect();
    const distance = ({ row }) => Math.abs(x(row) - ((clientX - box.left) * width) / box.width);
    point(points.reduce((best, each) => (distance(each) < distance(best) ? each : best)));
  };
  point(points.at(-1));
  const marks = points.some(({ alarm }) => alarm) ? " Red dots are alarms: accuracy fell." : "";
  return h(
    ".chart",
    {},
    chart,
    h(".legend", {}, caption, h("small", {}, `The band is the 95% interval.${marks}`)),
  );
}

function described({ row, time, accuracy, low, high, alarm }) {
  const estimate = `${percent(accuracy, 1)} (${percent(low, 1)} to ${percent(high, 1)})`;
  const when = time ? `, ${moment(time)}` : "";
  return `Up to row ${number(row)}${when}: ${estimate}${alarm ? ", a fall that raised an alarm" : ""}`;
}

/** A share as a bar, with a pale stretch for its interval. */
export function bar(share, [low, high] = [share, share]) {
  const [range, mark] = [h(".range"), h(".mark")];
  range.style.left = percent(low, 1);
  range.style.width = percent(high - low, 1);
  mark.style.left = percent(share, 1);
  return h(".bar", { title: `${percent(low)} to ${percent(high)}` }, range, mark);
}
