//! `browser_query`: short descriptions for a model, and so the one content tool that cuts.

use dombridge_protocol::catalogue::content::{Queried, QueriedElement, Query};
use dombridge_protocol::{NoticeKind, Result, limits};
use web_sys::Element;

use super::read::{as_object, attributes, tag, text};
use crate::context::Context;
use crate::guard::secrets;
use crate::node::tree;

const MOST_ELEMENTS: usize = 200;
const MOST_CHARS_EACH: usize = 2_000;
const MOST_BYTES: usize = 100_000;

/// Of a text, this much is looked at before its white space is collapsed.
const MOST_SOURCE_CHARS: u32 = 200_000;

/// An element keeps these even if its other attributes have to go.
const CHIEF_ATTRIBUTES: &str = "aria-label aria-describedby href id name placeholder role title type";

pub fn query(cx: &mut Context, Query { selector, limit }: Query) -> Result<Queried> {
    let matches = cx.all(&selector)?;
    let (mut elements, mut bytes, mut shortened) = (Vec::new(), 0, false);
    for element in matches.iter().take(MOST_ELEMENTS.min(limit as usize)) {
        let described = describe(element, &mut shortened)?;
        bytes += described.text.len()
            + described
                .attributes
                .iter()
                .map(|(name, value)| name.len() + limits::size(value))
                .sum::<usize>();
        if bytes > MOST_BYTES && !elements.is_empty() {
            break;
        }
        elements.push(described);
    }
    if elements.len() < matches.len() {
        let (shown, all) = (elements.len(), matches.len());
        cx.notify(NoticeKind::Cut, format!("these are the first {shown} of {all} matches; narrow the selector, or raise limit up to {MOST_ELEMENTS}"));
    }
    if shortened {
        cx.notify(
            NoticeKind::Cut,
            "long texts and attributes are shortened; dom_read and dom_attr give them whole".to_owned(),
        );
    }
    Ok(Queried { elements })
}

fn describe(element: &Element, shortened: &mut bool) -> Result<QueriedElement> {
    const MOST_ATTRIBUTE_BYTES: usize = 10_000;
    let source = text(element)?.trim();
    let start = String::from(source.slice(0, MOST_SOURCE_CHARS));
    let mut text = start.split_whitespace().take(MOST_CHARS_EACH).collect::<Vec<_>>().join(" ");
    *shortened |= shorten(&mut text) || source.length() > MOST_SOURCE_CHARS;

    let (mut attributes, mut bytes) = (attributes(element), 0);
    attributes.retain_mut(|(name, value)| {
        *shortened |= shorten(value);
        bytes += name.len() + value.len();
        let stays = bytes <= MOST_ATTRIBUTE_BYTES || crate::node::css::listed(CHIEF_ATTRIBUTES, name);
        *shortened |= !stays;
        stays
    });
    let checked = tree::is(element, ":checked") && !secrets::is_secret_option(element);
    Ok(QueriedElement {
        tag: tag(element),
        text,
        attributes: as_object(attributes),
        disabled: tree::is(element, ":disabled"),
        checked,
    })
}

/// Returns whether it had to.
fn shorten(text: &mut String) -> bool {
    let Some((end, _)) = text.char_indices().nth(MOST_CHARS_EACH) else { return false };
    text.replace_range(end.., "…");
    true
}
