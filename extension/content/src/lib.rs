//! The content script: carries out in one document what the background has cleared. It decides nothing.

mod action;
mod attendance;
mod clients;
mod frames;
mod glue;
mod linger;
mod orders;
mod port;

use dombridge_messages::document::ToDocument;
use wasm_bindgen::prelude::*;

/// The port is open, and `document` names this document from now on.
#[wasm_bindgen]
pub fn on_connect(document: String) {
    port::greet(document);
}

#[wasm_bindgen]
pub fn on_message(json: &str) {
    match serde_json::from_str(json) {
        Ok(ToDocument::Order(order)) => orders::start(*order),
        Ok(ToDocument::Cancel { id }) => orders::cancel(id),
        Ok(ToDocument::Rest { id, quiet, until }) => linger::ask(id, quiet, until),
        Ok(ToDocument::Reply { id, result }) => port::deliver(id, result),
        Ok(ToDocument::StopWidgets { client }) => clients::stop_widgets(client.as_deref()),
        Err(cause) => glue::warn(&format!("dombridge dropped a message from its background: {cause}")),
    }
}

/// Without the background nothing is allowed, so nothing goes on.
#[wasm_bindgen]
pub fn on_disconnect() {
    orders::cancel_all();
    port::close();
    clients::stop_widgets(None);
}
