//! The page's events, collected for a caller who reads them at its own pace.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use dombridge_policy::Permit;
use dombridge_protocol::catalogue::events::*;
use dombridge_protocol::{Code, Locator, Outcome, Result, Tool};
use futures_channel::oneshot;
use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Reflect;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, Node};

use crate::context::{Caller, Context};
use crate::guard::secrets;
use crate::node::marks::WIDGETS;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::refs;
use crate::node::tree;

const MOST_LISTENERS: usize = 1_000;
/// A reader that falls this far behind loses the oldest events.
const MOST_UNREAD: usize = 1_000;

#[derive(Default)]
struct Inbox {
    unread: VecDeque<PageEvent>,
    readers: VecDeque<oneshot::Sender<PageEvent>>,
}

impl Inbox {
    fn deliver(&mut self, mut event: PageEvent) {
        while let Some(reader) = self.readers.pop_front() {
            let Err(refused) = reader.send(event) else { return };
            event = refused;
        }
        if self.unread.len() == MOST_UNREAD {
            self.unread.pop_front();
        }
        self.unread.push_back(event);
    }
}

struct Listener {
    number: u32,
    inbox: Rc<RefCell<Inbox>>,
    _attached: EventListener,
}

/// One caller's listeners. They come off the page on drop.
#[derive(Default)]
pub struct Listeners {
    last_number: Cell<u32>,
    all: RefCell<Vec<Listener>>,
}

impl Listeners {
    pub async fn perform(&self, caller: &Caller, permit: &Permit, call: EventCall) -> Outcome {
        let cx = Context::new(caller, permit, call.spec())?;
        let value = match call {
            EventCall::Listen(call) => Listen::encode(self.listen(&cx, call)?),
            EventCall::NextEvent(call) => NextEvent::encode(self.next(call.listener).await),
            EventCall::Unlisten(call) => {
                self.all.borrow_mut().retain(|listener| listener.number != call.listener);
                Unlisten::encode(())
            }
        };
        Ok(cx.reply(value))
    }

    pub fn is_empty(&self) -> bool {
        self.all.borrow().is_empty()
    }

    pub fn clear(&self) {
        self.all.take();
    }

    fn listen(&self, cx: &Context, Listen { selector, r#type }: Listen) -> Result<u32> {
        if self.all.borrow().len() == MOST_LISTENERS {
            let advice = "leave some of those loops, or use one selector for many elements";
            return Err(Code::TooLarge.error(format!("{MOST_LISTENERS} event loops are open; {advice}")));
        }
        // CSS is matched when an event comes, so that elements added later count too.
        let (named, css) = match &selector {
            Locator::Css(css) => (cx.first(&selector).map(|_| None)?, secrets::blind(css)?.into_owned()),
            _ => (Some(cx.require(&selector)?), String::new()),
        };
        let root: Node =
            named.as_ref().map_or_else(|| cx.document.clone().into(), |named| named.clone().into());
        let is_match = move |element: &Element| match &named {
            Some(named) => element == named,
            None => element.dom_matches(&css) == Ok(true),
        };

        let inbox = Rc::<RefCell<Inbox>>::default();
        let receiver = inbox.clone();
        let options = EventListenerOptions::run_in_capture_phase();
        let _attached = EventListener::new_with_options(&root, r#type, options, move |event| {
            if let Some(event) = describe(event, &is_match) {
                receiver.borrow_mut().deliver(event);
            }
        });
        let number = self.last_number.get() + 1;
        self.last_number.set(number);
        self.all.borrow_mut().push(Listener { number, inbox, _attached });
        Ok(number)
    }

    async fn next(&self, number: u32) -> Option<PageEvent> {
        let (reader, event) = oneshot::channel();
        {
            let all = self.all.borrow();
            let mut inbox = all.iter().find(|listener| listener.number == number)?.inbox.borrow_mut();
            if let Some(event) = inbox.unread.pop_front() {
                return Some(event);
            }
            inbox.readers.retain(|reader| !reader.is_canceled());
            inbox.readers.push_back(reader);
        }
        event.await.ok()
    }
}

fn describe(event: &Event, is_match: &dyn Fn(&Element) -> bool) -> Option<PageEvent> {
    // Only nodes have a type, and the window is on the path too.
    let is_element = |target: &JsValue| target.prop("nodeType") == Node::ELEMENT_NODE;
    let path: Vec<Element> =
        event.composed_path().into_iter().filter(is_element).map(JsCast::unchecked_into).collect();
    // What the visitor types into a widget or a prompt is not the page's.
    if path.iter().any(|element| tree::is(element, WIDGETS)) {
        return None;
    }
    let origin = path.first()?;
    let reach = if event.bubbles() { path.len() } else { 1 };
    let matched = path.iter().take(reach).find(|element| is_match(element))?;
    let is_field = |element: &&Element| tree::is(element, "input,textarea,select,button,option");
    let key = Reflect::get(event, &"key".into()).ok().and_then(|key| key.as_string());
    let hides =
        |key: &String| secrets::is_secret(origin) && !matches!(key.as_str(), "Enter" | "Tab" | "Escape");
    Some(PageEvent {
        r#type: event.type_(),
        r#ref: refs::of(matched).to_string(),
        value: [matched, origin].into_iter().find(is_field).map(secrets::field_value),
        key: key.map(|key| if hides(&key) { secrets::MASK.to_owned() } else { key }),
    })
}
