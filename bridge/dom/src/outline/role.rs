//! The ARIA role of an element, as far as an outline shows it.

use crate::node::props::Props;
use crate::node::walk::Seen;

/// Controls that their content names.
const LABELLED_BY_CONTENT: &[&str] = &[
    "button",
    "link",
    "checkbox",
    "radio",
    "switch",
    "tab",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "treeitem",
];

const FIELDS: &[&str] = &["textbox", "searchbox", "combobox", "listbox", "slider", "spinbutton"];

const STRUCTURE: &[&str] = &[
    "alert",
    "alertdialog",
    "application",
    "article",
    "banner",
    "blockquote",
    "cell",
    "columnheader",
    "complementary",
    "contentinfo",
    "dialog",
    "feed",
    "form",
    "grid",
    "gridcell",
    "group",
    "heading",
    "img",
    "list",
    "listitem",
    "log",
    "main",
    "menu",
    "menubar",
    "meter",
    "navigation",
    "progressbar",
    "radiogroup",
    "region",
    "row",
    "rowheader",
    "search",
    "status",
    "table",
    "tablist",
    "tabpanel",
    "timer",
    "toolbar",
    "tooltip",
    "tree",
    "treegrid",
];

pub fn is_control(role: &str) -> bool {
    LABELLED_BY_CONTENT.contains(&role)
        || FIELDS.contains(&role)
        || matches!(role, "canvas" | "video" | "audio")
}

pub fn is_named_by_content(role: &str) -> bool {
    LABELLED_BY_CONTENT.contains(&role) || matches!(role, "heading" | "clickable")
}

pub fn is_cell(role: &str) -> bool {
    matches!(role, "cell" | "gridcell" | "columnheader" | "rowheader")
}

/// Empty for an element that only lays out text.
pub fn of(seen: &Seen) -> &'static str {
    let native = native(seen);
    let Some(declared) = seen.attribute("role").filter(|_| native != "iframe") else { return native };
    let known = |word: &str| {
        let mut roles = [LABELLED_BY_CONTENT, FIELDS, STRUCTURE].into_iter().flatten();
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
        "section" if seen.has("aria-label") || seen.has("aria-labelledby") => "region",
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
