//! A tab's requests as a stream, for which Firefox is listened to only as long as it is kept.

use dombridge_core::browser::Traffic;
use futures_channel::mpsc;
use futures_util::StreamExt;
use futures_util::stream::LocalBoxStream;
use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::undoing::Undoing;

type Listener = Closure<dyn Fn(String, Option<String>)>;

#[wasm_bindgen(raw_module = "#extension/background/js/traffic.ts")]
extern "C" {
    #[wasm_bindgen(catch, js_name = watchTraffic)]
    fn watch_traffic(tab: i32, listener: &Listener) -> Result<Function, JsValue>;
}

pub fn of_tab(tab: i32) -> LocalBoxStream<'static, Traffic> {
    let (sender, traffic) = mpsc::unbounded();
    let listener = Listener::new(move |id, method: Option<String>| {
        let _ = sender.unbounded_send(match method {
            Some(method) => Traffic::Started { id, is_write: method != "GET" },
            None => Traffic::Ended { id },
        });
    });
    let subscription = (Undoing(watch_traffic(tab, &listener)), listener);
    traffic.inspect(move |_| _ = &subscription).boxed_local()
}
