//! What a browser does for a person's key and not for a scripted one.

use dombridge_protocol::Result;
use keyboard_types::Modifiers;
use web_sys::Element;

use super::activation::{self, Validation, activate};
use super::editing::{self, Edit};
use super::{caret, controls, tab_order};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::chord::Chord;
use crate::input::{commit, scroll};
use crate::node::native::Native;
use crate::node::props::{Props, options};
use crate::node::text::BUTTON_INPUT;
use crate::node::tree;

const LINE_PIXELS: f64 = 40.0;

fn clicks(target: &Element, chord: &Chord) -> bool {
    let others = match chord.key.as_str() {
        "Enter" => "a[href],area[href]",
        " " if !chord.is_shortcut() => "input:is([type=checkbox],[type=radio])",
        _ => return false,
    };
    ["button,summary,input:is([type=file],[type=color])", BUTTON_INPUT, others]
        .iter()
        .any(|kind| tree::is(target, kind))
}

fn submits(target: &Element, chord: &Chord) -> bool {
    chord.key == "Enter"
        && target.dom_local_name() == "input"
        && !clicks(target, chord)
        && !chord.is_shortcut()
}

/// Fails, before any event is sent, if the key would reach further than the caller may.
pub fn check(cx: &Context, target: &Element, chord: &Chord) -> Result<()> {
    if clicks(target, chord) {
        cx.admit(target, Gesture::Activate)?;
        activation::check(target)?;
    } else if submits(target, chord) {
        cx.admit(target, Gesture::Submit)?;
    }
    Ok(())
}

pub async fn on_up(cx: &mut Context<'_>, target: &Element, chord: &Chord) -> Result<()> {
    if chord.key == " " && clicks(target, chord) {
        activate(cx, target, &chord.init(false)).await.map(drop)
    } else {
        Ok(())
    }
}

pub async fn on_down(cx: &mut Context<'_>, target: &Element, chord: &Chord) -> Result<()> {
    match chord.key.as_str() {
        " " if clicks(target, chord) => {}
        _ if clicks(target, chord) => drop(activate(cx, target, &chord.init(false)).await?),
        _ if submits(target, chord) => submit(cx, target).await?,
        "Tab" if !chord.is_shortcut() => tab_order::advance(cx, target, chord.has(Modifiers::SHIFT)).await?,
        "Escape" => dismiss(cx, target).await?,
        _ if controls::steer(cx, target, chord).await? => {}
        _ if editing::takes_text(target) => edit(cx, target, chord).await,
        _ => move_page(target, chord),
    }
    Ok(())
}

async fn edit(cx: &mut Context<'_>, field: &Element, chord: &Chord) {
    let (is_command, is_shifted) =
        (chord.has(Modifiers::CONTROL | Modifiers::META), chord.has(Modifiers::SHIFT));
    let edit = match chord.key.to_ascii_lowercase().as_str() {
        "a" if is_command => return editing::select_all(field),
        "z" if is_command && !is_shifted => Edit::Undo,
        "z" | "y" if is_command => Edit::Redo,
        "c" | "x" | "v" if is_command => {
            return cx.differs("keys do not reach the clipboard; use type to enter text".to_owned());
        }
        "backspace" => Edit::DeleteBackward,
        "delete" => Edit::DeleteForward,
        "enter" if chord.is_shortcut() => return,
        "enter" if editing::is_rich(field) && !is_shifted => Edit::NewParagraph,
        "enter" => Edit::NewLine,
        _ if chord.is_character && !chord.is_shortcut() => Edit::Insert(&chord.key),
        _ => return caret::step(field, chord),
    };
    if field.flag("readOnly") {
        return cx.differs("the field is read-only, so the key has not changed it".to_owned());
    }
    if chord.is_shortcut() && matches!(edit, Edit::DeleteBackward | Edit::DeleteForward) {
        let towards = if matches!(edit, Edit::DeleteBackward) { "ArrowLeft" } else { "ArrowRight" };
        caret::step(field, &Chord::named(towards, Modifiers::CONTROL | Modifiers::SHIFT));
    }
    editing::apply(cx, field, edit).await;
}

/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#implicit-submission>
async fn submit(cx: &mut Context<'_>, field: &Element) -> Result<()> {
    cx.admit(field, Gesture::Submit)?;
    commit::announce();
    cx.let_page_react().await;
    let Some(form) = field.object::<Element>("form") else { return Ok(()) };
    let mut controls = tree::descendants(&form.dom_get_root_node(), "button,input");
    controls.retain(|control| control.object("form").as_ref() == Some(&form));
    let is_line = |control: &&Element| {
        !tree::is(
            control,
            "button,[type=hidden],[type=checkbox],[type=radio],[type=button],[type=reset],[type=file],[type=range],[type=color]",
        )
    };
    match controls.iter().find(|control| matches!(control.string("type").as_str(), "submit" | "image")) {
        Some(button) if tree::is(button, ":disabled") => {
            cx.differs("the form was not submitted, because its submit button is disabled".to_owned());
        }
        Some(button) => drop(activate(cx, button, &options(&[])).await?),
        None if controls.iter().filter(is_line).count() <= 1 => {
            let validation = Validation::listen(field);
            form.invoke("requestSubmit", &[]);
            cx.let_page_react().await;
            validation.report(cx);
        }
        None => {}
    }
    Ok(())
}

/// Closes the topmost popover, or else the modal dialog.
async fn dismiss(cx: &mut Context<'_>, target: &Element) -> Result<()> {
    let topmost = |selector| {
        let roots = [target.dom_get_root_node(), cx.document.clone().into()];
        roots.iter().find_map(|root| tree::descendants(root, selector).pop())
    };
    let popover = topmost(":popover-open:not([popover=manual i])").map(|popover| (popover, "hidePopover"));
    let closable = "dialog:is(:modal,[open][closedby])";
    let dialog = || tree::closest(target, closable).or_else(|| topmost(closable));
    let dialog =
        || dialog().filter(|dialog| !tree::is(dialog, "[closedby=none i]")).map(|it| (it, "requestClose"));
    if let Some((layer, method)) = popover.or_else(dialog) {
        cx.admit(&layer, Gesture::Point)?;
        layer.invoke(method, &[]);
        cx.let_page_react().await;
    }
    Ok(())
}

fn move_page(target: &Element, chord: &Chord) {
    let Some(scroller) = scroll::scroller_around(target) else { return };
    let (page, all) =
        (0.9 * f64::from(scroller.dom_client_height()), f64::from(scroller.dom_scroll_height()));
    let (x, y) = match chord.key.as_str() {
        "Home" => (0.0, -all),
        "End" => (0.0, all),
        _ if chord.is_shortcut() => return,
        "ArrowLeft" => (-LINE_PIXELS, 0.0),
        "ArrowRight" => (LINE_PIXELS, 0.0),
        "ArrowUp" => (0.0, -LINE_PIXELS),
        "ArrowDown" => (0.0, LINE_PIXELS),
        " " if chord.has(Modifiers::SHIFT) => (0.0, -page),
        "PageUp" => (0.0, -page),
        " " | "PageDown" => (0.0, page),
        _ => return,
    };
    scroll::by(&scroller, x, y);
}
