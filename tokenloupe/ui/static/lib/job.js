import { fill, h, say } from "./dom.js";
import { call } from "./server.js";

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** A job's progress bar, Cancel button and error message. */
export class JobView {
  #wantsCancel = false;

  constructor(host, startButton) {
    this.startButton = startButton;
    this.bar = h("progress", { max: 1, "aria-label": "Progress" });
    this.label = h("span.hint", { role: "status" });
    const cancel = h("button", { type: "button", onclick: () => (this.#wantsCancel = true) }, "Cancel");
    this.row = h("div.row.job", { hidden: true }, this.bar, cancel, this.label);
    this.problem = h("p.problem", { role: "alert", hidden: true });
    this.note = h("p.notice", { role: "status", hidden: true });
    host.style.display = "contents"; // So that it takes no room while it shows nothing.
    fill(host, this.row, this.problem, this.note);
  }

  /** `start` begins a job on the server. Gives its result, or null if it failed or was cancelled. */
  async run(start, onEarlyResult = () => {}) {
    this.#wantsCancel = false;
    say(this.problem, "");
    say(this.note, "");
    this.#show({ share: null, label: "sending", elapsed: 0 });
    this.row.hidden = false;
    this.startButton.disabled = true;
    try {
      const { job } = await start();
      for (let shownEarly = false; ; await pause(250)) {
        const state = await call("job_state", { job, cancel: this.#wantsCancel });
        if (state.done && !state.problem) return state.result;
        if (state.result && !shownEarly) onEarlyResult(state.result);
        shownEarly = Boolean(state.result);
        this.#show(state);
        if (state.done) {
          say(state.cancelled ? this.note : this.problem, state.problem);
          return null;
        }
      }
    } catch (error) {
      say(this.problem, error.message);
      return null;
    } finally {
      this.row.hidden = true;
      this.startButton.disabled = false;
    }
  }

  #show({ share, label, elapsed }) {
    if (share) this.bar.value = share;
    else this.bar.removeAttribute("value");
    const fields = [share && `${Math.floor(share * 100)}%`, label, `${Math.floor(elapsed)} s`];
    this.label.textContent = fields.filter(Boolean).join(" · ");
  }
}
