// CodeMirror, which Gradio ships but does not export. Its classes and key bindings come from the hidden gr.Code.

export class LongEditor {
  static async create(host, onEdit) {
    let lender;
    while (!(lender = document.querySelector("#long-text .cm-content")?.cmTile?.root.view)) {
      await new Promise((resume) => setTimeout(resume, 30));
    }
    return new LongEditor(lender, host, onEdit);
  }

  constructor(lender, host, onEdit) {
    const View = lender.constructor;
    // Gradio's listener copies the whole text about, its input handler types closing brackets, and a gutter is slow.
    const isWanted = ({ facet, value }) =>
      facet !== View.updateListener && facet !== View.inputHandler && !value?.lineMarker;
    this.extensions = [
      [lender.state.config.base].flat(Infinity).filter(isWanted),
      View.contentAttributes.of({ "aria-label": "Long text to tokenize" }),
      View.updateListener.of(
        ({ docChanged, state }) => docChanged && onEdit(state.doc.toString(), state.selection.main.head),
      ),
    ];
    this.view = new View({ parent: host });
    this.view.dom.addEventListener("keydown", (event) => event.key === "Tab" && event.stopPropagation(), true);
  }

  /** With a new state: replacing the text of the old one would draw every line once. */
  show(doc, caret, focus) {
    const { view, extensions } = this;
    view.setState(
      view.state.constructor.create({ doc, extensions, selection: { anchor: Math.min(caret, doc.length) } }),
    );
    if (caret) view.dispatch({ scrollIntoView: true });
    else view.scrollDOM.scrollTop = 0;
    if (focus) view.focus();
  }
}
