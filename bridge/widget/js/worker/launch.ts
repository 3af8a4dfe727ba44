// One worker's life, from the download to its end. To gloo-worker this object is the worker.
import {
  type Boot,
  type Control,
  type FromWorker,
  isBytes,
  PYTHON_ASSETS,
  type Sleeping,
  type ToWorker,
} from "#worker/runtime/js/messages.ts";
import { platform } from "../platform.ts";
import type { Screen } from "../screen.ts";
import { recallSnapshot, snapshotTurn, type Turn } from "./snapshot.ts";
import { type Spawned, spawnIsolated, spawnPlain } from "./spawn.ts";
import { writtenFiles } from "./written.ts";

const HANDSHAKE_MS = 20_000;
const START_MS = 180_000;
/** Messages in one second that answer none of the page's. Only hand-made ones come to this many. */
const MOST_UNPROMPTED = 10_000;
/** A wake may fail for a passing want of memory. An image that fails this often is given up. */
const MOST_FAILED_WAKES = 3;
const failedWakes = new WeakMap<Sleeping, number>();

/** Once an interpreter of the page has slept, any new worker may be the one that wakes it. */
let hasSleepers = false;

const TOO_LONG = "it took too long";
const NO_HANDSHAKE =
  "its worker did not answer; serve frame.html beside dombridge.js, and check frame-src in the page's CSP";

/** Gets the answer to a request for an image, or nothing once the interpreter has woken. */
type OnSleep = (request?: number, sleeping?: Sleeping) => void;

type OnEnd = (started: boolean, reason: string) => void;

/** A worker that starts while the page's wasm still loads. No code has run in it. */
let ahead: { worker: Launch; isolated: boolean } | undefined;

/** The result ends the worker, unless `launch` has taken it. */
export function launchAhead(isolated: boolean): () => void {
  if (ahead) return () => {};
  const own = { worker: new Launch(isolated), isolated };
  const end = () => {
    if (ahead !== own) return;
    ahead = undefined;
    own.worker.terminate();
  };
  ahead = own;
  own.worker.listen(end, () => {});
  return end;
}

export function launch(isolated: boolean, onEnd: OnEnd, onSleep: OnSleep): Launch {
  const worker = ahead?.isolated === isolated ? ahead.worker : new Launch(isolated);
  if (worker === ahead?.worker) ahead = undefined;
  worker.listen(onEnd, onSleep);
  return worker;
}

export class Launch {
  /** Set by gloo. */
  onmessage?: (event: MessageEvent) => void;
  /** What waits for the worker to listen. */
  readonly #early: Array<Uint8Array | ToWorker> = [];
  /** The actor's greeting, if that came before gloo listened. */
  #greeting?: MessageEvent;
  #onEnd?: OnEnd;
  #onSleep?: OnSleep;
  readonly #control = (control: Control) => this.postMessage(control);
  #spawned?: Spawned;
  #screen?: Screen;
  #turn?: Turn;
  #deadline?: ReturnType<typeof setTimeout>;
  #downloaded?: number;
  #unwatch?: () => void;
  /** What this interpreter's image will be a difference from. */
  #snapshot: Blob | undefined;
  #waking: Sleeping | undefined;
  #isAskedForImage = false;
  /** It says that it is ready with Python half started. The page's first message starts the rest. */
  #waits = false;
  #ready = false;
  #ended = false;
  #unprompted = 0;
  #countedSince = 0;

  constructor(isolated: boolean) {
    this.#start(isolated).catch((cause) => this.#fail(cause?.message ?? String(cause)));
  }

  listen(onEnd: OnEnd, onSleep: OnSleep): void {
    [this.#onEnd, this.#onSleep] = [onEnd, onSleep];
  }

  /** gloo-worker calls `new Worker` itself and cannot be handed one. */
  standInDuring(spawn: () => void): void {
    const real = globalThis.Worker;
    globalThis.Worker = new Proxy(class {}, { construct: () => this }) as unknown as typeof Worker;
    try {
      spawn();
    } finally {
      globalThis.Worker = real;
    }
    queueMicrotask(() => this.#greeting && this.onmessage?.(this.#greeting));
  }

  postMessage(message: Uint8Array | ToWorker): void {
    this.#unprompted -= 4;
    if (!this.#ready || this.#waking) return void this.#early.push(message);
    this.#spawned?.line.postMessage(message);
    if (this.#waits) this.#expectWithin(START_MS, TOO_LONG);
  }

  /** Sends frames and progress to this screen from now on, and takes its keys. */
  show(screen: Screen): void {
    // That screen's latest run may be in another worker.
    if (this.#screen?.onControl === this.#control) this.#screen.onControl = undefined;
    this.#screen = screen;
    screen.onControl = this.#control;
    this.postMessage({ density: devicePixelRatio });
    if (!this.#ready) screen.starting(this.#downloaded);
  }

  hand(wheel: string, blob: Blob): void {
    this.postMessage({ wheel, blob });
  }

  furnish(files: Record<string, Blob>): void {
    this.postMessage({ files });
  }

  askForImage(request: number): void {
    this.#isAskedForImage = true;
    this.postMessage({ doze: request });
  }

  /** The image is a program's data. It goes out only once the worker is ready, and so no longer trusted. */
  wake(sleeping: Sleeping): void {
    this.#waking = sleeping;
    if (!this.#ready) return;
    this.#spawned?.line.postMessage({ wake: sleeping, hasSnapshot: sleeping.snapshot === this.#snapshot });
    this.#expectWithin(START_MS, "it took too long to wake");
  }

  terminate(): void {
    this.#ended = true;
    this.#leaveStart();
    if (this.#spawned) this.#spawned.line.onmessage = null;
    this.#spawned?.terminate();
    this.onmessage = this.#screen = this.#spawned = undefined;
  }

  async #start(isolated: boolean): Promise<void> {
    this.#spawned = (isolated ? spawnIsolated : spawnPlain)((reason) => this.#fail(reason));
    this.#spawned.line.onmessage = (event: MessageEvent) => this.#receive(event);
    this.#unwatch = platform.watchDownloads?.((done) => {
      this.#downloaded = done < 1 ? done : undefined;
      this.#screen?.starting(this.#downloaded);
    });
    const loading = PYTHON_ASSETS.map(async (name) => [name, await platform.asset(name)]);
    recallSnapshot();
    const assets: Boot["assets"] = Object.fromEntries(await Promise.all(loading));
    this.#turn = await snapshotTurn();
    if (this.#ended) return this.#leaveStart();
    const base = isolated ? undefined : document.baseURI;
    const { snapshot } = this.#turn;
    this.#waits = hasSleepers && Boolean(snapshot);
    this.#spawned.boot({ assets, snapshot, waits: this.#waits, base });
    this.#expectWithin(HANDSHAKE_MS, NO_HANDSHAKE);
  }

  #expectWithin(milliseconds: number, reason: string): void {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.#fail(reason), milliseconds);
  }

  #leaveStart(snapshot?: Blob): void {
    clearTimeout(this.#deadline);
    this.#unwatch?.();
    this.#turn?.settle(snapshot);
    this.#turn = undefined;
  }

  #leaveWait(): void {
    clearTimeout(this.#deadline);
    this.#waits = false;
  }

  #fail(reason: string): void {
    if (this.#ended) return;
    this.terminate();
    const image = this.#ready && this.#waking;
    if (!image) return void this.#onEnd?.(this.#ready && !this.#waits, reason);
    // Nothing has run, so this is a failed start, after which the session still has its image.
    const failures = (failedWakes.get(image) ?? 0) + 1;
    failedWakes.set(image, failures);
    this.#onEnd?.(failures >= MOST_FAILED_WAKES, reason);
  }

  #receive(event: MessageEvent<Uint8Array | FromWorker>): void {
    const { data } = event;
    if (this.#floods(event.timeStamp)) {
      this.#fail(`too_large: it posted more than ${MOST_UNPROMPTED} messages in a second; use the dom tools`);
    } else if (isBytes(data)) {
      if (this.#waits) this.#leaveWait();
      if (this.onmessage) this.onmessage(event);
      else this.#greeting = event;
    } else if (!this.#ready) {
      this.#startUp(data);
    } else if (!this.#paint(data) && !this.#offer(data) && !this.#hearOfSleep(data)) {
      console.error("dombridge: invalid_argument: dropped a malformed message");
    }
  }

  #floods(now: number): boolean {
    if (now - this.#countedSince > 1000) [this.#countedSince, this.#unprompted] = [now, 0];
    return ++this.#unprompted > MOST_UNPROMPTED;
  }

  /** No caller's code has run yet, which is why this worker's snapshot can be trusted. */
  #startUp(message: FromWorker): void {
    if ("alive" in message) this.#expectWithin(START_MS, TOO_LONG);
    if ("failed" in message) this.#fail(message.failed);
    if ("ready" in message) {
      this.#ready = true;
      this.#snapshot = message.snapshot ?? this.#turn?.snapshot;
      this.#leaveStart(message.snapshot);
      if (this.#waking) this.wake(this.#waking);
      else this.#sendEarly();
      this.#screen?.started();
    }
  }

  #sendEarly(): void {
    for (const early of this.#early.splice(0)) this.postMessage(early);
  }

  #hearOfSleep(message: FromWorker): boolean {
    const { woke, failed, dozed, image } = Object(message);
    if (woke && this.#waking) {
      this.#leaveWait();
      [this.#snapshot, this.#waking] = [this.#waking.snapshot, undefined];
      this.#sendEarly();
      this.#onSleep?.();
    } else if (failed && (this.#waking || this.#waits)) {
      this.#fail(String(failed));
    } else if (Number.isInteger(dozed) && this.#isAskedForImage) {
      hasSleepers ||= isBytes(image);
      this.#onSleep?.(
        dozed,
        isBytes(image) ? { image: image as Sleeping["image"], snapshot: this.#snapshot } : undefined,
      );
    } else return false;
    return true;
  }

  #offer(message: FromWorker): boolean {
    const { written, omitted } = Object(message);
    if (!Array.isArray(written) || !Number.isSafeInteger(omitted)) return false;
    this.#screen?.files(writtenFiles(written), Math.max(omitted, 0));
    return true;
  }

  #paint(message: FromWorker): boolean {
    const { frame, width, keys } = Object(message);
    if (typeof frame?.close !== "function" || typeof width !== "number") return false;
    this.#screen?.frame(frame, width, keys);
    frame.close();
    // Animation frames pause in a background tab, and so do the worker's frames.
    const shown = () => this.postMessage({ shown: true });
    if (document.hidden) setTimeout(shown, 100);
    else requestAnimationFrame(shown);
    return true;
  }
}
