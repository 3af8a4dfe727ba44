use dombridge_protocol::catalogue::content::*;
use dombridge_protocol::limits::{RESULT_BYTES, check_result};
use dombridge_protocol::{NoticeKind, Result};
use js_sys::JsString;
use serde_json::{Map, Value};
use wasm_bindgen::JsCast;
use web_sys::{Element, Url};

use crate::context::Context;
use crate::guard::secrets;
use crate::node::editor::CodeEditor;
use crate::node::native::{Native, refusal};
use crate::node::props::Props;
use crate::node::tree;

pub fn read(cx: &mut Context, Read { selector }: Read) -> Result<Option<String>> {
    let Some(element) = cx.first(&selector)? else { return Ok(None) };
    if CodeEditor::shown_as(&element).is_some_and(|editor| !editor.text().1) {
        cx.notify(
            NoticeKind::Cut,
            "this editor gives out only the lines in view; scroll it for the others".to_owned(),
        );
    }
    whole(&text(&element)?).map(Some)
}

pub fn html(cx: &mut Context, Html { selector }: Html) -> Result<Option<String>> {
    let inner = |element: Element| whole(&string(&secrets::masked(&element).map_err(refusal)?, "innerHTML"));
    cx.first(&selector)?.map(inner).transpose()
}

pub fn attr(cx: &mut Context, Attr { selector, name }: Attr) -> Result<Option<String>> {
    let value = cx.first(&selector)?.and_then(|element| secrets::attribute(&element, &name));
    check_result(value.as_ref().map_or(0, String::len), RESULT_BYTES)?;
    Ok(value)
}

pub fn exists(cx: &mut Context, Exists { selector }: Exists) -> Result<bool> {
    cx.has_match(&selector)
}

pub fn query_all(cx: &mut Context, QueryAll { selector }: QueryAll) -> Result<Vec<Match>> {
    const BYTES_OF_KEYS: usize = 50;
    let mut bytes = 0;
    let describe = |element: &Element| {
        let (text, attrs) = (whole(&text(element)?)?, attributes(element));
        let named = |name| attrs.iter().find(|(other, _)| other == name).map(|(_, value)| value);
        let href = named("href").or_else(|| named("xlink:href")).map(|href| absolute(element, href));
        let id = named("id").cloned().unwrap_or_default();
        // Counted as it grows, because the texts of nested matches repeat each other.
        bytes += BYTES_OF_KEYS + text.len() + href.as_ref().map_or(0, String::len);
        bytes += attrs.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>();
        check_result(bytes, RESULT_BYTES)?;
        Ok(Match { text, href, attrs: as_object(attrs), tag: tag(element), id })
    };
    cx.all(&selector)?.iter().map(describe).collect()
}

pub fn is_field(element: &Element) -> bool {
    matches!(element.dom_local_name().as_str(), "input" | "textarea" | "select")
}

pub fn tag(element: &Element) -> String {
    element.dom_local_name().to_ascii_lowercase()
}

/// Stays in JavaScript until its length is known, since wasm memory never shrinks.
pub fn text(element: &Element) -> Result<JsString> {
    if is_field(element) {
        return Ok(secrets::field_value(element).into());
    }
    if let Some(editor) = CodeEditor::shown_as(element) {
        return Ok(editor.text().0.into());
    }
    if element.dom_first_element_child().is_some() && tree::has_descendant(element, "textarea[autocomplete]")
    {
        return Ok(string(&secrets::masked(element).map_err(refusal)?, "textContent"));
    }
    Ok(string(element, "textContent"))
}

fn string(element: &Element, property: &'static str) -> JsString {
    element.prop(property).unchecked_into()
}

/// A lone surrogate, which neither JSON parsers nor UTF-8 take, becomes U+FFFD.
fn whole(text: &JsString) -> Result<String> {
    check_result(text.length() as usize, RESULT_BYTES)?;
    let text = String::from(text);
    check_result(text.len(), RESULT_BYTES)?;
    Ok(text)
}

fn absolute(element: &Element, href: &str) -> String {
    // A link has resolved its address already, and most matches with one are links.
    if let Some(resolved) = tree::is(element, "a").then(|| element.prop("href").as_string()).flatten() {
        return resolved;
    }
    let base = element.dom_base_uri().ok().flatten().unwrap_or_default();
    Url::new_with_base(href, &base).map_or_else(|_| href.to_owned(), |url| url.href())
}

pub fn attributes(element: &Element) -> Vec<(String, String)> {
    let names = element.dom_get_attribute_names();
    let entry = |name: String| secrets::attribute(element, &name).map(|value| (name, value));
    names.iter().filter_map(|name| entry(name.as_string()?)).collect()
}

pub fn as_object(attributes: Vec<(String, String)>) -> Map<String, Value> {
    attributes.into_iter().map(|(name, value)| (name, value.into())).collect()
}
