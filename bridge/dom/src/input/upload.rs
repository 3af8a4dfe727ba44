//! The ways in which a person gives files to a page: a file input, a picker that a click opens, and a drop.

use std::cell::Cell;
use std::rc::Rc;

use dombridge_protocol::{Code, Locator, NoticeKind, Result};
use js_sys::Array;
use web_sys::Element;

use super::click::Clicks;
use super::defaults::drag_and_drop::DragAndDrop;
use super::defaults::{activation, editing};
use super::events::Listener;
use super::ready::{self, ANYWHERE, Aim};
use super::stand_ins::Pickers;
use super::{files, scroll};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::node::native::Native;
use crate::node::props::{Props, assign};
use crate::node::{clock, refs, tree, visible};

const FILE_INPUT: &str = "input[type=file]";
const BUTTON: &str = "button,a,input,summary,[role=button],[role=menuitem],[role=link]";
/// How long a page may take to open its picker after the click.
const PICKER_PATIENCE_MS: f64 = 1000.0;

pub enum Receiver {
    /// A file input, which may be hidden.
    Input(Element),
    /// A button or a drop zone.
    Shown(Aim),
}

/// Who has to accept a drop. Many pages accept one anywhere, only to keep the browser from opening the file.
#[derive(Clone, Copy, PartialEq)]
enum Taker {
    Zone,
    Page,
}

impl Receiver {
    pub async fn ready(cx: &Context<'_>, selector: &Locator) -> Result<Self> {
        let input = ready::when(cx, selector, Gesture::Point, |element| {
            let is_shown = visible::is_rendered(&element) && ready::has_box(&element);
            let input = input_of(&element)
                .or_else(|| if is_shown { input_over(cx, &element) } else { only_input_in(&element) });
            input.map(|input| ready::enabled(&input).map(|()| input)).transpose()
        });
        if let Some(input) = input.await? {
            return Ok(Self::Input(input));
        }
        let aim = cx.ready(selector, Gesture::Point, ANYWHERE).await?;
        ready::enabled(&aim.element)?;
        Ok(input_of(&aim.hit).map_or(Self::Shown(aim), Self::Input))
    }

    pub async fn give(self, cx: &mut Context<'_>, files: &[files::File]) -> Result<()> {
        let (Self::Input(element) | Self::Shown(Aim { element, .. })) = &self;
        let files = &files::made_for(element, files)?;
        let Self::Shown(aim) = &self else { return fill(cx, element, files).await };
        if files.length() == 0 {
            return Err(Code::InvalidArgument
                .error("there are no files; give some, or name a file input to empty it"));
        }
        let (is_button, is_page) = (tree::closest(element, BUTTON).is_some(), tree::is(element, "html,body"));
        if !is_button && drop_on(cx, aim, files, if is_page { Taker::Page } else { Taker::Zone }).await {
            return Ok(());
        }
        if let Some(input) = only_input_in(element) {
            return fill(cx, &input, files).await;
        }
        let picked = if is_page { Ok(false) } else { answer_picker(cx, element, files).await };
        if picked == Ok(true) || is_button && drop_on(cx, aim, files, Taker::Zone).await {
            return Ok(());
        }
        picked?;
        if !is_button && drop_on(cx, aim, files, Taker::Page).await {
            let message = "the element takes no files itself, so they went to the page as a whole; check that it has them";
            cx.notify(NoticeKind::NotDropped, message.to_owned());
            return Ok(());
        }
        ready::refuse(
            "takes no drop, and a click on it opened no file picker; pick a file input, its button or a drop zone",
        )
    }
}

fn input_of(element: &Element) -> Option<Element> {
    Some(activation::control(element)).filter(|control| tree::is(control, FILE_INPUT))
}

/// A page styles its file input by laying it, transparent, over a button beside it.
fn input_over(cx: &Context, element: &Element) -> Option<Element> {
    ready::aim_at(cx, element, ANYWHERE).err()?;
    scroll::reveal(element, "center");
    let (x, y) = ready::point_of(element, ANYWHERE);
    let cover = tree::element_at(&element.dom_owner_document()?, x, y)?;
    let wrapper = tree::lineage(&cover).nth(1)?;
    input_of(&cover).filter(|_| wrapper.dom_contains(Some(element)))
}

fn only_input_in(element: &Element) -> Option<Element> {
    let inside = tree::shadow_root(element).into_iter().chain([element.clone().into()]);
    let mut inputs = inside.flat_map(|root| tree::descendants(&root, FILE_INPUT));
    inputs.next().filter(|_| inputs.next().is_none())
}

async fn fill(cx: &mut Context<'_>, input: &Element, files: &Array) -> Result<()> {
    // An input that is in no document is only the way in for the button that made it.
    if input.dom_is_connected() {
        cx.admit(input, Gesture::Point)?;
    }
    ready::enabled(input)?;
    if files.length() > 1 && !input.flag("multiple") {
        return Err(Code::InvalidArgument.error("this input takes one file; upload them one at a time"));
    }
    assign(input, &[("files", files::carrier(input, files).prop("files"))]);
    editing::announce_choice(cx, input).await;
    Ok(())
}

/// False if a click opens no picker.
async fn answer_picker(cx: &mut Context<'_>, element: &Element, files: &Array) -> Result<bool> {
    let pickers = Pickers::answer(element, files);
    Clicks::once(cx, element).await?;
    cx.notices.retain(|notice| notice.kind != NoticeKind::FilePicker);
    let deadline = clock::now() + PICKER_PATIENCE_MS;
    while !pickers.is_asked_for() && clock::now() < deadline {
        clock::pause(&cx.document, 10.0).await;
    }
    if let Some(input) = pickers.input() {
        // The page may go on to listen to the input after it has clicked it.
        clock::next_task().await;
        fill(cx, &input, files).await?;
    }
    Ok(pickers.is_asked_for())
}

/// False if the drop is not accepted.
async fn drop_on(cx: &Context<'_>, aim: &Aim, files: &Array, taker: Taker) -> bool {
    if !refs::is_in_page(&aim.hit) {
        return false;
    }
    let mut drag = DragAndDrop::from_outside(files::carrier(&aim.hit, files));
    drag.move_to(cx, aim).await;
    // A page may answer by laying its real drop zone over the element.
    clock::next_task().await;
    let hit = aim.hit.dom_owner_document().and_then(|document| tree::element_at(&document, aim.x, aim.y));
    let hit = hit.filter(|hit| cx.admit(hit, Gesture::Point).is_ok()).unwrap_or_else(|| aim.hit.clone());
    let is_passed_on = Rc::new(Cell::new(false));
    let noted = Rc::clone(&is_passed_on);
    let outermost = tree::lineage(&hit).take_while(|around| !tree::is(around, "html,body")).last();
    let _listener = outermost
        .map(|it| Listener::after(&it, "dragover", move |event| noted.set(!event.default_prevented())));
    drag.move_to(cx, &Aim { hit, ..aim.clone() }).await;
    drag.is_accepted &= taker == Taker::Page || !is_passed_on.get();
    drag.release(cx).await
}
