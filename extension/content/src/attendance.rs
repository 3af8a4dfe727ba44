//! While any call attends to the page, its timers run on time and its signs of work are noted.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#extension/content/js/realm/attend.ts")]
extern "C" {
    fn attend();
    #[wasm_bindgen(js_name = leaveAlone)]
    fn leave_alone();
    fn signs(horizon: f64) -> Vec<f64>;
}

thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

pub struct Attendance(());

/// Times are in milliseconds since the Unix epoch.
pub struct Signs {
    pub last_change: f64,
    /// When the page last did something that work tends to follow: it asked for a frame, or got a command.
    pub last_omen: f64,
    /// When the last timeout is due, of those up to the horizon.
    pub last_timeout: Option<f64>,
    /// How many the page has sent while it was attended.
    pub requests: f64,
}

impl Attendance {
    pub fn begin() -> Self {
        CALLS.set(CALLS.get() + 1);
        attend();
        Self(())
    }

    pub fn signs(&self, horizon: f64) -> Signs {
        let [last_change, last_omen, timeout, requests] = signs(horizon).try_into().unwrap_or([0.0; 4]);
        Signs { last_change, last_omen, last_timeout: (timeout > 0.0).then_some(timeout), requests }
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        CALLS.set(CALLS.get() - 1);
        if CALLS.get() == 0 {
            leave_alone();
        }
    }
}
