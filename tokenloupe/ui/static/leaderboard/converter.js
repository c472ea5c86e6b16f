// Size to tokens and back, at the rate that one tokenizer had on one corpus.

import { setOptions } from "../lib/dom.js";

const money = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export class Converter {
  #isFromSize = true;

  constructor(ui) {
    this.ui = ui;
    for (const name of ["convertTokenizer", "convertCorpus", "size", "sizeUnit", "tokens", "tokenUnit", "price"]) {
      ui[name].oninput = () => {
        if (name === "size" || name === "tokens") this.#isFromSize = name === "size";
        this.#convert();
      };
    }
  }

  show(board) {
    this.board = board;
    setOptions(
      this.ui.convertTokenizer,
      board.rows.map(({ name }) => [name, name]),
    );
    setOptions(
      this.ui.convertCorpus,
      board.corpora.map(({ name }) => [name, name]),
    );
    this.#convert();
  }

  #convert() {
    const { ui, board } = this;
    const index = ui.convertCorpus.selectedIndex;
    const tokensPerByte = board?.rows[ui.convertTokenizer.selectedIndex]?.tokens[index] / board?.corpora[index]?.bytes;
    const [given, derived] = this.#isFromSize ? [ui.size, ui.tokens] : [ui.tokens, ui.size];
    if (!tokensPerByte || !(given.valueAsNumber >= 0) || ui.price.valueAsNumber < 0) {
      derived.value = "";
      ui.cost.textContent = tokensPerByte
        ? "Type numbers of 0 or more."
        : "That tokenizer has no result on that corpus.";
      return;
    }
    const tokensPerSizeUnit = tokensPerByte * 1024 ** ui.sizeUnit.value;
    const tokens = given.valueAsNumber * (this.#isFromSize ? tokensPerSizeUnit : ui.tokenUnit.value);
    derived.value = +(tokens / (this.#isFromSize ? ui.tokenUnit.value : tokensPerSizeUnit)).toPrecision(5);
    const cost = (tokens / 1e6) * ui.price.valueAsNumber;
    ui.cost.textContent = ui.price.value
      ? `costs ${cost && cost < 0.01 ? +cost.toPrecision(2) : money.format(cost)} in all`
      : "";
  }
}
