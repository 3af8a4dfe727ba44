import { execFileSync } from "node:child_process";
import { join } from "node:path";

const sysroot = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();

/** Real pages of real size, which come with the toolchain. */
export const RUST_DOCS = join(sysroot, "share/doc/rust/html");
export const BOOK_CHAPTER = "book/ch04-01-what-is-ownership.html";
export const VEC = "std/vec/struct.Vec.html";
