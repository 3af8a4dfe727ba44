declare var dombridgeJoin: (() => Promise<void>) | undefined;
declare var dombridgeEditor: typeof import("#bridge/widget/js/editor.ts");
