use super::condition::Matcher;
use super::{Condition, Fault, MAX_CHARS, Operator, Predicate};

type Node = super::Node<Matcher>;

const MAX_DEPTH: usize = 50;

pub(super) fn parse(text: &str) -> Result<Node, Fault> {
    if text.chars().count() > MAX_CHARS {
        let problem = format!("an expression has at most {MAX_CHARS} characters");
        return Err(Fault { problem, position: MAX_CHARS + 1 });
    }
    let mut parser = Parser { text, rest: text.trim_start(), depth: 0 };
    let node = parser.any()?;
    if parser.rest.is_empty() { Ok(node) } else { Err(parser.fault("expected AND, OR or the end")) }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    /// What is still to read. Never starts with white space.
    rest: &'a str,
    depth: usize,
}

impl Parser<'_> {
    fn any(&mut self) -> Result<Node, Fault> {
        self.joined("or", Operator::Or, Self::all)
    }

    fn all(&mut self) -> Result<Node, Fault> {
        self.joined("and", Operator::And, Self::negatable)
    }

    fn joined(
        &mut self,
        word: &str,
        operator: Operator,
        operand: fn(&mut Self) -> Result<Node, Fault>,
    ) -> Result<Node, Fault> {
        let mut children = vec![operand(self)?];
        while self.take_word(word) {
            children.push(operand(self)?);
        }
        Ok(if children.len() == 1 { children.remove(0) } else { Node::group(operator, children) })
    }

    fn negatable(&mut self) -> Result<Node, Fault> {
        let mut negated = false;
        while self.take_word("not") {
            negated = !negated;
        }
        let node = self.operand()?;
        Ok(if negated { negate(node) } else { node })
    }

    fn operand(&mut self) -> Result<Node, Fault> {
        if self.take_word("true") {
            return Ok(Node::group(Operator::Nor, Vec::new()));
        }
        if self.take_word("false") {
            return Ok(Node::group(Operator::Or, Vec::new()));
        }
        if self.rest.starts_with('(') {
            return self.bracketed();
        }
        let Some(predicate) = Predicate::ALL.into_iter().find(|known| self.take_word(known.name())) else {
            return Err(self.fault("expected host, glob, regex, scheme, TRUE, FALSE, NOT or ("));
        };
        self.expect('(')?;
        let at_value = *self;
        let matcher = Matcher::new(Condition { predicate, value: self.string()? });
        let matcher = matcher.map_err(|problem| at_value.fault(&problem))?;
        self.expect(')')?;
        Ok(Node::Condition(matcher))
    }

    fn bracketed(&mut self) -> Result<Node, Fault> {
        if self.depth == MAX_DEPTH {
            return Err(self.fault(&format!("brackets nest at most {MAX_DEPTH} deep")));
        }
        self.expect('(')?;
        self.depth += 1;
        let inner = self.any()?;
        self.depth -= 1;
        self.expect(')')?;
        Ok(match inner {
            Node::Condition(_) => Node::group(Operator::Or, vec![inner]),
            group => group,
        })
    }

    fn string(&mut self) -> Result<String, Fault> {
        if !self.rest.starts_with('"') {
            return Err(self.fault("expected a value in straight double quotes"));
        }
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter();
        match strings.next() {
            Some(Ok(value)) => {
                self.skip(strings.byte_offset());
                Ok(value)
            }
            Some(Err(cause)) if !cause.is_eof() => {
                Err(self.fault("this value is not a JSON string; write a backslash as \\\\"))
            }
            _ => Err(self.fault("this value has no closing quote")),
        }
    }

    fn take_word(&mut self, word: &str) -> bool {
        let after = self.rest.trim_start_matches(|char: char| char.is_ascii_alphanumeric() || char == '_');
        let found = self.rest[..self.rest.len() - after.len()].eq_ignore_ascii_case(word);
        if found {
            self.skip(word.len());
        }
        found
    }

    fn expect(&mut self, bracket: char) -> Result<(), Fault> {
        if !self.rest.starts_with(bracket) {
            return Err(self.fault(&format!("expected {bracket}")));
        }
        self.skip(1);
        Ok(())
    }

    fn skip(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    fn fault(&self, problem: &str) -> Fault {
        let read = &self.text[..self.text.len() - self.rest.len()];
        Fault { problem: problem.to_owned(), position: read.chars().count() + 1 }
    }
}

/// One exclusion, or none, makes a NOR, so that a second one in its group is left out too.
fn negate(node: Node) -> Node {
    match node {
        Node::Condition(_) => Node::group(Operator::Nor, vec![node]),
        Node::Group { operator, children } => {
            let opposite = match operator {
                Operator::Or => Operator::Nor,
                Operator::And => Operator::Nand,
                Operator::Nand => Operator::And,
                Operator::Nor => Operator::Or,
            };
            Node::group(opposite, children)
        }
    }
}
