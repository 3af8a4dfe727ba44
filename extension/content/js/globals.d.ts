declare var dombridgeJoin: (() => Promise<void>) | undefined;
declare var dombridgeEditor: typeof import("#bridge/widget/js/editor.ts");
declare var dombridgeUnsaved: typeof import("./realm/unsaved.ts");
declare var dombridgeIsRecording: boolean | undefined;
