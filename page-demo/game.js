// The page around game/workshop.js: its forms, and the game's modal.
import { createBridge } from "dombridge";
import { describeCrash, pause, playtest } from "./game/playtest.js";
import { make } from "./game/workshop.js";
import { showCachedModels } from "./models.js";

/** @typedef {import("./game/workshop.js").Workshop} Workshop */

/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const editor = /** @type {import("dombridge").PythonElement} */ (document.getElementById("editor"));
const crashDialog = /** @type {HTMLDialogElement} */ (document.getElementById("crash"));
const screen = /** @type {HTMLElement} */ (document.querySelector(".screen"));
const CRASH_POLL_MS = 300;

/** @type {import("dombridge").Bridge | undefined} Games run on this one, which knows no server and no key. */
let bridge;
/** @type {import("dombridge").Bridge | undefined} */
let author;
let work = new AbortController();
/** The name of the game in the editor. */
let game = "";
/** The code before the last change. */
let earlier = "";

/**
 * @param {import("./game/workshop.js").Stage | "none"} stage
 * @param {string} text
 */
function report(stage, text) {
  for (const item of control("stages").children)
    item.classList.toggle("current", item.id === `stage-${stage}`);
  screen.dataset.stage = stage;
  control("status").textContent = text;
}

/** @param {boolean} busy */
function setBusy(busy) {
  control("make").disabled = busy;
  control("stop").disabled = !busy;
  control("back").hidden = !earlier;
  control("revision").hidden = editor.hidden = busy || !game;
}

/** A strict bridge would ask the visitor again after a click on Delete. */
const librarian = createBridge({ mode: "loose" });
const listModels = async () => showCachedModels(control("models"), await librarian);

function showServerFields() {
  control("server").hidden = control("server").disabled = control("model").value !== "own";
}

/**
 * Each piece of work gets a new bridge, which closes the game before it.
 * @param {(workshop: Workshop) => Promise<void>} job
 */
async function perform(job) {
  work = new AbortController();
  const { signal } = work;
  setBusy(true);
  bridge?.destroy();
  try {
    bridge = await createBridge({ mode: "strict" });
    signal.throwIfAborted();
    /** @param {string} text */
    const show = (text) => control("code").replaceChildren(text);
    await job({ bridge, signal, report, show, stage: control("trial") });
  } catch (cause) {
    const { code, message } = /** @type {import("dombridge").CodedError} */ (cause);
    if (signal.aborted || code === "stopped" || code === "denied") report("none", "Stopped.");
    else await giveUp(message.replace(/^\w+: /, ""));
  }
  setBusy(false);
  await listModels();
}

/** @param {string} reason */
async function giveUp(reason) {
  const sentence = reason.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.?!])$/, ".");
  const news = `No game came of it. ${sentence} This Snake is built in; the model did not write it.`;
  report("none", news);
  await bridge?.dom.show_fallback_snake_modal(news);
}

/** @param {AbortSignal} signal */
async function loadModel(signal) {
  const name = control("model").value;
  const [endpoint, model, key] = ["endpoint", "server-model", "key"].map((id) => control(id).value.trim());
  author?.destroy();
  author = await createBridge({
    mode: "strict",
    ...(name === "own" && { models: { own: { endpoint, model, key } } }),
  });
  signal.throwIfAborted();
  return author.llm.load(name);
}

/** @param {import("./game/prompt.js").Order} order */
function commission(order) {
  return perform(async (workshop) => {
    workshop.show("");
    report("load", "Loading the model.");
    const model = await loadModel(workshop.signal);
    report(order.fault ? "repair" : "write", `The model is working on ${order.game}.`);
    const { title, code, repairs, fault, isTrimmed } = await make(workshop, model, order);
    if (fault && order.change)
      return report("none", `The change did not work, so the game is as it was. ${fault}`);
    if (code && !(fault && order.code)) [game, editor.code] = [order.game, code];
    earlier = (order.change && order.code) || "";
    if (fault) return giveUp(fault);
    control("change").value = "";
    const after = ["", " after one repair"][repairs] ?? ` after ${repairs} repairs`;
    const note = isTrimmed ? " Lines that it repeated or invented are left out." : "";
    await play(workshop, title, code, `The model's game passed its test${after}.${note}`);
  });
}

/**
 * @param {Workshop} workshop
 * @param {string} title
 * @param {string} code
 * @param {string} news
 */
async function play({ bridge }, title, code, news) {
  const modal = await bridge.dom.show_modal(title || game, code);
  report("play", news);
  // This fails once the bridge is destroyed, which has closed the modal.
  watchForCrashes(bridge, modal, code).catch(() => {});
}

/**
 * @param {import("dombridge").Bridge} bridge
 * @param {string} modal
 * @param {string} code
 */
async function watchForCrashes(bridge, modal, code) {
  for (let before = "running"; before !== "closed"; await pause(CRASH_POLL_MS)) {
    const { state, error } = await bridge.dom.widget_status(modal);
    if (state === "failed" && before !== "failed" && error && error.type !== "Stopped") {
      offerRepair(describeCrash(error, code), code);
    }
    if (state === "done" && before !== "done") report("play", "The game is over. Run starts it again.");
    before = state;
  }
}

/**
 * @param {string} fault
 * @param {string} code
 */
function offerRepair(fault, code) {
  report("none", fault);
  control("crash-reason").textContent = fault;
  crashDialog.returnValue = "";
  crashDialog.onclose = () => {
    if (crashDialog.returnValue === "repair") commission({ game, code, fault });
    if (crashDialog.returnValue === "snake") perform(() => giveUp(fault));
  };
  crashDialog.showModal();
}

showServerFields();
control("model").addEventListener("change", () => {
  showServerFields();
  const { value } = control("model");
  if (value !== "own") control("style").value = value === "llama-8b" ? "pygame" : "sprites";
});

control("order").addEventListener("submit", (event) => {
  event.preventDefault();
  commission({ game: control("game").value.trim() || "pong", style: control("style").value });
});

control("revision").addEventListener("submit", (event) => {
  event.preventDefault();
  commission({ game, code: editor.code, change: control("change").value.trim() });
});

control("stop").addEventListener("click", () => {
  work.abort();
  author?.stop();
  bridge?.stop();
});

control("play").addEventListener("click", () =>
  perform(async (workshop) => {
    const { code } = editor;
    report("test", "Trying the game out, with keys pressed.");
    const fault = await playtest(workshop.bridge, workshop.stage, code, workshop.signal);
    if (fault) offerRepair(fault, code);
    else await play(workshop, "", code, "The game passed its test.");
  }),
);

control("back").addEventListener("click", () =>
  perform(async (workshop) => {
    [editor.code, earlier] = [earlier, ""];
    await play(workshop, "", editor.code, "The game is as it was before the change.");
  }),
);

control("copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(editor.code);
    control("status").textContent = "The code is copied.";
  } catch {
    control("status").textContent =
      "The browser did not allow copying. Select the code and copy it yourself.";
  }
});

await listModels();
