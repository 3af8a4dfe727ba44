//! A widget that code opened. It lives until it leaves the page, whatever becomes of its opener.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use dombridge_dom::refusal;
use dombridge_protocol::catalogue::widget::{Status, WidgetState};
use dombridge_protocol::{Code, Result};
use futures_channel::oneshot;
use futures_util::future::select;
use gloo_timers::future::TimeoutFuture;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::run::{Job, Lesson};
use crate::screen::Screen;
use crate::services::Family;
use crate::session::Session;
use crate::task::Task;

const MOST_OPEN: usize = 100;
/// Each worker takes some 50 MB.
const MOST_WORKERS: usize = 32;

#[wasm_bindgen(raw_module = "#bridge/widget/js/shell.ts")]
extern "C" {
    type Shell;
    #[wasm_bindgen(constructor, catch)]
    fn new(
        code: &str,
        title: Option<&str>,
        show_code: bool,
        intend: &Closure<dyn Fn(String)>,
    ) -> std::result::Result<Shell, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn host(this: &Shell) -> Element;
    #[wasm_bindgen(method, getter)]
    fn view(this: &Shell) -> Screen;
    #[wasm_bindgen(method, getter)]
    fn code(this: &Shell) -> String;
    #[wasm_bindgen(method, js_name = openInline)]
    fn open_inline(this: &Shell);
    #[wasm_bindgen(method, catch, js_name = openModal)]
    fn open_modal(this: &Shell, title: &str, remark: Option<&str>) -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &Shell);
}

thread_local!(static OPEN: RefCell<Vec<Rc<Widget>>> = RefCell::default());

pub(crate) fn of_family(family: &Rc<Family>) -> Vec<Rc<Widget>> {
    OPEN.with_borrow(|open| {
        open.iter().filter(|widget| Rc::ptr_eq(&widget.family, family)).cloned().collect()
    })
}

fn sessions() -> Vec<Rc<Session>> {
    OPEN.with_borrow(|open| open.iter().filter_map(|widget| widget.session()).collect())
}

/// Fails if the page has no room for another widget.
pub(crate) fn make_room(for_a_run: bool) -> Result<()> {
    if sessions().len() >= MOST_OPEN {
        return full(MOST_OPEN, "open");
    }
    if for_a_run { make_room_for_worker() } else { Ok(()) }
}

/// An idle widget gives its worker up for it.
fn make_room_for_worker() -> Result<()> {
    let sessions = sessions();
    let crowded = sessions.iter().filter(|session| session.has_worker()).count() >= MOST_WORKERS;
    if crowded && !sessions.iter().any(|session| session.retire()) {
        return full(MOST_WORKERS, "running");
    }
    Ok(())
}

fn full(most: usize, state: &str) -> Result<()> {
    Err(Code::TooLarge.error(format!("code may have {most} widgets {state} in a page; remove some first")))
}

/// What goes away when the widget closes.
struct Live {
    shell: Shell,
    session: Rc<Session>,
    run: Option<Task>,
    _intents: Closure<dyn Fn(String)>,
}

pub(crate) struct Widget {
    family: Rc<Family>,
    live: RefCell<Option<Live>>,
    status: RefCell<Status>,
    /// Dropped to wake those who wait for the end of a run.
    waiting: RefCell<Vec<oneshot::Sender<()>>>,
}

impl Widget {
    /// With its host element, which a closed widget does not keep.
    pub fn new(
        session: Rc<Session>,
        code: &str,
        title: Option<&str>,
        show_code: bool,
    ) -> Result<(Rc<Self>, Element)> {
        let this = Rc::new(RefCell::new(Weak::<Self>::new()));
        let target = this.clone();
        let _intents = Closure::new(move |intent: String| {
            let widget = target.borrow().upgrade();
            widget.inspect(|widget| widget.obey(&intent));
        });
        let shell = Shell::new(code, title, show_code, &_intents).map_err(refusal)?;
        let host = shell.host();
        let widget = Rc::new(Self {
            family: session.family().clone(),
            live: RefCell::new(Some(Live { shell, session, run: None, _intents })),
            status: RefCell::new(Status { state: WidgetState::Idle, stdout: String::new(), error: None }),
            waiting: RefCell::default(),
        });
        this.replace(Rc::downgrade(&widget));
        Ok((widget, host))
    }

    pub fn open_inline(self: &Rc<Self>) {
        self.live.borrow().as_ref().inspect(|live| live.shell.open_inline());
        OPEN.with_borrow_mut(|open| open.push(self.clone()));
    }

    pub fn open_modal(self: &Rc<Self>, title: &str, remark: Option<&str>) -> Result<()> {
        let opened = self.live.borrow().as_ref().map_or(Ok(()), |live| live.shell.open_modal(title, remark));
        OPEN.with_borrow_mut(|open| open.push(self.clone()));
        opened.map_err(refusal).inspect_err(|_| self.close())
    }

    fn obey(self: &Rc<Self>, intent: &str) {
        match intent {
            "restart" => self.restart(),
            "stop" => self.stop(),
            "dismissed" => {
                self.family.note_dismissal();
                self.close();
            }
            _ => self.close(),
        }
    }

    fn session(&self) -> Option<Rc<Session>> {
        Some(self.live.borrow().as_ref()?.session.clone())
    }

    pub fn restart(self: &Rc<Self>) {
        if self.session().is_some_and(|session| !session.has_worker())
            && let Err(error) = make_room_for_worker()
        {
            self.live.borrow().as_ref().inspect(|live| live.shell.view().note(&error.to_string()));
            return;
        }
        self.stop();
        let mut live = self.live.borrow_mut();
        let Some(live) = live.as_mut() else { return };
        let result = live.session.run(Job {
            code: live.shell.code(),
            screen: live.shell.view(),
            packages: vec![],
            until_idle: true,
            lesson: Lesson::default(),
        });
        self.status.replace(Status { state: WidgetState::Running, stdout: String::new(), error: None });
        let widget = self.clone();
        live.run = Some(Task::spawn(async move {
            let result = result.await;
            let state = if result.error.is_some() { WidgetState::Failed } else { WidgetState::Done };
            widget.status.replace(Status { state, stdout: result.stdout, error: result.error });
            widget.waiting.take();
        }));
    }

    fn stop(&self) {
        self.live.borrow().as_ref().inspect(|live| live.session.stop(&live.shell.view()));
    }

    /// Unlike Stop, this does not ask.
    pub fn end_program(&self) {
        self.session().inspect(|session| session.terminate());
    }

    pub fn close(&self) {
        let status = self.status();
        let Some(live) = self.live.take() else { return };
        self.status.replace(Status { state: WidgetState::Closed, ..status });
        live.session.terminate();
        live.shell.close();
        self.waiting.take();
        OPEN.with_borrow_mut(|open| open.retain(|widget| !widget.is_closed()));
    }

    pub fn is_closed(&self) -> bool {
        self.status.borrow().state == WidgetState::Closed
    }

    fn status(&self) -> Status {
        let status = self.status.borrow().clone();
        match self.session().and_then(|session| session.stdout_so_far()) {
            Some(stdout) => Status { stdout, ..status },
            None => status,
        }
    }

    pub async fn status_within(&self, milliseconds: u32) -> Status {
        // The observer that notices a removal may not have run yet.
        if self.live.borrow().as_ref().is_some_and(|live| !live.shell.host().is_connected()) {
            self.close();
        }
        if milliseconds > 0 && matches!(self.status.borrow().state, WidgetState::Idle | WidgetState::Running)
        {
            let (sender, ended) = oneshot::channel();
            self.waiting.borrow_mut().retain(|sender| !sender.is_canceled());
            self.waiting.borrow_mut().push(sender);
            select(ended, TimeoutFuture::new(milliseconds)).await;
        }
        self.status()
    }
}
