//! Ways to let the page run. Only timers are throttled in a background tab, so the fast paths use none.

use std::future::poll_fn;
use std::task::Poll;

use futures_channel::oneshot;
use futures_util::future::select;
use gloo_timers::future::TimeoutFuture;
use wasm_bindgen::prelude::*;
use web_sys::{Document, MutationObserver, Node};

use super::native::Native;
use super::props::{Props, options};

const SHORTEST_PAUSE_MS: f64 = 25.0;

#[wasm_bindgen(raw_module = "#bridge/dom/js/tasks.ts")]
extern "C" {
    /// Lets the page render, take input and run what it has queued.
    #[wasm_bindgen(js_name = nextTask)]
    pub async fn next_task();

    /// Milliseconds on a clock that never jumps.
    pub fn now() -> f64;
}

/// Frameworks render in microtasks, which a browser runs between a person's events.
pub async fn microtasks() {
    // A woken task goes on in a microtask. Two turns also let through what the page's first one has queued.
    let mut turns = 0..2;
    poll_fn(|cx| {
        turns.next().map_or(Poll::Ready(()), |_| {
            cx.waker().wake_by_ref();
            Poll::Pending
        })
    })
    .await;
}

/// Waits about this long. In a background tab that can be a second, so there a change ends the wait too.
pub async fn pause(document: &Document, milliseconds: f64) {
    let (changed, change) = oneshot::channel::<()>();
    let mut changed = Some(changed);
    let wake = move || drop(changed.take());
    let timer = TimeoutFuture::new(milliseconds as u32);
    match document.dom_hidden().then(|| Observer::new(std::slice::from_ref(document), wake)).flatten() {
        Some(_observer) => drop(select(change, timer).await),
        None => timer.await,
    }
    // A task later, so that the page has finished the change.
    next_task().await;
}

/// How long to pause after a look at the page. However large that is, looking takes a fifth of its time at most.
pub fn pause_after_look(start: f64, end: f64, deadline: f64) -> f64 {
    SHORTEST_PAUSE_MS.max(4.0 * (end - start)).min(deadline - end)
}

/// Tells of every change to the nodes of some trees, until it is dropped.
pub struct Observer {
    observer: MutationObserver,
    _callback: Closure<dyn FnMut()>,
}

impl Observer {
    pub fn new(trees: &[Node], on_change: impl FnMut() + 'static) -> Option<Self> {
        let callback = Closure::new(on_change);
        let observer = MutationObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        let changes = ["subtree", "childList", "attributes", "characterData"].map(|kind| (kind, true.into()));
        for tree in trees {
            observer.invoke("observe", &[tree.into(), options(&changes)]);
        }
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_look_gets_a_long_pause_that_ends_by_the_deadline() {
        let pauses = [1001.0, 1100.0, 1500.0].map(|end| pause_after_look(1000.0, end, 3000.0));
        assert_eq!(pauses, [25.0, 400.0, 1500.0]);
    }
}
