// A page's values as short text. A content script sees only their own data, so none of the page's getters runs.

const MAX_DEPTH = 3;
const MAX_ITEMS = 20;

/** As the console joins its arguments. */
export function format([first, ...rest]: unknown[]): string {
  const fill = (specifier: string) => {
    if (specifier === "%%") return "%";
    if (rest.length === 0) return specifier;
    const value = rest.shift();
    return specifier === "%c" ? "" : describe(value);
  };
  const start = typeof first === "string" && rest.length > 0 ? first.replace(/%[sdifoOc%]/g, fill) : first;
  return [start, ...rest].map((value) => describe(value)).join(" ");
}

export function describe(value: unknown, depth = 0): string {
  if (typeof value === "string") return depth === 0 ? value : JSON.stringify(value);
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return String(value);
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  const inner = (part: unknown) => describe(part, depth + 1);
  const list = <Item>(items: Item[], write: (item: Item) => string) =>
    depth >= MAX_DEPTH
      ? "…"
      : Array.from({ length: Math.min(items.length, MAX_ITEMS) }, (_, index) => write(items[index]))
          .concat(items.length > MAX_ITEMS ? [`… ${items.length - MAX_ITEMS} more`] : [])
          .join(", ");
  const fields = value as Record<string, unknown>;
  if (Array.isArray(value)) return `[${list(value, inner)}]`;
  if (kind === "Object") return `{${list(Object.keys(value), (key) => `${key}: ${inner(fields[key])}`)}}`;
  if (/Error$|Exception$/.test(kind)) return `${fields.name}: ${fields.message}`;
  if (kind === "Response") return `Response ${fields.status} ${fields.url}`;
  if (kind.endsWith("Element")) return `<${fields.localName}${fields.id ? `#${fields.id}` : ""}>`;
  return ["Date", "RegExp", "URL"].includes(kind) ? String(value) : kind;
}
