//! Tools of the mouse.

use dombridge_protocol::Result;
use dombridge_protocol::catalogue::interaction::{Click, Hover};

use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::click;

pub async fn hover(cx: &mut Context<'_>, Hover { selector }: Hover) -> Result<bool> {
    let aim = cx.ready(&selector, Gesture::Point).await?;
    cx.mouse_at(aim).await;
    Ok(true)
}

pub async fn click(cx: &mut Context<'_>, Click { selector }: Click) -> Result<bool> {
    click::on(cx, &selector).await?;
    Ok(true)
}
