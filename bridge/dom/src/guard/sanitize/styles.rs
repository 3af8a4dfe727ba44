//! Which CSS declarations may stay.

use cssparser::Token;

use super::Terms;
use super::addresses::is_embedded;
use crate::node::css::{inside, lex, listed};

/// These read attributes or other elements, call a script, or make up what no token names.
const FUNCTIONS: &str = "attr ident element -moz-element paint src image";

/// These take plain strings as addresses.
const IMAGE_SETS: &str = "image-set -webkit-image-set";

/// These would make a script or style element editable.
const EDITING: &str = "user-modify -webkit-user-modify -moz-user-modify";

/// These give names that the whole page sees, or steer its scrolling.
const PAGE_WIDE: [&str; 8] = [
    "anchor-name",
    "app-region",
    "scroll-initial-target",
    "scroll-snap-align",
    "scroll-timeline",
    "timeline-scope",
    "view-timeline",
    "view-transition",
];

impl Terms {
    /// `property` is in CSS's own spelling.
    pub fn allows_declaration(&self, property: &str, value: &str) -> bool {
        let property = property.to_ascii_lowercase();
        let is_page_wide =
            PAGE_WIDE.iter().any(|start| property.trim_start_matches("-webkit-").starts_with(start));
        !(listed(EDITING, &property) || (self.confined && is_page_wide))
            && self.allows_value(value, property.starts_with("--"))
    }

    /// A custom property is held to more, since a style sheet from anywhere may use it as an address.
    pub(super) fn allows_value(&self, value: &str, is_custom: bool) -> bool {
        let may_load = |address: &str| match is_custom {
            true => is_embedded(address),
            false => address.starts_with('#') || self.home.may_load(address),
        };
        let Some(all) = lex(value) else { return false };
        all.iter().enumerate().all(|(index, lexeme)| match &lexeme.token {
            Token::UnquotedUrl(address) => may_load(address),
            Token::Function(name) if listed("url", name) || listed(IMAGE_SETS, name) => inside(&all, index)
                .all(|token| match token {
                    Token::QuotedString(address) => may_load(address),
                    Token::Function(name) => listed("url type", name),
                    _ => true,
                }),
            Token::Function(name) => !listed(FUNCTIONS, name),
            Token::QuotedString(text) => !(is_custom && self.home.is_elsewhere(text)),
            // Such a select shows its options, styled as given, above the whole page.
            Token::Ident(word) => !listed("base-select", word),
            // Braces would start a nested rule, after which a browser reads on as if at a new declaration.
            Token::BadUrl(_) | Token::BadString(_) | Token::CurlyBracketBlock => false,
            _ => true,
        })
    }

    /// The text of a `style` attribute without the declarations that may not stay.
    pub(super) fn filter_style(&self, text: &str) -> String {
        let Some(all) = lex(text) else { return String::new() };
        let mut kept = String::new();
        let mut start = 0;
        for declaration in all.split_inclusive(|lexeme| lexeme.depth == 0 && lexeme.token == Token::Semicolon)
        {
            let last = declaration.last().filter(|last| last.depth == 0 && last.token == Token::Semicolon);
            let end = last.map_or(text.len(), |semicolon| semicolon.start + 1);
            let stays = match declaration {
                [name, colon, ..] if colon.token == Token::Colon => {
                    matches!(&name.token, Token::Ident(name) if self.allows_declaration(name, &text[colon.start + 1..end]))
                }
                [only] => only.token == Token::Semicolon,
                _ => false,
            };
            if stays {
                kept.push_str(&text[start..end]);
            }
            start = end;
        }
        kept + &text[start..]
    }
}
