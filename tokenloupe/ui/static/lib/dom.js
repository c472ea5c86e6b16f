// Building the page. A string only ever becomes a text node, so users' text stays text.

/** h("button.primary", {onclick, title: "…"}, "Label"). Children that are null or false are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** The elements marked data-part="name", by that name. */
export function parts(root) {
  return Object.fromEntries([...root.querySelectorAll("[data-part]")].map((each) => [each.dataset.part, each]));
}

/** Shows a message, or hides its place if there is none. */
export function say(element, message) {
  element.textContent = message ?? "";
  element.hidden = !message;
}

/** The content of a `dl`, from a list of [name, value]. */
export const definitions = (facts) => facts.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);

export function externalLink(address, text) {
  return address?.startsWith("https://") ? h("a", { href: address, target: "_blank", rel: "noopener" }, text) : text;
}

export function setOptions(select, options) {
  const chosen = select.value;
  fill(
    select,
    options.map(([value, label]) => h("option", { value }, label)),
  );
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}

/** A row of buttons of which one is pressed. Returns a function that presses one without calling back. */
export function choice(group, onChoose) {
  const press = (value) => {
    for (const button of group.children) button.setAttribute("aria-pressed", button.value === value);
  };
  group.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    press(button.value);
    onChoose(button.value);
  });
  return press;
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name.replace(/[^\p{L}\p{N}._-]+/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function copy(button, text, done = "Copied") {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // The clipboard API is missing on plain http, and refused in some frames.
    const box = h("textarea", { style: "position: fixed; opacity: 0" }, text);
    document.body.append(box);
    box.select();
    if (!document.execCommand("copy")) done = "The browser refused";
    box.remove();
    button.focus();
  }
  button.dataset.label ??= button.textContent;
  button.textContent = done;
  setTimeout(() => (button.textContent = button.dataset.label), 1800);
}

export function debounced(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/** Resolves after the next frame. A hidden page has none, so it waits only a moment. */
export const painted = () =>
  new Promise((resume) => {
    requestAnimationFrame(() => setTimeout(resume));
    setTimeout(resume, 100);
  });
