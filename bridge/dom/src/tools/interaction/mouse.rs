//! Tools of the mouse.

use dombridge_protocol::catalogue::interaction::{Click, Drag, Hover, Upload};
use dombridge_protocol::{Code, Locator, Result};

use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::chord;
use crate::input::click::{Clicks, Stroke};
use crate::input::drag::{self, Goal};
use crate::input::files::File;
use crate::input::ready::ANYWHERE;
use crate::input::upload::Receiver;

pub async fn hover(cx: &mut Context<'_>, Hover { selector }: Hover) -> Result<bool> {
    let aim = cx.ready(&selector, Gesture::Point, ANYWHERE).await?;
    cx.mouse_at(aim).await.linger();
    Ok(true)
}

pub async fn click(
    cx: &mut Context<'_>,
    Click { selector, count, button, modifiers, x, y }: Click,
) -> Result<bool> {
    if !(1..=3).contains(&count) {
        return Err(Code::InvalidArgument.error("count must be 1, 2 or 3; call click again for more"));
    }
    let stroke = Stroke { button, count: count as u8, modifiers: chord::flags_of(&modifiers) };
    Clicks { selector: &selector, offset: (x, y), stroke }.send(cx).await?;
    Ok(true)
}

pub async fn drag(cx: &mut Context<'_>, Drag { selector, to, x, y }: Drag) -> Result<bool> {
    let goal = match (to.and_then(Locator::unless_empty), x.or(y)) {
        (Some(to), _) => Goal::onto(cx, &to, (x, y)).await?,
        (None, Some(_)) => Goal::By(x.unwrap_or_default(), y.unwrap_or_default()),
        (None, None) => return Err(Code::InvalidArgument.error("drag needs a goal; pass to, or x and y")),
    };
    let from = drag::grip(cx, &selector).await?;
    drag::carry(cx, from, goal).await?;
    Ok(true)
}

pub async fn upload(cx: &mut Context<'_>, Upload { selector, files }: Upload) -> Result<bool> {
    let files = files.into_iter().map(File::checked).collect::<Result<Vec<_>>>()?;
    Receiver::ready(cx, &selector).await?.give(cx, &files).await?;
    Ok(true)
}
