mod query;
mod read;
mod style;
mod undo;
mod write;

use dombridge_policy::Permit;
use dombridge_protocol::catalogue::content::*;
use dombridge_protocol::catalogue::widget::CreateWidget;
use dombridge_protocol::{Locator, Outcome, Result, Tool};
use futures_util::future::LocalBoxFuture;
use web_sys::Element;

use crate::context::{Caller, Context};
use crate::guard::scope::Reach;
use crate::undo::Edit;

/// Boxed, so that the future is compiled once and not again in each crate that awaits it.
pub fn perform_content<'a>(
    caller: &'a Caller,
    permit: &'a Permit,
    call: ContentCall,
) -> LocalBoxFuture<'a, Outcome> {
    Box::pin(perform(caller, permit, call))
}

async fn perform(caller: &Caller, permit: &Permit, call: ContentCall) -> Outcome {
    let mut context = Context::new(caller, permit, call.spec())?;
    let cx = &mut context;
    let value = match call {
        ContentCall::Read(call) => Read::encode(read::read(cx, call)?),
        ContentCall::Html(call) => Html::encode(read::html(cx, call)?),
        ContentCall::Attr(call) => Attr::encode(read::attr(cx, call)?),
        ContentCall::QueryAll(call) => QueryAll::encode(read::query_all(cx, call)?),
        ContentCall::Exists(call) => Exists::encode(read::exists(cx, call)?),
        ContentCall::Query(call) => Query::encode(query::query(cx, call)?),
        ContentCall::SetText(call) => SetText::encode(write::set_text(cx, call)?),
        ContentCall::SetHtml(call) => SetHtml::encode(write::set_html(cx, call).await?),
        ContentCall::AddClass(call) => AddClass::encode(write::add_class(cx, call)?),
        ContentCall::RemoveClass(call) => RemoveClass::encode(write::remove_class(cx, call)?),
        ContentCall::SetStyle(call) => SetStyle::encode(style::set_style(cx, call)?),
        ContentCall::Inject(call) => Inject::encode(write::inject(cx, call).await?),
        ContentCall::Remove(call) => Remove::encode(write::remove(cx, call)?),
        ContentCall::Undo(call) => Undo::encode(undo::undo(cx, call)?),
        ContentCall::Reset(call) => Reset::encode(write::reset(cx, call)?),
    };
    Ok(context.reply(value))
}

/// Puts the host of a new widget into the page, at the first match.
pub fn insert_widget(
    caller: &Caller,
    permit: &Permit,
    selector: &Locator,
    position: Position,
    host: &Element,
) -> Result<()> {
    let cx = Context::new(caller, permit, &CreateWidget::SPEC)?;
    let reach = Reach::Insertion(position);
    let anchor = cx.guard().writable(selector, vec![cx.require(selector)?], reach)?;
    cx.guard().contain(&anchor, reach)?;
    let insert = |edit: &mut Edit, anchor: &Element| {
        write::place_for(anchor, position).and_then(|_| write::insert(edit, anchor, position, host))
    };
    cx.change(&anchor, reach, 0, insert).map(drop)
}
