import { fill, h } from "./dom.js";

/** A bar chart of rows {label, size, shown, note, classes, onclick, title}. A row with `onclick` is a button. `of` is a full bar's size. */
export function drawBars(host, rows) {
  const largest = Math.max(...rows.map((row) => row.of ?? row.size)) || 1;
  const focused = host.contains(document.activeElement) && document.activeElement.dataset.bar;
  const bar = ({ label, size, shown, note, classes = "", onclick, title }) =>
    h(
      `${onclick ? "button" : "div"}.bar${classes}`,
      { onclick, title, "data-bar": label },
      h("span.label", {}, label),
      h(
        "span.track",
        {},
        h("span.fill", { style: `--share: ${size / largest}` }),
        h("span.shown", {}, shown, note ? h("small", {}, ` ${note}`) : null),
      ),
    );
  host.classList.add("bars");
  fill(host, rows.map(bar));
  [...host.children].find((row) => row.dataset.bar === focused)?.focus({ preventScroll: true });
}
