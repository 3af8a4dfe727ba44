//! What a browser reports of the tabs that are inspected. Times are in milliseconds.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Where INSPECT may hold. For each document in there, the browser asks with a [`Sighting::Document`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reach {
    /// A rule gives it, so any tab may come to an address where it holds.
    pub is_everywhere: bool,
    pub tabs: BTreeSet<i32>,
}

/// The document that something belongs to. The request for a document belongs to that document.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Whence {
    pub url: String,
    /// `None` for the top document itself.
    pub top_url: Option<String>,
    pub firefox_id: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all_fields = "camelCase")]
pub enum Sighting {
    Document(Whence),
    Console {
        whence: Whence,
        messages: Vec<Message>,
        /// What the document's secret fields hold now.
        secrets: Vec<String>,
    },
    Request {
        whence: Whence,
        id: String,
        method: String,
        url: String,
        /// As `webRequest` names it.
        kind: String,
        at: f64,
    },
    /// It is wanted if its body is.
    Response {
        id: String,
        status: u16,
        headers: Vec<(String, String)>,
    },
    Body {
        id: String,
        body: Excerpt,
    },
    /// Also at a redirect, after which the id stands for the next request.
    End {
        id: String,
        at: f64,
        error: Option<String>,
    },
}

#[derive(Debug, Deserialize)]
pub struct Message {
    pub level: dombridge_protocol::catalogue::browser::Level,
    pub text: Excerpt,
    /// A file and a line.
    pub source: Option<String>,
}

/// The start of a text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    pub text: String,
    pub is_cut: bool,
}

impl Excerpt {
    pub fn new(mut text: String, most_bytes: usize) -> Self {
        let is_cut = text.len() > most_bytes;
        if is_cut {
            text.truncate((0..=most_bytes).rfind(|&end| text.is_char_boundary(end)).unwrap_or_default());
            text.shrink_to_fit();
        }
        Self { text, is_cut }
    }
}
