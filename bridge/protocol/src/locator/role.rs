//! The roles that an outline shows.

/// Controls that their content names.
pub const LABELLED_BY_CONTENT: &[&str] = &[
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

/// Controls whose content is their value.
pub const FIELDS: &[&str] = &["textbox", "searchbox", "combobox", "listbox", "slider", "spinbutton"];

pub const STRUCTURE: &[&str] = &[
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

/// Structure that is worth a line only if its author has named it.
pub const IF_NAMED: &[&str] =
    &["definition", "document", "figure", "marquee", "math", "note", "rowgroup", "term"];

/// What no `role` attribute gives.
const NATIVE: &[&str] = &["audio", "canvas", "clickable", "code", "iframe", "video"];

pub fn is_role(word: &str) -> bool {
    [LABELLED_BY_CONTENT, FIELDS, STRUCTURE, IF_NAMED, NATIVE].iter().any(|roles| roles.contains(&word))
}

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
