//! Where a selector says `:hover`, and what it says that of.

use cssparser::Token;

use crate::node::css::{self, Lexeme};

const HOVER: &str = ":hover";

/// The element that a `:hover` is about.
#[derive(Debug, PartialEq)]
pub enum Subject<'a> {
    /// One of the sheet's own tree, which also fits this compound selector. That may be empty.
    Own(&'a str),
    /// In `:host()`.
    Host,
    /// In `::slotted()`.
    Slotted,
}

/// The selector with each `:hover` also matching what `also` gives for it, at the same specificity. `None` if
/// that changes nothing.
pub fn widened(selector: &str, also: &mut dyn FnMut(Subject) -> Option<String>) -> Option<String> {
    let all = css::lex(selector)?;
    let (mut result, mut copied) = (String::new(), 0);
    for (index, lexeme) in all.iter().enumerate() {
        let names_hover = |next: &Lexeme| matches!(&next.token, Token::Ident(name) if *name == "hover");
        if lexeme.token == Token::Colon
            && all.get(index + 1).is_some_and(names_hover)
            && selector[lexeme.start..].starts_with(HOVER)
            && let Some(others) = subject(selector, &all[..=index]).and_then(&mut *also)
        {
            result += &format!("{}:is({HOVER},:where({others}))", &selector[copied..lexeme.start]);
            copied = lexeme.start + HOVER.len();
        }
    }
    (copied > 0).then(|| result + &selector[copied..])
}

/// `upto` ends with the colon. `None` for a pseudo-element, which no other selector can name.
fn subject<'a>(selector: &'a str, upto: &[Lexeme]) -> Option<Subject<'a>> {
    let (colon, before) = upto.split_last()?;
    match before.iter().rfind(|outer| outer.depth < colon.depth).map(|outer| &outer.token) {
        Some(Token::Function(name)) if *name == "host" => return Some(Subject::Host),
        Some(Token::Function(name)) if *name == "slotted" => return Some(Subject::Slotted),
        _ => {}
    }
    // `a:not(:hover)` is about the `a`.
    if let [outer @ .., Lexeme { token: Token::Function(name), .. }] = before
        && matches!(&**name, "not" | "is" | "where")
        && [":hover)", ":hover,"].iter().any(|alone| selector[colon.start..].starts_with(alone))
    {
        return subject(selector, outer);
    }
    let mut start = colon.start;
    let same_level =
        before.iter().rev().take_while(|it| it.depth >= colon.depth).filter(|it| it.depth == colon.depth);
    for lexeme in same_level {
        if selector[..start].ends_with(' ')
            || matches!(lexeme.token, Token::Comma | Token::Delim('>' | '+' | '~'))
        {
            break;
        }
        if lexeme.token == Token::Colon && selector[lexeme.start..].starts_with("::") {
            return None;
        }
        start = lexeme.start;
    }
    Some(Subject::Own(&selector[start..colon.start]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subjects(selector: &str) -> Vec<String> {
        let mut found = Vec::new();
        widened(selector, &mut |subject| {
            found.push(if let Subject::Own(compound) = subject {
                compound.to_owned()
            } else {
                format!("{subject:?}")
            });
            None
        });
        found
    }

    #[test]
    fn each_hover_is_found_with_its_compound() {
        for (selector, expected) in [
            ("ul > li.row:hover .x, a:hover::after", &["li.row", "a"][..]),
            (r".group:hover .group-hover\:block, .hover\:hover", &[".group"]),
            ("a:not(.b .c)[d=\":hover\"]:hover", &["a:not(.b .c)[d=\":hover\"]"]),
            (".row:not(:hover) b, .a :hover, a+b:hover", &[".row", "", "b"]),
            ("a:is(:hover, :focus), b:is(:hover > i)", &["a", ""]),
            ("li:has(> a:hover), &:hover", &["a", "&"]),
            (":host(.a:hover) b, ::slotted(a:hover)", &["Host", "Slotted"]),
            ("x-a::part(b):hover, ::-webkit-scrollbar:hover, a:hovered", &[]),
        ] {
            assert_eq!(subjects(selector), expected, "{selector}");
        }
    }

    #[test]
    fn only_what_has_another_match_changes() {
        let mut for_rows = |subject: Subject| (subject == Subject::Own(".é")).then(|| "#x".to_owned());
        assert_eq!(
            widened("a:hover, .é:hover > b", &mut for_rows).unwrap(),
            "a:hover, .é:is(:hover,:where(#x)) > b"
        );
        assert_eq!(widened("a:hover", &mut for_rows), None);
    }
}
