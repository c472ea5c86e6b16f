import { fill, h, say } from "./dom.js";
import { failure } from "./fixes.js";
import { whenChanged } from "./made-from.js";
import { picksMade } from "./pending-picks.js";
import { call } from "./server.js";
import { clearStatus, showFailure } from "./status.js";
import { lastRun } from "./storage.js";

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/**
 * A job's progress bar, Cancel button and error message. After a reload it takes up the last job of its `kind`.
 * `onEnd(result, isNew)` gets null if the job failed or was cancelled. `isNew` is false if it had ended before.
 * `onOutdated()` must take the result off the page: an upload that it was made from has changed, or is gone.
 * `form` is the `KeptForm` that starts the job.
 */
export class JobView {
  #shown = ""; // The job whose result is on the page.
  #wantsCancel = false;
  #sending = new AbortController();

  /**
   * @param {HTMLElement} host
   * @param {HTMLElement} startButton
   * @param {{kind?: string, form?: {settings: object}, onEnd?: (result: any, isNew: boolean) => unknown, onEarlyResult?: (result: any) => void, onOutdated?: () => void}} [on]
   */
  constructor(host, startButton, { kind, form, onEnd = () => {}, onEarlyResult = () => {}, onOutdated } = {}) {
    Object.assign(this, { startButton, kind, form, onEnd, onEarlyResult, onOutdated });
    this.bar = h("progress", { max: 1, "aria-label": "Progress" });
    this.label = h("span.hint", { role: "status" });
    const cancel = h("button", { type: "button", onclick: () => this.#cancel() }, "Cancel");
    this.row = h("div.row.job", { hidden: true }, this.bar, cancel, this.label);
    this.problem = h("p.problem", { role: "alert", hidden: true });
    this.note = h("p.notice", { role: "status", hidden: true });
    host.style.display = "contents"; // So that it takes no room while it shows nothing.
    fill(host, this.row, this.problem, this.note);
    const last = kind && lastRun(kind).get();
    if (last) queueMicrotask(() => (last.hasEnded ? this.#showEnded(last) : this.#resume(last)));
    if (onOutdated) whenChanged(null, () => this.#check());
  }

  /** `start(signal)` begins a job on the server. Gives its result, or null if it failed or was cancelled. */
  async run(start) {
    this.#wantsCancel = false;
    this.#sending = new AbortController();
    this.forgetOutcome();
    this.#show({ share: null, label: "sending", elapsed: 0 });
    this.row.hidden = false;
    this.startButton.disabled = true;
    let result = null;
    try {
      await picksMade(this.startButton);
      this.#sending.signal.throwIfAborted();
      const { job, form = this.form?.settings } = await start(this.#sending.signal);
      this.#remember({ job, form });
      result = await this.#follow(job, form);
      if (result) this.#shown = job;
    } catch (error) {
      if (error.name === "AbortError") say(this.note, "Cancelled.");
      else showFailure(this.problem, error, () => this.startButton.click());
    }
    this.row.hidden = true;
    this.startButton.disabled = false;
    await this.onEnd(result, true);
    return result;
  }

  /** Takes the last run's failure or note, such as "Cancelled.", off the page. */
  forgetOutcome() {
    clearStatus(this.problem);
    say(this.note, "");
  }

  #resume(last) {
    for (let fold = this.row; (fold = fold.parentElement?.closest("details")); ) fold.open = true;
    return this.run(() => last);
  }

  async #showEnded({ job }) {
    const state = await call("job_state", { job }).catch(() => null);
    if (!state?.result || state.problem || lastRun(this.kind).get()?.job !== job || !this.row.hidden) return;
    this.#shown = job;
    this.onEnd(state.result, false);
  }

  /** A result that the server cannot vouch for goes too. */
  async #check() {
    const job = this.#shown;
    const state = job && (await call("job_state", { job }).catch(() => null));
    if (!job || job !== this.#shown || state?.result) return;
    this.#shown = "";
    if (this.row.hidden) say(this.note, state?.outdated);
    this.onOutdated();
  }

  async #follow(job, form) {
    for (let shownEarly = false; ; await pause(250)) {
      const state = await call("job_state", { job, cancel: this.#wantsCancel }).catch((error) => {
        if (error.status === 404) this.#remember(null);
        if (error.status <= 500) throw error;
      });
      if (!state) {
        this.label.textContent = "The server does not answer. Trying again…";
        await pause(750);
        continue;
      }
      if (state.done) this.#remember({ job, form, hasEnded: true });
      if (state.outdated && !state.problem) say(this.note, state.outdated);
      if (state.done && !state.problem) return state.result;
      if (state.result && !shownEarly) this.onEarlyResult(state.result);
      shownEarly = Boolean(state.result);
      this.#show(state);
      if (state.done) throw state.cancelled ? new DOMException("", "AbortError") : failure(state.problem);
    }
  }

  #cancel() {
    this.#wantsCancel = true;
    this.#sending.abort();
  }

  #remember(run) {
    if (this.kind) lastRun(this.kind).set(run);
  }

  #show({ share, label, elapsed }) {
    if (share) this.bar.value = share;
    else this.bar.removeAttribute("value");
    const fields = [share && `${Math.floor(share * 100)}%`, label, `${Math.floor(elapsed)} s`];
    this.label.textContent = fields.filter(Boolean).join(" · ");
  }
}
