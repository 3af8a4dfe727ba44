use super::content::Position;
use crate::McpShape::Wrapped;
use crate::{Effect, Locator, McpName, Seconds, Spec};

tools! {
    /// Tools that open runnable Python widgets. A widget has its creator's rights at most.
    WidgetCall on Document;

    /// Inserts a runnable Python widget at the first match. Returns its ref.
    ///
    /// It runs at once only with `autorun`.
    CreateWidget(selector: Locator, position: Position, code: String, opts: Option<WidgetOptions>) -> String
        = Spec::new("create_widget", Effect::Write).mcp(&[McpName("dom_create_widget", Wrapped)]);

    /// Runs Python in a modal dialog. Returns its ref. The code can await at top level and use
    /// `from dombridge import dom, ctx, canvas, keyboard`; `ctx` is a 640x400 2D canvas context.
    ///
    /// The modal outlives the run that opened it. Its close button, Escape, or `remove(ref)` by its opener
    /// close it and end its program.
    ShowModal(title: String, code: String, opts: Option<WidgetOptions>) -> String
        = Spec::new("show_modal", Effect::Overlay).mcp(&[McpName("dom_show_modal", Wrapped)]);

    /// Opens the built-in Snake game in a modal that shows the reason. Returns its ref.
    ShowFallbackSnakeModal(reason: String) -> String
        = Spec::new("show_fallback_snake_modal", Effect::Overlay)
            .mcp(&[McpName("dom_show_fallback_snake_modal", Wrapped)]);

    /// State, output and error of a widget that you opened. Waits up to `wait` seconds for its end.
    WidgetStatus(r#ref: Locator, wait: Seconds = Seconds(0.0)) -> Status
        = Spec::new("widget_status", Effect::None).waits().only_looks().mcp(&[McpName("dom_widget_status", Wrapped)]);
}

record! {
    #[derive(Default)]
    pub struct WidgetOptions {
        pub autorun: Option<bool>,
        pub title: Option<String>,
        pub show_code: Option<bool>,
    }
}

record! {
    pub struct Status {
        pub state: WidgetState,
        pub stdout: String,
        pub error: Option<PythonError>,
    }
}

choice! {
    pub enum WidgetState { Idle, Running, Done, Failed, Closed }
}

record! {
    pub struct PythonError {
        /// The exception's class, or `Stopped`.
        pub r#type: String,
        pub message: String,
        pub traceback: String,
    }
}
