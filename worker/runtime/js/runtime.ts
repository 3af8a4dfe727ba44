// The worker's entry point: joins the page's port, the Rust actor and Pyodide.
import init, * as actor from "#build/bindings/runtime.js";
import { Painter } from "./canvas.ts";
import { Folder } from "./folder.ts";
import { openMailbox } from "./mail/mailbox.ts";
import { type Boot, type FromWorker, isBytes, type ToWorker, type Wake } from "./messages.ts";
import { Network } from "./network.ts";
import {
  allowBlocking,
  type Blank,
  type Interpreter,
  type Pyodide,
  resolveAgainst,
  startBlank,
  startPyodide,
} from "./pyodide.ts";
import { imageOf, wake } from "./sleep/sleeper.ts";
import { stackGuard } from "./stack.ts";

export { servePost } from "./mail/postman.ts";

/** `port` is the worker's own scope unless the worker is in a frame. */
export async function start(boot: Boot, port: MessagePort): Promise<void> {
  const send = port.postMessage.bind(port);
  const post = (message: FromWorker, transfer: Transferable[] = []) => send(message, transfer);
  let [{ blank, started }] = await Promise.all([
    begin(boot),
    boot.assets["runtime.wasm"].arrayBuffer().then((bytes) => init({ module_or_path: bytes })),
  ]);
  // Opened while Pyodide still loads, it can hang the start in Firefox.
  const mailbox = boot.inbox && (await openMailbox(boot.inbox));
  let interpreter: Interpreter;
  let python: ReturnType<typeof connect>;

  const painter = new Painter((frame, width, keys) => post({ frame, width, keys }, [frame]));
  const folder = new Folder(() => interpreter.pyodide, post);
  const wheels = new Map<string, Blob>();
  const bound = {
    ...actor,
    painter,
    folder,
    mailbox,
    network: new Network(!boot.base),
    guard_stack: () => python.guardStack(),
    has_jspi: !boot.inbox,
    unpack: (name: string) => unpack(interpreter.pyodide, name, wheels),
  };

  /** A woken interpreter may take the place of the one that the worker started with. */
  function adopt(next: Interpreter, isWoken: boolean): void {
    const isFirst = !python;
    [interpreter, python] = [next, connect(next.pyodide)];
    if (!isWoken) python.bind(bound);
    if (isFirst && boot.base) resolveAgainst(boot.base);
  }

  const serve = () =>
    actor.serve({
      run: (...job: unknown[]) => python.run(...job),
      halt: () => python.halt(),
      invoke: (message: string) => python.invoke(message),
      answer: (answers: string) => python.answer(answers),
    });

  async function proceed(image?: Wake): Promise<void> {
    const unused = blank;
    blank = undefined;
    try {
      adopt(await (image ? wake(boot, image, bound, unused) : startPyodide(boot, unused)), Boolean(image));
      if (image) post({ woke: true });
      if (unused) serve();
    } catch (cause) {
      post({ failed: image ? `it could not be woken: ${cause}` : String(cause) });
    }
  }

  const doze = async (dozed: number) => post({ dozed, image: await imageOf(interpreter, bound) });

  // gloo's actor talks through the worker's global scope, and must hear only what is meant for it.
  globalThis.postMessage = (message: unknown) => send(message);
  const incoming = (mailbox ?? boot.inbox ?? port) as MessagePort;
  incoming.addEventListener("message", (event: MessageEvent<Uint8Array | ToWorker>) => {
    const { data } = event;
    event.stopImmediatePropagation();
    if (!isBytes(data) && "wake" in data) return proceed(data);
    if (blank) proceed();
    if (isBytes(data)) globalThis.onmessage?.call(self, event);
    else if ("shown" in data) painter.shown();
    else if ("key" in data) actor.set_key(data.key, data.down);
    else if ("pointer" in data) python?.pointer(JSON.stringify(data.pointer));
    else if ("blur" in data) actor.release_keys();
    else if ("density" in data) painter.density = data.density;
    else if ("files" in data) folder.given = data.files;
    else if ("doze" in data) doze(data.doze);
    else wheels.set(data.wheel, data.blob);
  });
  incoming.start?.();

  if (started) adopt(started, false);
  post({ ready: true, snapshot: started?.snapshot === boot.snapshot ? undefined : started?.snapshot });
  if (started) serve();
}

/** Only a worker that waits keeps its blank, which would hold on to an interpreter that a woken one has replaced. */
async function begin(boot: Boot): Promise<{ blank?: Blank; started?: Interpreter }> {
  const blank = boot.snapshot && (await startBlank(boot, boot.snapshot));
  if (!blank || !boot.waits) return { started: await startPyodide(boot, blank) };
  // No read may be under way when the mailbox opens.
  await Promise.allSettled([blank.snapshot]);
  return { blank };
}

/** What each interpreter needs anew, also a woken one. Returns its entry points. */
function connect(pyodide: Pyodide) {
  pyodide._api.on_fatal = (cause) => actor.crashed(String(cause));
  pyodide.setStdout(decodingInto(actor.stdout));
  pyodide.setStderr(decodingInto(actor.stderr));
  const {
    bind,
    run,
    halt,
    invoke,
    answer,
    pointer_input: pointer,
  } = pyodide.pyimport("dombridge._page.entry");
  return {
    bind,
    run,
    halt,
    invoke,
    pointer,
    answer: allowBlocking(pyodide, answer),
    guardStack: stackGuard(pyodide),
  };
}

/** For what C code writes. Python's own streams call the actor directly. */
function decodingInto(print: (text: string) => void) {
  const decoder = new TextDecoder();
  return {
    write(bytes: Uint8Array): number {
      print(decoder.decode(bytes, { stream: true }));
      return bytes.length;
    },
  };
}

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** With no promise, since an import may block on this where there is no JSPI. */
function unpack(pyodide: Pyodide, name: string, wheels: Map<string, Blob>): void {
  const wheel = wheels.get(name);
  const bytes = wheel && new FileReaderSync().readAsArrayBuffer(wheel);
  wheels.delete(name);
  // Pyodide ships shared libraries as plain zip files.
  const [format, extractDir] = name.endsWith(".zip")
    ? ["zip", pyodide._api.dsodir]
    : ["wheel", pyodide._api.sitePackages];
  if (bytes) pyodide.unpackArchive(bytes, format, { extractDir });
}
