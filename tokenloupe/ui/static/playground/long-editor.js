// CodeMirror, which Gradio ships but does not export. Its classes and key bindings come from the hidden gr.Code.

import { borrowEditor } from "../lib/gradio.js";

/** Puts an editor in `host`, and gives the function that shows a text in it. */
export async function longEditor(host, onEdit) {
  const { View, extensions: borrowed } = await borrowEditor();
  const extensions = [
    borrowed,
    View.contentAttributes.of({
      "aria-label": `Long ${host.querySelector("textarea").ariaLabel.toLowerCase()}`,
      dir: "auto",
    }),
    View.updateListener.of(({ docChanged, state }) => docChanged && onEdit(state.doc.toString(), state.selection.main.head)),
  ];
  const view = new View({ parent: host });
  view.dom.addEventListener("keydown", (event) => event.key === "Tab" && event.stopPropagation(), true);

  return (doc, caret, focus) => {
    // With a new state: replacing the text of the old one would draw every line once.
    view.setState(view.state.constructor.create({ doc, extensions, selection: { anchor: Math.min(caret, doc.length) } }));
    if (caret) view.dispatch({ scrollIntoView: true });
    else view.scrollDOM.scrollTop = 0;
    if (focus) view.focus();
  };
}
