// Injected into each frame of a tab that a call is about to leave. It needs no engine.
import * as unsaved from "./realm/unsaved.ts";

globalThis.dombridgeUnsaved = unsaved;
