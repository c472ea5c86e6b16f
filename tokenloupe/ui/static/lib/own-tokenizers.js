import { fill, h, say } from "./dom.js";
import { integer } from "./format.js";
import { tokenizers } from "./library.js";
import { call, settings, upload } from "./server.js";

/** Upload a tokenizer, and use, keep or remove those that are the visitor's own. */
export function ownTokenizers(host, onUse) {
  const files = h("input", { type: "file", multiple: true, "aria-label": "Tokenizer files", onchange: send });
  const options = h("input", { type: "text", placeholder: "pattern=cl100k_base", spellcheck: "false", onchange: send });
  const status = h("p.hint", { role: "status", hidden: true });
  const problem = h("p.problem", { role: "alert", hidden: true });
  const list = h("ul.own");

  async function attempt(action) {
    say(problem, "");
    try {
      const reply = await action();
      await tokenizers.reload();
      if (reply) onUse(reply.name);
    } catch (error) {
      say(problem, error.message);
    }
    say(status, "");
  }

  // After a failure the files stay chosen, so that setting an option tries them again.
  function send() {
    if (!files.files.length) return;
    say(status, "Reading the files…");
    attempt(async () => {
      const batch = await upload([...files.files], "tokenizer");
      const reply = await call("add_tokenizer", { batch, settings: options.value });
      files.value = "";
      return reply;
    });
  }

  function row({ name, algorithm, vocab_size }) {
    const suggested = name.replace(/^\w+:|\.\w+$/g, "").replace(/[^\w.+-]+/g, "-");
    const keptName = h("input", { type: "text", value: `my-${suggested}`, "aria-label": `Name to keep ${name} under` });
    const keep = () => attempt(() => call("keep_tokenizer", { tokenizer: name, name: keptName.value }));
    const isKept = !name.includes(":");
    const remove = () =>
      (!isKept || confirm(`Remove ${name} from your registry?`)) && attempt(() => call("remove_tokenizer", { name }));
    return h(
      "li.row",
      {},
      h("button.quiet", { onclick: () => onUse(name), title: "Use it" }, name),
      h("span.hint.grow", {}, `${algorithm}, ${integer(vocab_size)} ids${isKept ? ", in your registry" : ""}`),
      !settings.limits.public &&
        !isKept && [keptName, h("button", { onclick: keep, title: "Copy it into your registry" }, "Keep")],
      h("button", { onclick: remove }, "Remove"),
    );
  }

  host.classList.add("stack");
  fill(
    host,
    h(
      "p.hint",
      {},
      "A tokenizer.json, vocab.json with merges.txt, vocab.txt, a rank file, a SentencePiece or minbpe ",
      ".model, tekken.json or a word dictionary. Choose several files at once, or a zip.",
    ),
    h(
      "div.row",
      {},
      files,
      h("label", { title: "KEY=VALUE, such as format=words or lowercase=true" }, "Options", options),
    ),
    status,
    problem,
    list,
  );
  tokenizers.watch((all) => fill(list, all.filter((each) => each.own).map(row)));
}
