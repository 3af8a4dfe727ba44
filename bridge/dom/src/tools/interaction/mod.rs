//! Tools that operate a page as a person does.

mod keyboard;
mod mouse;
mod scroll;

use dombridge_policy::Permit;
use dombridge_protocol::catalogue::interaction::*;
use dombridge_protocol::{Effect, Outcome, Tool};
use futures_util::future::LocalBoxFuture;
use web_sys::Element;

use crate::context::{Caller, Context};
use crate::node::tree;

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
    if call.spec().effect == Effect::Input {
        cx.catch_up_on_focus().await;
    }
    let value = match call {
        InteractionCall::ScrollTo(call) => ScrollTo::encode(scroll::scroll_to(cx, call)?),
        InteractionCall::Scroll(call) => Scroll::encode(scroll::scroll(cx, call)?),
        InteractionCall::Click(call) => Click::encode(mouse::click(cx, call).await?),
        InteractionCall::Hover(call) => Hover::encode(mouse::hover(cx, call).await?),
        InteractionCall::Drag(call) => Drag::encode(mouse::drag(cx, call).await?),
        InteractionCall::Upload(call) => Upload::encode(mouse::upload(cx, call).await?),
        InteractionCall::Focus(call) => Focus::encode(keyboard::focus(cx, call).await?),
        InteractionCall::TypeText(call) => TypeText::encode(keyboard::type_text(cx, call).await?),
        InteractionCall::PressKey(call) => PressKey::encode(keyboard::press_key(cx, call).await?),
    };
    Ok(context.reply(value))
}

/// The frame of another origin that holds the focus, and so has to get the keys.
pub fn focused_foreign_frame() -> Option<Element> {
    tree::focused(&tree::document().ok()?).filter(tree::is_foreign_frame)
}
