//! The ARIA role of an element, as far as an outline shows it.

use dombridge_protocol::role::{FIELDS, IF_NAMED, LABELLED_BY_CONTENT, STRUCTURE, is_control};

use crate::node::props::Props;
use crate::node::walk::Seen;

/// Empty for an element that only lays out text.
pub fn of(seen: &Seen) -> &'static str {
    let native = native(seen);
    let Some(declared) = seen.attribute("role").filter(|_| native != "iframe") else { return native };
    let known = |word: &str| {
        let word = if word.eq_ignore_ascii_case("image") { "img" } else { word };
        let if_named = if is_named(seen) { IF_NAMED } else { &[] };
        let mut roles = [LABELLED_BY_CONTENT, FIELDS, STRUCTURE, if_named].into_iter().flatten();
        roles.find(|role| role.eq_ignore_ascii_case(word)).copied()
    };
    // No role hides a control from the keyboard, so none hides it here.
    let is_reachable = is_control(native) && !seen.says("tabindex", "-1");
    match declared.split_whitespace().find_map(known) {
        Some(role) if is_control(role) || !is_reachable => role,
        None if matches!(declared.trim(), "none" | "presentation") && !is_reachable => "",
        _ => native,
    }
}

fn is_named(seen: &Seen) -> bool {
    seen.has("aria-label") || seen.has("aria-labelledby")
}

pub fn is_editor(seen: &Seen) -> bool {
    let is_designed = || seen.tag == "body" && seen.element.flag("isContentEditable");
    seen.has("contenteditable") && seen.element.flag("isContentEditable") || is_designed()
}

fn native(seen: &Seen) -> &'static str {
    match seen.tag.as_str() {
        _ if is_editor(seen) => "textbox",
        "a" | "area" if seen.has("href") || seen.has("xlink:href") => "link",
        "button" | "summary" => "button",
        "input" => of_input(&seen.element.string("type")),
        "textarea" => "textbox",
        "select" if seen.has("multiple") || seen.element.number("size") > 1.0 => "listbox",
        "select" => "combobox",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "ul" | "ol" | "menu" => "list",
        "li" => "listitem",
        "table" => "table",
        "tr" => "row",
        "td" | "th" => "cell",
        "img" | "svg" => "img",
        "pre" => "code",
        "nav" => "navigation",
        "aside" => "complementary",
        "fieldset" => "group",
        "progress" => "progressbar",
        "output" => "status",
        "iframe" | "frame" => "iframe",
        "section" if is_named(seen) => "region",
        "figure" if is_named(seen) => "figure",
        "header" if is_named(seen) => "banner",
        "footer" if is_named(seen) => "contentinfo",
        tag => {
            ["main", "form", "dialog", "article", "blockquote", "search", "meter", "canvas", "video", "audio"]
                .into_iter()
                .find(|role| *role == tag)
                .unwrap_or_default()
        }
    }
}

pub fn of_input(kind: &str) -> &'static str {
    match kind {
        "button" | "submit" | "reset" | "image" | "file" => "button",
        "checkbox" => "checkbox",
        "radio" => "radio",
        "range" => "slider",
        "number" => "spinbutton",
        "search" => "searchbox",
        _ => "textbox",
    }
}
