//! From a caller's HTML to nodes. Sanitizing has two layers: the browser's Sanitizer API, or DOMPurify where
//! that is missing, takes out what runs script; then only listed names and harmless values are rebuilt.

mod addresses;
mod allowed;
mod attributes;
mod build;
mod styles;

use std::cell::OnceCell;

use dombridge_protocol::{Code, Error, Notice, NoticeKind, Result, excerpt};
use js_sys::Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DocumentFragment, Element, Node};

use self::addresses::Home;
pub(crate) use self::build::set_style_attribute;
use self::build::{Piece, rows};
use crate::node::native::{Native, refusal};
use crate::node::tree;

#[wasm_bindgen(raw_module = "#bridge/dom/js/markup.ts")]
extern "C" {
    #[wasm_bindgen(js_name = hasSanitizer)]
    fn has_sanitizer() -> bool;
    #[wasm_bindgen(js_name = loadPurifier)]
    fn load_purifier() -> js_sys::Promise;
    #[wasm_bindgen(catch, js_name = parseAsGiven)]
    fn parse_as_given(
        namespace: &str,
        name: &str,
        html: &str,
    ) -> std::result::Result<DocumentFragment, JsValue>;
    #[wasm_bindgen(catch, js_name = parseSanitized)]
    fn parse_sanitized(namespace: &str, name: &str, html: &str) -> std::result::Result<Array, JsValue>;
}

/// Comes before a call picks its elements, so that nothing waits between a check and its write.
pub(crate) async fn prepare() -> Result<()> {
    if !has_sanitizer() {
        JsFuture::from(load_purifier()).await.map_err(|_| {
            Code::Unavailable.error("this browser has no Sanitizer API and DOMPurify did not load; serve all of dombridge's assets")
        })?;
    }
    Ok(())
}

/// Markup as nodes that run no script and fetch nothing from another origin, for a widget's shadow root.
pub async fn sanitized_fragment(html: &str) -> Result<DocumentFragment> {
    prepare().await?;
    let place = tree::document()?.create_element_ns(Some(tree::HTML), "div").map_err(refusal)?;
    Markup::new(html, false).nodes_for(&place)
}

/// Nodes for the inside of `place`, with nothing removed.
pub(crate) fn as_given(place: &Element, html: &str) -> Result<DocumentFragment> {
    let (namespace, name) = context(place);
    let fragment = parse_as_given(&namespace, &name, html).map_err(unparsed)?;
    for styled in tree::descendants(&fragment, "[style]") {
        if let Some(blocked) = tree::inline_style(&styled).filter(|style| style.length() == 0) {
            blocked.set_css_text(&styled.dom_get_attribute("style").unwrap_or_default());
        }
    }
    Ok(fragment)
}

/// A caller's HTML, to be sanitized for each match of one call. Like places share the work.
pub(crate) struct Markup<'a> {
    html: &'a str,
    confined: bool,
    parsed: Option<((String, String), Vec<Piece>)>,
    terms: Option<Terms>,
    pub removed: Removed,
}

impl<'a> Markup<'a> {
    /// If `confined`, the nodes also have no ties beyond the sandbox.
    pub fn new(html: &'a str, confined: bool) -> Self {
        Self { html, confined, parsed: None, terms: None, removed: Removed::default() }
    }

    pub fn nodes_for(&mut self, place: &Element) -> Result<DocumentFragment> {
        let context = context(place);
        let pieces = match self.parsed.take() {
            Some((earlier, pieces)) if earlier == context => pieces,
            _ => self.parse(&context)?,
        };
        let terms = self.terms.get_or_insert_with(|| Terms::new(place, self.confined));
        let nodes = terms.build(place, &pieces, &mut self.removed).map_err(refusal);
        self.parsed = Some((context, pieces));
        nodes
    }

    fn parse(&mut self, (namespace, name): &(String, String)) -> Result<Vec<Piece>> {
        let parsed = parse_sanitized(namespace, name, self.html).map_err(unparsed)?;
        if parsed.get(1).is_truthy() {
            self.removed.add("scripts, handlers or embedded content".to_owned());
        }
        Ok(rows(parsed.get(0)).map(Piece::from).collect())
    }
}

fn context(place: &Element) -> (String, String) {
    (place.dom_namespace_uri().unwrap_or_else(|| tree::HTML.to_owned()), place.dom_local_name())
}

fn unparsed(_: JsValue) -> Error {
    Code::Unavailable.error("the page does not let this HTML be parsed; add dombridge-html to the trusted-types directive of its CSP")
}

/// What sanitizing has to know about the tree that is written to. All matches of a call are in one.
pub(crate) struct Terms {
    home: Home,
    root: Node,
    confined: bool,
    groups_outside: OnceCell<Vec<String>>,
}

impl Terms {
    pub fn new(place: &Element, confined: bool) -> Self {
        Self {
            home: Home::of(place),
            root: place.dom_get_root_node(),
            confined,
            groups_outside: OnceCell::new(),
        }
    }
}

/// The first few things that sanitizing took out of a caller's own text.
#[derive(Default)]
pub(crate) struct Removed(Vec<String>);

impl Removed {
    const MOST_NAMED: usize = 8;

    pub fn add(&mut self, what: String) {
        let what = excerpt(&what);
        if self.0.len() <= Self::MOST_NAMED && !self.0.contains(&what) {
            self.0.push(what);
        }
    }

    pub fn into_notice(mut self) -> Option<Notice> {
        if let Some(last) = self.0.get_mut(Self::MOST_NAMED) {
            *last = "and more".to_owned();
        }
        let message = format!(
            "removed what could run script, load from another origin or act elsewhere: {}",
            self.0.join(", ")
        );
        (!self.0.is_empty()).then_some(Notice { kind: NoticeKind::Sanitized, message })
    }
}
