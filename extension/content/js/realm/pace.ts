// Firefox runs a background tab's timers and animation frames once a second at best. During a call, those that the
// page asks for are run on time. Each is also Firefox's own, so it keeps its id and outlasts the call.
import { pause } from "../pause.ts";
import { replace, type StandIn } from "./stand-in.ts";

type Kind = "timeout" | "interval" | "frame";

interface Appointment {
  kind: Kind;
  due: number;
  /** Runs it ahead of Firefox. */
  keep(): void;
}

const FRAME_MS = 16;
const SHORTEST_DELAY_MS = 4;

interface Diary {
  /** Timeouts and intervals share their ids, and frames have their own. */
  appointments: Map<string, Appointment>;
  wake(due: number): void;
}

/** Between calls there is none, because nothing tells then of what the page cancels. */
const diaries = new Map<Window, Diary>();
let lastFrameRequest = 0;

/** When the last timeout that is due by `horizon` is, and when a frame was last asked for. */
export function agenda(horizon: number): { lastTimeout: number; lastFrameRequest: number } {
  const awaited = [...diaries.values()]
    .flatMap(({ appointments }) => [...appointments.values()])
    .filter(({ kind, due }) => kind === "timeout" && due <= horizon);
  const lastTimeout = awaited.reduce((last, { due }) => Math.max(last, due), 0);
  return { lastTimeout, lastFrameRequest };
}

/** Returns the undoings. */
export function keepOnTime(view: Window): Array<() => void> {
  const appointments = new Map<string, Appointment>();
  const { wake, stop } = alarmClock(view, appointments);
  diaries.set(view, { appointments, wake });
  const forget = () => {
    diaries.delete(view);
    appointments.clear();
  };
  // A frame keeps its window for the next document, whose timers get the same ids.
  view.addEventListener("pagehide", forget);
  const cancel =
    (kind: Kind): StandIn =>
    ({ proceed }, id) => {
      if (typeof id !== "object") diaries.get(view)?.appointments.delete(keyOf(kind, id));
      return proceed();
    };
  return [
    forget,
    stop,
    () => view.removeEventListener("pagehide", forget),
    replace(view, "setTimeout", schedule(view, "timeout")),
    replace(view, "setInterval", schedule(view, "interval")),
    replace(view, "requestAnimationFrame", schedule(view, "frame")),
    replace(view, "clearTimeout", cancel("timeout")),
    replace(view, "clearInterval", cancel("interval")),
    replace(view, "cancelAnimationFrame", cancel("frame")),
  ];
}

function keyOf(kind: Kind, id: unknown): string {
  return `${kind === "frame"} ${String(id)}`;
}

function schedule(view: Window, kind: Kind): StandIn {
  return ({ proceed }, callback, ...rest) => {
    const [given = 0, ...args] = rest;
    const isPlain = typeof callback === "function" && (typeof given !== "object" || given === null);
    if (!isPlain || !diaries.has(view)) return proceed();
    const enter = () => {
      const now = Date.now();
      if (kind === "frame") lastFrameRequest = now;
      const delay =
        kind === "frame" ? FRAME_MS - (now % FRAME_MS) : Math.max(Number(given) | 0, SHORTEST_DELAY_MS);
      diaries.get(view)?.appointments.set(keyOf(kind, id), { kind, due: now + delay, keep });
      diaries.get(view)?.wake(now + delay);
    };
    const run = (...passed: unknown[]) => {
      if (kind === "interval") enter();
      else diaries.get(view)?.appointments.delete(keyOf(kind, id));
      Reflect.apply(callback, view, passed);
    };
    const keep = () => {
      if (kind === "timeout") view.clearTimeout(id);
      if (kind === "frame") view.cancelAnimationFrame(id);
      run(...(kind === "frame" ? [view.performance.now()] : args));
    };
    const id = proceed([exportFunction(run, view), ...rest]) as number;
    enter();
    return id;
  };
}

/** Keeps each appointment in a task of the page's own, so that its errors and microtasks go as they always do. */
function alarmClock(view: Window, appointments: Map<string, Appointment>) {
  let channel: MessageChannel | undefined;
  let alarm = Number.POSITIVE_INFINITY;

  function keepFirst(): void {
    let first: Appointment | undefined;
    for (const each of appointments.values()) if (!first || each.due < first.due) first = each;
    if (!first || !view.document.hidden) return;
    if (first.due > Date.now()) return void wake(first.due);
    ring();
    first.keep();
  }

  function ring(): void {
    if (appointments.size === 0) return;
    channel ??= new (view as Window & typeof globalThis).MessageChannel();
    channel.port1.onmessage ??= exportFunction(keepFirst, view) as () => void;
    channel.port2.postMessage(0);
  }

  async function wake(due: number): Promise<void> {
    if (due >= alarm || !view.document.hidden) return;
    alarm = due;
    await pause(due - Date.now());
    if (alarm !== due) return;
    alarm = Number.POSITIVE_INFINITY;
    ring();
  }

  return { wake, stop: () => channel?.port1.close() };
}
