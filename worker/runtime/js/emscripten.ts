// The private parts of Emscripten that are used here. Pyodide pins its version, and the tests cover each.
import type { PyodideAPI } from "pyodide";

export interface FileNode {
  id: number;
  mode: number;
  atime: number;
  mtime: number;
  ctime: number;
  usedBytes?: number;
  /** A folder's entries by name, or a file's bytes with room to grow. */
  contents?: Record<string, FileNode> | Uint8Array<ArrayBuffer> | null;
  link?: string;
  /** The file system that it is in, and one that is mounted on it. */
  mount: object;
  mounted: object | null;
}

export interface Stream {
  fd: number;
  node: FileNode;
  path: string;
  /** Descriptors that `dup` made have the same one. */
  shared: { flags: number; position: number };
  getdents?: string[] | null | undefined;
}

export type Files = PyodideAPI["FS"] & {
  root: FileNode;
  nextInode: number;
  ignorePermissions: boolean;
  currentPath: string;
  streams: Array<Stream | null>;
  dupStream(stream: Stream, fd: number): Stream;
};

type Library = { exports: Record<string, { sig?: string }> } | undefined;

export interface Emscripten {
  FS: Files;
  HEAP32: Int32Array;
  LDSO: { loadedLibsByName: Record<string, Library>; loadedLibsByHandle: Record<number, Library> };
  PATH: { normalize(path: string): string };
  UTF8ToString(address: number): string;
  _emscripten_stack_get_base(): number;
  _emscripten_stack_get_end(): number;
  _sbrk(bytes: number): number;
  addFunction(callable: unknown, signature?: string): number;
  freeTableIndexes: number[];
  growMemory(bytes: number): 1 | undefined;
  jspiSupported: boolean;
  loadDynamicLibrary(path: string, flags: object, localScope: object | null): unknown;
  wasmTable: WebAssembly.Table;
}
