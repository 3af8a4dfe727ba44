//! Typing into fields and editors.

mod code;
mod format;
mod plain;
mod rich;
mod toggle;

use dombridge_protocol::{Locator, Result};
use web_sys::Element;

use super::defaults::place::Place;
use super::defaults::{choice, editing};
use super::{commit, ready, scroll};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::node::clock;
use crate::node::editor::CodeEditor;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::tree;
use crate::node::visible;

const FIELD: &str = "textarea,select,[contenteditable]:not([contenteditable=false]),input:not([type=hidden],\
    [type=checkbox],[type=radio],[type=button],[type=submit],[type=reset],[type=image],[type=file])";

/// An element that is ready for a text.
pub enum Field {
    Select {
        select: Element,
        option: Element,
    },
    Code(CodeEditor),
    /// With the state that it is to have.
    Toggle(Element, bool),
    /// Editable content, or a part of it.
    Rich(Element),
    /// An input or a textarea.
    Plain(Element),
}

impl Field {
    /// Waits until the match is, or holds, a field that can take this text.
    pub async fn ready(cx: &Context<'_>, selector: &Locator, text: &str) -> Result<Self> {
        let found = ready::when(cx, selector, Gesture::Point, |element| {
            let field = field_of(&element, FIELD);
            if let Some(editor) = CodeEditor::around(&element).or_else(|| editor_in(&element)) {
                cx.admit(&editor.input, Gesture::Point)?;
                ready::shown(&editor.root).and(ready::enabled(&editor.input)).and(writable(&editor.input))?;
                return Ok(Some(Self::Code(editor)));
            }
            let is_toggle = tree::is(&element, toggle::TOGGLE);
            if let Some(wanted) = toggle::parse(text).filter(|_| is_toggle || field.is_none())
                && let Some(toggle) = field_of(&element, toggle::TOGGLE)
            {
                cx.admit(&toggle, Gesture::Point)?;
                return ready::enabled(&toggle).map(|()| Some(Self::Toggle(toggle, wanted)));
            }
            let Some(field) = field else { return ready::operable(&element).map(|()| None) };
            cx.admit(&field, Gesture::Point)?;
            ready::operable(&field).and(writable(&field))?;
            Ok(Some(match field.dom_local_name().as_str() {
                "select" => Self::Select { option: choice::find(cx, &field, text)?, select: field },
                _ if editing::is_rich(&field) => Self::Rich(field),
                _ => Self::Plain(field),
            }))
        });
        found.await?.map_or_else(
            || {
                ready::refuse(
                    "takes no text; pick a field or an editor, give a checkbox true or false, or use click",
                )
            },
            Ok,
        )
    }

    pub async fn fill(self, cx: &mut Context<'_>, text: &str, clear: bool) -> Result<()> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        match self {
            Self::Select { select, option } => {
                enter(cx, &select).await?;
                choice::choose(cx, &select, &option, clear).await;
            }
            Self::Rich(part) => {
                let host = enter(cx, &part).await?;
                rich::write(cx, &host, &part, &text, clear).await;
            }
            Self::Code(editor) => {
                scroll::reveal(&editor.root, "nearest");
                take_focus(cx, &editor.input).await?;
                code::write(cx, &editor, &text, clear).await?;
            }
            Self::Toggle(toggle, wanted) => toggle::set(cx, &toggle, wanted).await?,
            Self::Plain(field) => fill_plain(cx, &field, &text, clear).await?,
        }
        Ok(())
    }
}

async fn fill_plain(cx: &mut Context<'_>, field: &Element, text: &str, clear: bool) -> Result<()> {
    let is_picked = !editing::takes_text(field);
    let kept = if clear || is_picked { String::new() } else { field.string("value") };
    let wanted = format::checked(field, kept + text)?;
    enter(cx, field).await?;
    let place = Place::of(field);
    if is_picked {
        editing::set_value(cx, field, &wanted).await
    } else {
        plain::write(cx, field, text, clear).await?;
        plain::undo_additions(cx, field, &wanted).await;
    }
    commit::announce();
    cx.let_page_react().await;
    clock::next_task().await;
    if let Some(field) = place.occupant(cx).filter(|field| field.string("value") != wanted) {
        cx.report_value(&field, field.string("value"));
    }
    Ok(())
}

/// Focuses the field, or the editing host that it is part of, and gives that.
async fn enter(cx: &Context<'_>, field: &Element) -> Result<Element> {
    let host = tree::lineage(field).take_while(editing::is_rich).last().unwrap_or_else(|| field.clone());
    cx.admit(&host, Gesture::Point)?;
    scroll::reveal(field, "nearest");
    take_focus(cx, &host).await.map(|()| host)
}

async fn take_focus(cx: &Context<'_>, element: &Element) -> Result<()> {
    cx.focus(Some(element)).await;
    if cx.focused().as_ref() == Some(element) {
        return Ok(());
    }
    ready::refuse("does not keep the focus; close the dialog that is open, or type where the focus went")
}

/// The element itself, a label's control, or the only field in a wrapper, a component or a frame.
fn field_of(element: &Element, kind: &'static str) -> Option<Element> {
    let element = tree::labelled_control(element).unwrap_or_else(|| element.clone());
    if tree::is(&element, kind) || editing::is_rich(&element) {
        return Some(element);
    }
    if tree::is_frame(&element) {
        return tree::frame_document(&element)?.dom_body().map(Element::from).filter(editing::is_rich);
    }
    let inside = tree::shadow_root(&element).into_iter().chain([element.clone().into()]);
    let mut fields = inside.flat_map(|root| tree::descendants(&root, kind)).filter(visible::is_rendered);
    fields.next().filter(|_| fields.next().is_none() && !tree::is(&element, "html,body"))
}

/// The only code editor in a wrapper, whose own field may be of no size or no field at all.
fn editor_in(element: &Element) -> Option<CodeEditor> {
    let fields = tree::descendants(element, &format!(":is({FIELD},[role=textbox]):not([aria-hidden=true])"));
    let mut editors = fields.iter().filter(|field| visible::is_rendered(field)).map(CodeEditor::around);
    let first = editors.next()??;
    let is_only = editors.all(|other| other.is_some_and(|other| other.root == first.root));
    (is_only && !tree::is(element, "html,body")).then_some(first)
}

fn writable(field: &Element) -> Result<()> {
    // Monaco tells it in no other way.
    let locked =
        "[aria-readonly=true i],.monaco-editor :is(.inputarea,.native-edit-context)[aria-autocomplete=none]";
    if field.flag("readOnly") || tree::is(field, locked) {
        return ready::refuse("is read-only; click it to see if the page offers a picker");
    }
    Ok(())
}
