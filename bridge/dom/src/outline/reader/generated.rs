//! The text that CSS puts before and after an element.

use cssparser::Token;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::guard::secrets;
use crate::node::css;

#[wasm_bindgen(raw_module = "#bridge/dom/js/generated.ts")]
extern "C" {
    #[wasm_bindgen(catch, js_name = mayHaveGeneratedWords)]
    fn may_have_words(element: &Element) -> Result<bool, JsValue>;
    #[wasm_bindgen(catch, js_name = generatedContent)]
    fn generated_content(element: &Element) -> Result<String, JsValue>;
}

/// Arrows, stars and separators are left out, since they would only keep a name from matching.
pub fn words(element: &Element) -> [String; 2] {
    if may_have_words(element) != Ok(true) {
        return Default::default();
    }
    texts(element).map(|text| if text.contains(char::is_alphanumeric) { text } else { String::new() })
}

/// Anything legible, which the glyph of an icon font is not.
pub fn sign(element: &Element) -> Option<String> {
    let is_icon = |sign: &str| sign.contains(|glyph| ('\u{e000}'..='\u{f8ff}').contains(&glyph));
    texts(element).into_iter().find(|sign| !sign.trim().is_empty() && !is_icon(sign))
}

fn texts(element: &Element) -> [String; 2] {
    let both = generated_content(element).unwrap_or_default();
    let (before, after) = both.split_once('\n').unwrap_or_default();
    let attribute = |name: &str| secrets::attribute(element, name).unwrap_or_default();
    [before, after].map(|value| spoken(value, &attribute))
}

/// The text in a value of `content`, or the alternative that follows its `/`.
fn spoken(value: &str, attribute: &dyn Fn(&str) -> String) -> String {
    let (all, mut text) = (css::lex(value).unwrap_or_default(), String::new());
    for (index, lexeme) in all.iter().enumerate().filter(|(_, lexeme)| lexeme.depth == 0) {
        match (&lexeme.token, css::inside(&all, index).next()) {
            (Token::QuotedString(piece), _) => text.push_str(piece),
            (Token::Function(function), Some(Token::Ident(name))) if &**function == "attr" => {
                text.push_str(&attribute(name));
            }
            (Token::Delim('/'), _) => text.clear(),
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::spoken;

    #[test]
    fn generated_text_is_its_strings_or_their_alternative() {
        for (value, text) in [
            (r#""Go \"to\" " url("a/b.png")"#, "Go \"to\" "),
            (r#""★" / "Step " attr(data-n)"#, "Step <data-n>"),
            (r#""x" / """#, ""),
            ("none", ""),
        ] {
            assert_eq!(spoken(value, &|name| format!("<{name}>")), text);
        }
    }
}
