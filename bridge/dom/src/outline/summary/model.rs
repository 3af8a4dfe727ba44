//! What a summary tells of a page, before any limit.

/// In characters, for all but the page's text.
pub const LONGEST_STRING: usize = 2000;

pub struct Summary {
    pub url: String,
    pub title: String,
    pub language: Option<String>,
    pub text: String,
    pub headings: Items,
    pub forms: Items,
    pub links: Option<Items>,
    pub viewport: Viewport,
}

/// Read one by one, so that what a list has no room for costs nothing.
pub type Items = Box<dyn Iterator<Item = Item>>;

pub enum Item {
    Heading {
        level: u8,
        text: String,
    },
    Link {
        text: String,
        href: String,
    },
    /// `method` is as the page spells it.
    Form {
        action: String,
        method: String,
        fields: Items,
    },
    Field {
        tag: String,
        text: String,
        attributes: Vec<(&'static str, String)>,
        disabled: bool,
        checked: bool,
    },
}

/// In CSS pixels.
#[derive(Default)]
pub struct Viewport {
    pub width: f64,
    pub height: f64,
    pub scroll_x: f64,
    pub scroll_y: f64,
}
