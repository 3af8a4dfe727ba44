//! CSS as a flat list of tokens, by Firefox's own tokenizer, so that escapes and comments hide nothing.

use cssparser::{ParseError, Parser, Token};

const MOST_TOKENS: usize = 100_000;

pub struct Lexeme<'a> {
    pub token: Token<'a>,
    /// The byte at which it starts.
    pub start: usize,
    /// How many functions and brackets are open around it.
    pub depth: usize,
}

/// Leaves out white space, comments and closing brackets. `None` if it is absurdly long or deep.
pub fn lex(text: &str) -> Option<Vec<Lexeme<'_>>> {
    let mut lexemes = Vec::new();
    collect(&mut Parser::new(text), 0, &mut lexemes).ok()?;
    Some(lexemes)
}

fn collect<'a>(
    parser: &mut Parser<'a>,
    depth: usize,
    all: &mut Vec<Lexeme<'a>>,
) -> Result<(), ParseError<()>> {
    loop {
        parser.skip_whitespace();
        let start = parser.position().byte_index();
        let Ok(token) = parser.next().cloned() else { return Ok(()) };
        if all.len() == MOST_TOKENS {
            return Err(ParseError::unexpected_token());
        }
        let opens = matches!(
            token,
            Token::Function(_)
                | Token::ParenthesisBlock
                | Token::SquareBracketBlock
                | Token::CurlyBracketBlock
        );
        all.push(Lexeme { token, start, depth });
        if opens {
            parser.parse_nested_block(|inner| collect(inner, depth + 1, all))?;
        }
    }
}

/// The tokens inside the function or bracket at `index`.
pub fn inside<'a, 'b>(all: &'b [Lexeme<'a>], index: usize) -> impl Iterator<Item = &'b Token<'a>> {
    all[index + 1..].iter().take_while(move |inner| inner.depth > all[index].depth).map(|inner| &inner.token)
}

/// Whether `word` is in a list that spaces separate.
pub fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry.eq_ignore_ascii_case(word))
}
