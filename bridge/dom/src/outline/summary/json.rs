//! Cuts a summary to size, and writes it as JSON.

use dombridge_protocol::Result;
use serde_json::{Map, Value, json};

use super::model::{Item, Items, LONGEST_STRING, Summary};
use crate::node::text::shortened;
use crate::outline::paging::Window;

/// Each list may take as many characters as the text, and at least this many.
const SMALLEST_LIST: usize = 10_000;

/// The JSON, and a remark on each cut.
pub fn of(summary: Summary, window: Window) -> Result<(Value, Vec<String>)> {
    let Summary { url, title, language, text: whole, headings, forms, links, viewport } = summary;
    let (start, text) = window.over(&whole)?;
    let mut cuts = Cuts { room: window.size.max(SMALLEST_LIST), lists: Vec::new() };
    let mut json = json!({
        "url": short(url),
        "title": short(title),
        "language": language.filter(|tag| !tag.is_empty()).map(short),
        "text": text,
        "headings": cuts.list("headings", headings),
        "forms": cuts.list("forms", forms),
    });
    if let Some(links) = links {
        json["links"] = cuts.list("links", links);
    }
    let pixels = |length: f64| length.round() as i64;
    json["viewport"] = json!({
        "width": pixels(viewport.width),
        "height": pixels(viewport.height),
        "scrollX": pixels(viewport.scroll_x),
        "scrollY": pixels(viewport.scroll_y),
    });

    let mut remarks = Vec::new();
    if !cuts.lists.is_empty() {
        remarks
            .push(format!("there are more {}; raise max_chars or pass a selector", cuts.lists.join(" and ")));
    }
    if start + text.len() < whole.len() {
        let next = whole[..start + text.len()].encode_utf16().count();
        remarks.push(format!("the text is cut; continue with offset={next}"));
    }
    Ok((json, remarks))
}

struct Cuts {
    room: usize,
    lists: Vec<&'static str>,
}

impl Cuts {
    fn list(&mut self, name: &'static str, items: Items) -> Value {
        let (mut entries, mut size) = (Vec::new(), 0);
        for item in items {
            if size > self.room {
                if !self.lists.contains(&name) {
                    self.lists.push(name);
                }
                break;
            }
            let entry = self.entry(item);
            size += entry.to_string().len();
            entries.push(entry);
        }
        entries.into()
    }

    fn entry(&mut self, item: Item) -> Value {
        match item {
            Item::Heading { level, text } => json!({ "level": level, "text": short(text) }),
            Item::Link { text, href } => json!({ "text": short(text), "href": short(href) }),
            Item::Form { action, method, fields } => {
                let method = ["post", "dialog"].into_iter().find(|known| method.eq_ignore_ascii_case(known));
                json!({ "action": short(action), "method": method.unwrap_or("get"), "fields": self.list("fields", fields) })
            }
            Item::Field { tag, text, attributes, disabled, checked } => {
                let attribute = |(name, value): (&str, String)| (name.to_owned(), short(value).into());
                json!({
                    "tag": tag,
                    "text": short(text),
                    "attributes": attributes.into_iter().map(attribute).collect::<Map<_, _>>(),
                    "disabled": disabled,
                    "checked": checked,
                })
            }
        }
    }
}

fn short(text: String) -> String {
    shortened(text, LONGEST_STRING)
}

#[cfg(test)]
mod tests {
    use std::iter::{empty, once, repeat_with};

    use super::super::model::Viewport;
    use super::*;

    fn blank() -> Summary {
        Summary {
            url: "https://shop.test/".into(),
            title: "Shop".into(),
            language: Some(String::new()),
            text: String::new(),
            headings: Box::new(empty()),
            forms: Box::new(empty()),
            links: None,
            viewport: Viewport::default(),
        }
    }

    fn link() -> Item {
        Item::Link { text: "Go".into(), href: "/x".into() }
    }

    fn field() -> Item {
        let attributes = vec![("name", "item".into())];
        Item::Field { tag: "input".into(), text: "Tea".into(), attributes, disabled: false, checked: true }
    }

    fn form(method: &str, fields: Items) -> Item {
        Item::Form { action: "/send".into(), method: method.into(), fields }
    }

    fn write(summary: Summary, offset: u32, max_chars: u32) -> (Value, Vec<String>) {
        of(summary, Window::new(offset, max_chars).unwrap()).unwrap()
    }

    #[test]
    fn a_small_page_comes_whole() {
        let summary = Summary {
            language: Some("de".into()),
            text: "Hello".into(),
            headings: Box::new(once(Item::Heading { level: 2, text: "Hello".into() })),
            forms: Box::new(
                [form("POST", Box::new(once(field()))), form("put", Box::new(empty()))].into_iter(),
            ),
            links: Some(Box::new(once(link()))),
            viewport: Viewport { width: 800.0, height: 600.0, scroll_x: 0.4, scroll_y: 9.5 },
            ..blank()
        };
        let field = json!({ "tag": "input", "text": "Tea", "attributes": { "name": "item" }, "disabled": false, "checked": true });
        let expected = json!({
            "url": "https://shop.test/", "title": "Shop", "language": "de", "text": "Hello",
            "headings": [{ "level": 2, "text": "Hello" }],
            "forms": [
                { "action": "/send", "method": "post", "fields": [field] },
                { "action": "/send", "method": "get", "fields": [] },
            ],
            "links": [{ "text": "Go", "href": "/x" }],
            "viewport": { "width": 800, "height": 600, "scrollX": 0, "scrollY": 10 },
        });
        assert_eq!(write(summary, 0, 100), (expected, Vec::new()));
    }

    #[test]
    fn a_long_string_is_shortened_and_an_empty_language_is_none() {
        let (json, _) = write(Summary { title: "é".repeat(2001), ..blank() }, 0, 100);
        assert_eq!(json["title"], "é".repeat(2000) + "…");
        assert_eq!((json.get("language"), json.get("links")), (Some(&Value::Null), None));
    }

    #[test]
    fn an_endless_list_is_read_only_as_far_as_it_has_room_and_is_named() {
        for (max_chars, room) in [(100, 10_000), (50_000, 50_000)] {
            let forms = Box::new(repeat_with(|| form("", Box::new(repeat_with(field)))));
            let (json, remarks) =
                write(Summary { forms, links: Some(Box::new(repeat_with(link))), ..blank() }, 0, max_chars);
            assert_eq!(
                json["links"].as_array().unwrap().len(),
                room / json["links"][0].to_string().len() + 1
            );
            assert_eq!(
                remarks,
                ["there are more fields and forms and links; raise max_chars or pass a selector"]
            );
        }
    }

    #[test]
    fn the_parts_of_the_text_add_up() {
        let whole = "😀 word ".repeat(40);
        let (mut text, mut next) = (String::new(), Some(0));
        while let Some(offset) = next {
            let (json, remarks) = write(Summary { text: whole.clone(), ..blank() }, offset, 100);
            let part = json["text"].as_str().unwrap();
            assert!(part.encode_utf16().count() <= 100);
            text.push_str(part);
            next = remarks.first().map(|remark| remark.split_once("offset=").unwrap().1.parse().unwrap());
        }
        assert_eq!(text, whole);
    }
}
