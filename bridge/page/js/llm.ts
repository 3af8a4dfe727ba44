// Carries one call to the wasm of bridge/llm, which is fetched for the first one.
import { TOOLS } from "./tools.ts";

let loading: Promise<typeof import("#build/bindings/llm.js")> | undefined;

async function load() {
  const llm = await import("#build/bindings/llm.js");
  await llm.default({ module_or_path: new URL("./llm.wasm", import.meta.url) });
  return llm;
}

export function converse(request: string, terms: string): Conversation {
  return new Conversation(request, terms);
}

class Conversation {
  readonly #stopped = Promise.withResolvers<void>();
  readonly #queue = new TransformStream<string, string>();
  readonly #writer = this.#queue.writable.getWriter();
  readonly #reader = this.#queue.readable.getReader();
  #answer = Promise.withResolvers<boolean>();

  constructor(request: string, terms: string) {
    loading ??= load();
    const allTerms = JSON.stringify({ ...JSON.parse(terms), catalogue: TOOLS });
    loading
      .then((llm) => llm.serve(request, allTerms, this, this.#stopped.promise))
      .catch((error) => {
        loading = undefined;
        return this.#writer.abort(error);
      });
  }

  send(update: string): Promise<boolean> {
    void this.#writer.write(update);
    return this.#answer.promise;
  }

  async next(): Promise<string | undefined> {
    return (await this.#reader.read()).value;
  }

  answer(yes: boolean): void {
    this.#answer.resolve(yes);
    this.#answer = Promise.withResolvers();
  }

  stop(): void {
    this.#stopped.resolve();
  }
}
