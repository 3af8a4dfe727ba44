use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};

/// gloo's own greeting, which has no effect once the worker has loaded.
const HARMLESS: &[u8] = &[0];

/// Not JSON, whose parser and error texts would be half of the worker's wasm.
pub struct Postcard;

impl gloo_worker::Codec for Postcard {
    fn encode<I: Serialize>(message: I) -> JsValue {
        Uint8Array::from(&postcard::to_allocvec(&message).unwrap_or_default()[..]).into()
    }

    /// gloo gives a codec no way to fail, and Python can post any bytes.
    fn decode<O: for<'de> Deserialize<'de>>(message: JsValue) -> O {
        let parse = |bytes: &[u8]| postcard::from_bytes(bytes).ok();
        parse(&message.unchecked_into::<Uint8Array>().to_vec()).unwrap_or_else(|| {
            web_sys::console::error_1(&"dombridge: invalid_argument: dropped a malformed message".into());
            parse(HARMLESS).unwrap_throw()
        })
    }
}
