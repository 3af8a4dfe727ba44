//! <https://html.spec.whatwg.org/multipage/dnd.html#drag-and-drop-processing-model>

use wasm_bindgen::JsValue;
use web_sys::Element;

use super::editing;
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::ready::Aim;
use crate::input::transfer;
use crate::node::props::{Props, assign, options};
use crate::node::tree;

pub struct DragAndDrop {
    /// `None` for files, which come from outside the page.
    source: Option<Element>,
    transfer: JsValue,
    init: JsValue,
    over: Option<Element>,
    /// Whether what it is over would take the drop.
    pub is_accepted: bool,
}

impl DragAndDrop {
    pub fn from_outside(transfer: JsValue) -> Self {
        let init = options(&[("dataTransfer", transfer.clone()), ("buttons", 1.into())]);
        Self { source: None, transfer, init, over: None, is_accepted: false }
    }

    /// `None` if nothing that was pressed is draggable, or the page objects. `pointer` is for a pointer's event.
    pub async fn start(cx: &Context<'_>, pressed: &Aim, pointer: &JsValue) -> Option<Self> {
        let source = tree::lineage(&pressed.hit).find(|part| part.prop("draggable") == true)?;
        cx.admit(&source, Gesture::Point).ok()?;
        let mut drag = Self::from_outside(transfer::empty(&source, "uninitialized"));
        let address = if tree::is(&source, "img") { source.prop("src") } else { source.prop("href") };
        for format in ["text/uri-list", "text/plain"].into_iter().filter(|_| address.is_string()) {
            drag.transfer.invoke("setData", &[format.into(), address.clone()]);
        }
        pressed.place(&drag.init);
        if !drag.send(cx, &source, "dragstart", None).await {
            return None;
        }
        cx.send(&pressed.hit, "PointerEvent", "pointercancel", pointer).await;
        drag.source = Some(source);
        Some(drag)
    }

    pub async fn move_to(&mut self, cx: &Context<'_>, aim: &Aim) {
        aim.place(&self.init);
        if let Some(source) = &self.source {
            self.send(cx, source, "drag", None).await;
        }
        let allowed = self.transfer.string("effectAllowed");
        let left = self.over.replace(aim.hit.clone());
        if left.as_ref() != Some(&aim.hit) {
            self.set_effect(first_effect(&allowed));
            self.send(cx, &aim.hit, "dragenter", left.as_ref()).await;
            if let Some(left) = &left {
                self.send(cx, left, "dragleave", Some(&aim.hit)).await;
            }
        }
        self.set_effect(first_effect(&allowed));
        let is_cancelled = !self.send(cx, &aim.hit, "dragover", None).await;
        self.is_accepted = is_cancelled && allows(&allowed, &self.transfer.string("dropEffect"));
    }

    /// Whether the page has taken a drop.
    pub async fn release(mut self, cx: &Context<'_>) -> bool {
        // A browser lets anything drop on a field, so a page that takes files there listens for no more than that.
        if let Some(field) = self.over.take_if(|over| !self.is_accepted && editing::takes_text(over)) {
            self.is_accepted = !self.send(cx, &field, "drop", None).await;
        }
        self.end(cx).await
    }

    pub async fn cancel(self, cx: &Context<'_>) {
        Self { is_accepted: false, ..self }.end(cx).await;
    }

    async fn end(self, cx: &Context<'_>) -> bool {
        if !self.is_accepted {
            self.set_effect("none");
        }
        if let Some(over) = &self.over {
            self.send(cx, over, if self.is_accepted { "drop" } else { "dragleave" }, None).await;
        }
        if let Some(source) = &self.source {
            self.send(cx, source, "dragend", None).await;
        }
        self.is_accepted
    }

    fn set_effect(&self, effect: &str) {
        assign(&self.transfer, &[("dropEffect", effect.into())]);
    }

    async fn send(&self, cx: &Context<'_>, target: &Element, kind: &str, other: Option<&Element>) -> bool {
        assign(&self.init, &[("relatedTarget", other.map_or(JsValue::NULL, Into::into))]);
        cx.send(target, "DragEvent", kind, &self.init).await
    }
}

/// `allowed` is a value of `effectAllowed`, such as `copyMove`.
fn allows(allowed: &str, effect: &str) -> bool {
    matches!(effect, "copy" | "link" | "move")
        && (matches!(allowed, "all" | "uninitialized") || allowed.to_ascii_lowercase().contains(effect))
}

/// What a drop does unless the page says otherwise.
fn first_effect(allowed: &str) -> &'static str {
    ["copy", "link", "move"].into_iter().find(|effect| allows(allowed, effect)).unwrap_or("none")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drop_needs_an_effect_that_the_source_allows() {
        let first = ["uninitialized", "copyMove", "linkMove", "move", "none"].map(first_effect);
        assert_eq!(first, ["copy", "copy", "link", "move", "none"]);
        assert!(allows("copyMove", "move") && allows("all", "link"));
        assert!(!allows("copyMove", "link") && !allows("all", "none") && !allows("none", "none"));
    }
}
