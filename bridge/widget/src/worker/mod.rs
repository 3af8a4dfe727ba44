//! The one adapter to gloo-worker and, through `js/worker`, to the sandboxed frame.

mod spare;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use dombridge_runtime::{Instruction, Postcard, Report, Runtime};
use gloo_worker::{Spawnable, WorkerBridge};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::screen::Screen;
pub(crate) use spare::Spare;

#[wasm_bindgen(raw_module = "#bridge/widget/js/worker/launch.ts")]
extern "C" {
    type Launch;
    fn launch(isolated: bool, on_end: &Closure<dyn Fn(bool, String)>, on_sleep: &OnSleep) -> Launch;
    #[wasm_bindgen(method, js_name = standInDuring)]
    fn stand_in_during(this: &Launch, spawn: &mut dyn FnMut());
    #[wasm_bindgen(method)]
    fn show(this: &Launch, screen: &Screen);
    #[wasm_bindgen(method)]
    fn hand(this: &Launch, name: &str, wheel: &Blob);
    #[wasm_bindgen(method)]
    fn furnish(this: &Launch, files: &JsValue);
    #[wasm_bindgen(method, js_name = askForImage)]
    fn ask_for_image(this: &Launch, request: u32);
    #[wasm_bindgen(method)]
    fn wake(this: &Launch, image: &JsValue);
    #[wasm_bindgen(method)]
    fn terminate(this: &Launch);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = WebAssembly, js_name = Suspending)]
    static SUSPENDING: JsValue;
}

pub(crate) fn has_jspi() -> bool {
    SUSPENDING.with(JsValue::is_function)
}

pub(crate) enum Signal {
    Report(Report),
    /// The worker is gone before Python was ready, for this reason.
    Unstarted(String),
    /// The answer to this request for an image.
    Dozed(u32, Option<JsValue>),
    Woke,
}

/// Gets a request's number and its image, if any; or nothing, once the interpreter has woken.
type OnSleep = Closure<dyn Fn(Option<u32>, JsValue)>;

type Listener = Box<dyn Fn(Signal)>;

/// Where a worker's signals go. Nobody listens to a spare.
#[derive(Default)]
struct Receiver {
    listener: RefCell<Option<Listener>>,
    is_gone: Cell<bool>,
}

impl Receiver {
    fn pass(&self, signal: Signal) {
        if let Some(listener) = &*self.listener.borrow() {
            listener(signal);
        }
    }
}

/// The page's end of one worker, which ends on drop.
pub(crate) struct Worker {
    launch: Launch,
    bridge: Option<WorkerBridge<Runtime>>,
    receiver: Rc<Receiver>,
    is_isolated: bool,
    _on_end: Closure<dyn Fn(bool, String)>,
    _on_sleep: OnSleep,
}

impl Worker {
    /// The page's spare if that fits, or else a new worker.
    pub fn obtain(is_isolated: bool, listener: impl Fn(Signal) + 'static) -> Self {
        let worker = spare::take(is_isolated).unwrap_or_else(|| Self::start(is_isolated));
        worker.receiver.listener.replace(Some(Box::new(listener)));
        worker
    }

    fn start(is_isolated: bool) -> Self {
        let receiver = Rc::<Receiver>::default();
        let (of_reports, of_end) = (receiver.clone(), receiver.clone());
        let mut spawner = Runtime::spawner().encoding::<Postcard>();
        spawner.with_loader(true).callback(move |reports| {
            reports.into_iter().for_each(|report| of_reports.pass(Signal::Report(report)));
        });
        let _on_end = Closure::new(move |started: bool, reason: String| {
            of_end.is_gone.set(true);
            of_end.pass(if started {
                Signal::Report(Report::Crashed(reason))
            } else {
                Signal::Unstarted(reason)
            });
        });
        let of_sleep = receiver.clone();
        let _on_sleep = OnSleep::new(move |request: Option<u32>, image: JsValue| {
            let image = image.is_object().then_some(image);
            of_sleep.pass(request.map_or(Signal::Woke, |request| Signal::Dozed(request, image)));
        });
        let launch = launch(is_isolated, &_on_end, &_on_sleep);
        let mut bridge = None;
        launch.stand_in_during(&mut || bridge = Some(spawner.spawn("")));
        Self { launch, bridge, receiver, is_isolated, _on_end, _on_sleep }
    }

    pub fn send(&self, instruction: Instruction) {
        if let Some(bridge) = &self.bridge {
            bridge.send(instruction);
        }
    }

    /// Sends frames and progress to this screen from now on, and takes its keys.
    pub fn show(&self, screen: &Screen) {
        self.launch.show(screen);
    }

    pub fn ask_for_image(&self, request: u32) {
        self.launch.ask_for_image(request);
    }

    /// What is sent from now on waits until the interpreter has woken.
    pub fn wake(&self, image: &JsValue) {
        self.launch.wake(image);
    }

    pub fn furnish(&self, files: &JsValue) {
        self.launch.furnish(files);
    }

    pub fn hand(&self, name: &str, wheel: &Blob) {
        self.launch.hand(name, wheel);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.launch.terminate();
    }
}
