//! The tools that open widgets. A widget gets its opener's gate, and so no rights of its own.

use std::cell::RefCell;
use std::rc::Rc;

use dombridge_dom::{Caller, ownership, refs};
use dombridge_policy::Permit;
use dombridge_protocol::catalogue::widget::*;
use dombridge_protocol::{Code, Outcome, Ref, Result, Seconds, Tool};
use js_sys::Date;

use crate::widget::{self, Widget};
use crate::{Agent, Embedder, Gate};

const SNAKE: &str = include_str!("../snake.py");

const MOST_DEPTH: u32 = 8;
const MOST_WAIT_SECONDS: f64 = 300.0;
/// How many closed widgets `widget_status` still knows.
const MOST_REMEMBERED: usize = 200;

/// A visitor who closes this many modals in this time is trying to get back to the page.
const DISMISSALS: usize = 3;
const DISMISSAL_MS: f64 = 10_000.0;

/// A caller, the widgets that it opened, and theirs.
pub(crate) struct Family {
    pub gate: Rc<dyn Gate>,
    pub embedder: Rc<dyn Embedder>,
    dismissed_at: RefCell<Vec<f64>>,
}

impl Family {
    pub fn new(gate: Rc<dyn Gate>, embedder: Rc<dyn Embedder>) -> Rc<Self> {
        Rc::new(Self { gate, embedder, dismissed_at: RefCell::default() })
    }

    pub fn note_dismissal(&self) {
        let mut times = self.dismissed_at.borrow_mut();
        times.retain(|time| Date::now() - time < DISMISSAL_MS);
        times.push(Date::now());
    }

    /// Fails for a program that reopens its modal whenever the visitor closes it.
    pub fn check_welcome(&self) -> Result<()> {
        let recent =
            self.dismissed_at.borrow().iter().filter(|&time| Date::now() - time < DISMISSAL_MS).count();
        if recent < DISMISSALS || !self.embedder.isolates() {
            return Ok(());
        }
        Err(Code::Denied.error(format!("the visitor has just closed {recent} modals; do not reopen them")))
    }
}

pub(crate) struct Opener {
    pub family: Rc<Family>,
    depth: u32,
    opened: RefCell<Vec<(Ref, Rc<Widget>)>>,
}

impl Opener {
    pub fn new(family: Rc<Family>, depth: u32) -> Self {
        Self { family, depth, opened: RefCell::default() }
    }

    /// A run that the page or the visitor starts may open modals again. A widget's autorun may not.
    pub fn begin_run(&self) {
        if self.depth == 0 {
            self.family.dismissed_at.take();
        }
    }

    pub async fn perform(&self, caller: &Caller, permit: &Permit, call: WidgetCall) -> Outcome {
        let value = match call {
            WidgetCall::CreateWidget(call) => CreateWidget::encode(self.create(caller, permit, call)?),
            WidgetCall::ShowModal(ShowModal { title, code, opts }) => {
                ShowModal::encode(self.show(caller, &title, None, &code, opts.unwrap_or_default())?)
            }
            WidgetCall::ShowFallbackSnakeModal(call) => {
                let opened = self.show(caller, "Snake", Some(&call.reason), SNAKE, WidgetOptions::default());
                ShowFallbackSnakeModal::encode(opened?)
            }
            WidgetCall::WidgetStatus(call) => WidgetStatus::encode(self.status(call).await?),
        };
        Ok(value.into())
    }

    fn create(&self, caller: &Caller, permit: &Permit, call: CreateWidget) -> Result<String> {
        let opts = call.opts.unwrap_or_default();
        let autorun = opts.autorun.unwrap_or(false);
        let widget = self.make(&call.code, opts.title.as_deref(), opts.show_code.unwrap_or(true), autorun)?;
        dombridge_dom::insert_widget(caller, permit, &call.selector, call.position, &widget.host)?;
        widget.open_inline();
        Ok(self.adopt(caller, widget, autorun))
    }

    fn show(
        &self,
        caller: &Caller,
        title: &str,
        remark: Option<&str>,
        code: &str,
        opts: WidgetOptions,
    ) -> Result<String> {
        let autorun = opts.autorun.unwrap_or(true);
        let widget = self.make(code, opts.title.as_deref(), opts.show_code.unwrap_or(!autorun), autorun)?;
        widget.open_modal(title, remark)?;
        Ok(self.adopt(caller, widget, autorun))
    }

    fn make(&self, code: &str, title: Option<&str>, show_code: bool, autorun: bool) -> Result<Rc<Widget>> {
        if self.depth == MOST_DEPTH {
            let advice = "open it from a widget further out";
            return Err(Code::TooLarge.error(format!("widgets nest at most {MOST_DEPTH} deep; {advice}")));
        }
        widget::make_room(autorun)?;
        let agent = Agent::with(Self::new(self.family.clone(), self.depth + 1));
        Widget::new(agent, code, title, show_code)
    }

    fn adopt(&self, caller: &Caller, widget: Rc<Widget>, autorun: bool) -> String {
        ownership::claim(&widget.host, caller);
        let reference = refs::of(&widget.host);
        if autorun {
            widget.restart();
        }
        let mut opened = self.opened.borrow_mut();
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
