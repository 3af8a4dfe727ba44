//! The tools that open widgets. A widget gets its opener's gate, and so no rights of its own.

use std::cell::RefCell;
use std::rc::Rc;

use dombridge_dom::{Caller, ownership, refs};
use dombridge_policy::Permit;
use dombridge_protocol::catalogue::widget::*;
use dombridge_protocol::{Code, Outcome, Ref, Result, Seconds, Tool};
use web_sys::Element;

use crate::session::Session;
use crate::widget::{self, Widget};

const SNAKE: &str = include_str!("../snake.py");

const MOST_WAIT_SECONDS: f64 = 300.0;
/// How many closed widgets `widget_status` still knows.
const MOST_REMEMBERED: usize = 200;

/// The widgets that one caller opened.
#[derive(Default)]
pub(crate) struct Opened(RefCell<Vec<(Ref, Rc<Widget>)>>);

/// One call's means of opening a widget.
pub(crate) struct Opener<'a> {
    pub caller: &'a Caller,
    pub permit: &'a Permit,
    pub opened: &'a Opened,
    pub new_session: &'a dyn Fn() -> Result<Rc<Session>>,
}

impl Opener<'_> {
    pub async fn perform(&self, call: WidgetCall) -> Outcome {
        let value = match call {
            WidgetCall::CreateWidget(call) => CreateWidget::encode(self.create(call)?),
            WidgetCall::ShowModal(ShowModal { title, code, opts }) => {
                ShowModal::encode(self.show(&title, None, &code, opts.unwrap_or_default())?)
            }
            WidgetCall::ShowFallbackSnakeModal(call) => {
                let opened = self.show("Snake", Some(&call.reason), SNAKE, WidgetOptions::default());
                ShowFallbackSnakeModal::encode(opened?)
            }
            WidgetCall::WidgetStatus(call) => WidgetStatus::encode(self.status(call).await?),
        };
        Ok(value.into())
    }

    fn create(&self, call: CreateWidget) -> Result<String> {
        let opts = call.opts.unwrap_or_default();
        let autorun = opts.autorun.unwrap_or(false);
        let (widget, host) =
            self.make(&call.code, opts.title.as_deref(), opts.show_code.unwrap_or(true), autorun)?;
        dombridge_dom::insert_widget(self.caller, self.permit, &call.selector, call.position, &host)?;
        widget.open_inline();
        Ok(self.adopt(widget, &host, autorun))
    }

    fn show(&self, title: &str, remark: Option<&str>, code: &str, opts: WidgetOptions) -> Result<String> {
        let autorun = opts.autorun.unwrap_or(true);
        let (widget, host) =
            self.make(code, opts.title.as_deref(), opts.show_code.unwrap_or(!autorun), autorun)?;
        widget.open_modal(title, remark)?;
        Ok(self.adopt(widget, &host, autorun))
    }

    fn make(
        &self,
        code: &str,
        title: Option<&str>,
        show_code: bool,
        autorun: bool,
    ) -> Result<(Rc<Widget>, Element)> {
        let session = (self.new_session)()?;
        widget::make_room(autorun)?;
        Widget::new(session, code, title, show_code)
    }

    fn adopt(&self, widget: Rc<Widget>, host: &Element, autorun: bool) -> String {
        ownership::claim(host, self.caller);
        let reference = refs::of(host);
        if autorun {
            widget.restart();
        }
        let mut opened = self.opened.0.borrow_mut();
        if opened.len() >= MOST_REMEMBERED
            && let Some(oldest) = opened.iter().position(|(_, widget)| widget.is_closed())
        {
            opened.remove(oldest);
        }
        opened.push((reference, widget));
        reference.to_string()
    }

    async fn status(&self, WidgetStatus { r#ref, wait: Seconds(wait) }: WidgetStatus) -> Result<Status> {
        if !(0.0..=MOST_WAIT_SECONDS).contains(&wait) {
            return Err(Code::InvalidArgument.error("wait is in seconds; give a number from 0 to 300"));
        }
        let found = self
            .opened
            .0
            .borrow()
            .iter()
            .find(|(known, _)| Some(*known) == r#ref.anchor())
            .map(|(_, w)| w.clone());
        let widget = found.ok_or_else(|| {
            let advice = "pass the ref that show_modal or create_widget returned";
            Code::NoMatch.error(format!("you opened no widget \"{}\"; {advice}", r#ref.excerpt()))
        })?;
        Ok(widget.status_within((wait * 1000.0) as u32).await)
    }
}
