//! Tools that operate a page as a person does.

use crate::node::tree;
use dombridge_policy::Permit;
use dombridge_protocol::catalogue::interaction::*;
use dombridge_protocol::{Outcome, Result, Tool};
use futures_util::future::LocalBoxFuture;
use web_sys::Element;

use crate::context::{Caller, Context};
use crate::guard::scope::Gesture;
use crate::input::hand::Hand;
use crate::input::{keys, pointer, ready, scroll, typing};

/// Boxed, so that the future is compiled once and not again in each crate that awaits it.
pub fn perform_interaction<'a>(
    caller: &'a Caller,
    permit: &'a Permit,
    call: InteractionCall,
) -> LocalBoxFuture<'a, Outcome> {
    Box::pin(perform(caller, permit, call))
}

async fn perform(caller: &Caller, permit: &Permit, call: InteractionCall) -> Outcome {
    let mut context = Context::new(caller, permit, call.spec())?;
    let cx = &mut context;
    let value = match call {
        InteractionCall::ScrollTo(call) => ScrollTo::encode(scroll::scroll_to(cx, call)?),
        InteractionCall::Scroll(call) => Scroll::encode(scroll::scroll(cx, call)?),
        InteractionCall::Click(call) => Click::encode(pointer::click(cx, call).await?),
        InteractionCall::Hover(call) => Hover::encode(pointer::hover(cx, call).await?),
        InteractionCall::Focus(call) => Focus::encode(focus(cx, call).await?),
        InteractionCall::TypeText(call) => TypeText::encode(typing::type_text(cx, call).await?),
        InteractionCall::PressKey(call) => PressKey::encode(keys::press_key(cx, call).await?),
    };
    Ok(context.reply(value))
}

/// The frame of another origin that holds the focus, and so has to get the keys.
pub fn focused_foreign_frame() -> Option<Element> {
    tree::focused(&tree::document().ok()?).filter(tree::is_foreign_frame)
}

async fn focus(cx: &mut Context<'_>, Focus { selector }: Focus) -> Result<bool> {
    let element = ready::when(cx, &selector, Gesture::Point, |element| {
        let element = tree::labelled_control(&element).unwrap_or(element);
        cx.admit(&element, Gesture::Point)?;
        ready::shown(&element).and(ready::enabled(&element)).map(|()| element)
    })
    .await?;
    let hand = &mut Hand::new(cx);
    let has_moved = hand.focus(Some(&element)).await;
    if !has_moved && !tree::is(&element, ":focus") {
        return ready::refuse("does not take the focus; pick a control, or close the dialog that is open");
    }
    scroll::reveal(&element, "nearest");
    Ok(true)
}
