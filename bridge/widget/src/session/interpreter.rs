//! The page's end of one worker.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use dombridge_runtime::{Command, Postcard, Runtime};
use gloo_worker::{Spawnable, WorkerBridge};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::Session;
use crate::Screen;

#[wasm_bindgen(raw_module = "#bridge/widget/js/launch.ts")]
extern "C" {
    type Launch;
    #[wasm_bindgen(constructor)]
    fn new(isolated: bool, on_end: &Closure<dyn Fn(bool, String)>) -> Launch;
    #[wasm_bindgen(method, js_name = standInDuring)]
    fn stand_in_during(this: &Launch, spawn: &mut dyn FnMut());
    #[wasm_bindgen(method)]
    fn show(this: &Launch, screen: &Screen);
    #[wasm_bindgen(method)]
    fn hand(this: &Launch, name: &str, wheel: &Blob);
    #[wasm_bindgen(method)]
    fn terminate(this: &Launch);
}

/// Ends its worker on drop.
pub(super) struct Interpreter {
    launch: Launch,
    bridge: Option<WorkerBridge<Runtime>>,
    owner: Rc<RefCell<Weak<Session>>>,
    _on_end: Closure<dyn Fn(bool, String)>,
}

impl Interpreter {
    pub fn start(owner: &Rc<Session>) -> Self {
        let isolated = owner.agent.embedder().isolates();
        let owner = Rc::new(RefCell::new(Rc::downgrade(owner)));
        let shared = owner.clone();
        let session = move || shared.borrow().upgrade();

        let mut spawner = Runtime::spawner().encoding::<Postcard>();
        let receiver = session.clone();
        spawner.with_loader(true).callback(move |reports| {
            if let Some(session) = receiver() {
                reports.into_iter().for_each(|report| session.receive(report));
            }
        });
        let _on_end = Closure::new(move |started: bool, reason: String| {
            session().inspect(|session| session.lose_interpreter(started, &reason));
        });
        let launch = Launch::new(isolated, &_on_end);
        let mut bridge = None;
        launch.stand_in_during(&mut || bridge = Some(spawner.spawn("")));
        Self { launch, bridge, owner, _on_end }
    }

    pub fn pass_to(&self, owner: &Rc<Session>) {
        self.owner.replace(Rc::downgrade(owner));
    }

    pub fn send(&self, command: Command) {
        if let Some(bridge) = &self.bridge {
            bridge.send(command);
        }
    }

    pub fn show(&self, screen: &Screen) {
        self.launch.show(screen);
    }

    pub fn hand(&self, name: &str, wheel: &Blob) {
        self.launch.hand(name, wheel);
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        self.launch.terminate();
    }
}
