// Searchable pickers. picker-search.js says what an option is.

import { fill, h } from "./dom.js";
import { Latest } from "./latest.js";
import { beginPick, noteUnchosen } from "./pending-picks.js";
import { suitable } from "./picker-search.js";

const MOST_LISTED = 80;
const MODELS_SHOWN = 4;
const MOST_CHIPS = 12;
const CHIPS_OF_MANY = 3;
let made = 0;

/** With `anyName`, what is typed may be chosen even if no option has it. With `byModel`, a tokenizer is chosen under its first model's name. */
export class Picker {
  #value = "";
  #listed = [];
  #active = -1;
  #endPick = null; // Set while Enter has come before the list did.
  #search = new Latest({
    ask: async (typed) => suitable(await this.options(), typed, this),
    show: ({ found, hint }, typed) => this.#show(found, typed, hint),
    fail: (error, typed) => this.#show([], typed, error.message),
    oneAtATime: true,
  });

  constructor(host, { label, placeholder = label, options, onPick, anyName = false, byModel = false }) {
    Object.assign(this, { options, onPick, anyName, byModel });
    const id = `picker-${++made}`;
    this.input = h("input", {
      type: "text",
      role: "combobox",
      placeholder,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      "aria-label": label,
      "aria-controls": id,
      "aria-expanded": "false",
      "aria-autocomplete": "list",
      onfocus: () => this.input.select(),
      onclick: () => this.list.hidden && this.#open(""),
      oninput: () => this.#open(this.input.value.trim()),
      onblur: () => this.#endPick || this.#leave(),
      onkeydown: (event) => this.#onKey(event),
    });
    this.list = h("ul", {
      id,
      role: "listbox",
      tabindex: -1,
      hidden: true,
      onmousedown: (event) => event.preventDefault(),
    });
    host.classList.add("picker");
    fill(host, this.input, this.list);
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    if (this.list.hidden && !this.#search.isBusy) this.input.value = value;
    this.#value = value;
  }

  #stopPicking() {
    this.#endPick?.();
    this.#endPick = null;
  }

  #leave() {
    const typed = this.input.value.trim();
    if (typed && typed !== this.#value) noteUnchosen(this.input, typed);
    this.#close();
  }

  #open(typed) {
    this.#stopPicking();
    this.#search.run(typed);
  }

  #show(found, typed, problem) {
    const picks = this.#endPick && typed && found.length;
    this.#stopPicking();
    if (picks) return this.#pick(found[0]);
    if (document.activeElement !== this.input) return this.#leave();
    this.#listed = found.slice(0, MOST_LISTED);
    const item = (option, index) => {
      const detail = [option.models?.slice(0, MODELS_SHOWN).join(", "), option.detail].filter(Boolean).join(" · ");
      return [
        option.group && option.group !== found[index - 1]?.group ? h("li.hint.group", { role: "presentation" }, option.group) : null,
        h(
          "li",
          { id: `${this.list.id}-${index}`, role: "option", onclick: () => this.#pick(option) },
          h("b", {}, option.label),
          h("small", {}, option.note),
          detail ? h("span", {}, detail) : null,
        ),
      ];
    };
    const more = found.length - MOST_LISTED;
    const hint = more > 0 ? `Type to search ${more} more.` : this.#listed.length ? null : (problem ?? "Nothing matches.");
    fill(this.list, this.#listed.map(item), hint && h("li.hint", { role: "presentation" }, hint));
    this.list.hidden = false;
    this.input.ariaExpanded = "true";
    this.#activate(typed ? 0 : this.#listed.findIndex((option) => option.value === this.#value));
  }

  #activate(index) {
    this.#active = index;
    const items = this.list.querySelectorAll("[role=option]");
    items.forEach((each, at) => (each.ariaSelected = at === index));
    const item = items[index];
    this.input.setAttribute("aria-activedescendant", item?.id ?? "");
    if (!item) return;
    const lowest = item.offsetTop + item.offsetHeight - this.list.clientHeight;
    this.list.scrollTop = Math.min(Math.max(this.list.scrollTop, lowest), item.offsetTop);
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter" || event.key === "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") this.#close();
    else if (this.#search.isBusy) step || this.#pickTyped();
    else if (this.list.hidden) this.#open("");
    else if (step)
      this.#activate((Math.max(this.#active, -(step > 0)) + step + this.#listed.length) % this.#listed.length);
    else if (this.#listed[this.#active]) this.#pick(this.#listed[this.#active]);
  }

  /** An option's own value needs no search. */
  async #pickTyped() {
    const typed = this.input.value.trim();
    this.#endPick ??= beginPick();
    const exact = (await this.options().catch(() => [])).find(({ value }) => value === typed);
    if (exact && this.#endPick && typed === this.input.value.trim() && typed !== this.#value) this.#pick(exact);
  }

  #pick(option) {
    const isTyped = option.value === this.input.value.trim();
    const value = (this.#value = (this.byModel && !isTyped && option.models?.[0]) || option.value);
    this.#close();
    this.onPick(value);
  }

  #close() {
    this.#search.cancel();
    this.#stopPicking();
    this.list.hidden = true;
    this.input.ariaExpanded = "false";
    this.input.value = this.#value;
  }
}

/** Any number of options, shown as chips. */
export class MultiPicker {
  #values = [];
  #showsAll = false;
  #labels = new Map();
  #models = new Map();

  constructor(host, { onChange = () => {}, ...picking }) {
    this.onChange = onChange;
    this.chips = h("span.chips");
    const place = h("div");
    const onPick = (value) => {
      this.picker.value = "";
      this.#change([...this.#values, value]);
    };
    const options = async () => (await picking.options()).filter(({ value }) => !this.#values.includes(value));
    this.picker = new Picker(place, { ...picking, options, onPick });
    host.classList.add("row", "multi-picker");
    fill(host, this.chips, place);
    picking.options.listing?.watch(async () => {
      const all = await picking.options();
      this.#labels = new Map(all.map(({ value, label }) => [value, label]));
      this.#models = new Map(all.map(({ value, models }) => [value, models?.[0]]));
      this.#draw();
    });
    picking.options.listing?.onRemoved((name, successor) => {
      if (this.#values.includes(name)) this.#change(this.#values.flatMap((each) => (each === name ? (successor ?? []) : each)));
    });
  }

  get values() {
    return this.#values;
  }

  set values(values) {
    this.#values = [...new Set(values)];
    this.#draw();
  }

  #change(values) {
    this.values = values;
    this.onChange();
  }

  #draw() {
    const few = this.#values.slice(0, this.#values.length > MOST_CHIPS ? CHIPS_OF_MANY : MOST_CHIPS);
    const shown = this.#showsAll ? this.#values : few;
    const chip = (value) => {
      const label = this.#labels.get(value) ?? value;
      const model = this.#models.get(value);
      const onclick = () => this.#change(this.#values.filter((each) => each !== value));
      return h(
        "span.tag",
        { title: value },
        label,
        label !== value && !value.startsWith("upload:") && h("small", {}, value.split("/")[0]),
        model && model.slice(0, 3).toLowerCase() !== value.slice(0, 3) ? h("small", {}, model) : null,
        h("button", { type: "button", "aria-label": `Remove ${value}`, onclick }, "×"),
      );
    };
    const toggle = () => {
      this.#showsAll = !this.#showsAll;
      this.#draw();
    };
    const more = this.#values.length - few.length;
    fill(
      this.chips,
      shown.map(chip),
      more > 0 &&
        h("button.quiet", { type: "button", onclick: toggle }, this.#showsAll ? "Show fewer" : `and ${more} more`),
      this.#values.length > 1 && h("button.quiet", { type: "button", onclick: () => this.#change([]) }, "Clear"),
    );
  }
}
