//! What to tell a caller whose locator matches nothing, or too much.

use dombridge_protocol::role::is_cell;
use dombridge_protocol::{Code, Error, Locator, Part, Pattern, Ref};

use super::index::Index;
use super::matching::Miss;
use crate::node::text::{folded, shortened};
use crate::outline::model::quoted;

const MOST_LISTED: usize = 5;
const MOST_NEAREST: usize = 3;
const LONGEST_LABEL: usize = 60;

pub struct Adviser<'a> {
    pub index: &'a Index,
    pub locator: &'a Locator,
    pub parts: &'a [Part],
    pub ref_of: &'a dyn Fn(usize) -> Ref,
}

impl Adviser<'_> {
    pub fn ambiguous(&self, matches: &[usize]) -> Error {
        let listed = &matches[..matches.len().min(MOST_LISTED)];
        let texts: Vec<_> = listed.iter().map(|&at| self.texts_near(at, matches)).collect();
        let differ = listed.iter().any(|&at| self.line(at) != self.line(listed[0]));
        let mut example = None;
        let describe = |(rank, &at): (usize, &usize)| {
            let is_own = |text: &&&str| texts.iter().filter(|near| near.contains(text)).count() == 1;
            let place = self.place(at, matches, texts[rank].iter().find(is_own).copied());
            let href = self.index.entries[at].line.states.iter().find(|state| state.key() == "href");
            let has_twin = listed.iter().any(|&other| other != at && self.line(other) == self.line(at));
            let place = place.filter(|(preposition, _)| *preposition == "in" || has_twin && href.is_none());
            let mut words = if differ { self.line_with_ref(at) } else { (self.ref_of)(at).to_string() };
            match (place, href) {
                (Some((preposition, place)), _) => {
                    words.extend([" ", preposition, " ", &place]);
                    example = example
                        .take()
                        .or((preposition == "in").then(|| format!("{place} >> {}", self.line(at))));
                }
                (None, Some(href)) => words.push_str(&format!(" {href}")),
                (None, None) => {}
            }
            words
        };
        let list = listed.iter().enumerate().map(describe).collect::<Vec<_>>().join(", ");
        let more = if matches.len() > listed.len() { ", …" } else { "" };
        let example = example.unwrap_or_else(|| "a closer locator".to_owned());
        let (count, wanted) = (matches.len(), self.locator.excerpt());
        Code::Ambiguous
            .error(format!("{count} elements match {wanted}: {list}{more}; use a ref, or {example}"))
    }

    pub fn miss(&self, Miss { part, scopes }: &Miss) -> Error {
        let mut message = format!("nothing matches {}", self.locator.excerpt());
        if self.parts.len() > 1 {
            message.push_str(&format!(" at part {}", part + 1));
        }
        let nearest = match &self.parts[*part] {
            Part::Line(pattern) => self.nearest(pattern, scopes),
            _ => Vec::new(),
        };
        if !nearest.is_empty() {
            message.extend(["; nearest: ", &nearest.join(", ")]);
        }
        Code::NoMatch.error(message + "; if it is hidden, first open or hover what holds it")
    }

    /// Those with a similar name, and then those with the same role.
    fn nearest(&self, pattern: &Pattern, scopes: &[usize]) -> Vec<String> {
        let index = self.index;
        let wanted = pairs(&pattern.names.join(" "));
        let mut in_scope = vec![scopes.is_empty(); index.entries.len()];
        scopes.iter().for_each(|&scope| in_scope[scope + 1..index.entries[scope].end].fill(true));
        let mut has_text = vec![false; in_scope.len()];
        index.runs.iter().for_each(|run| has_text[run.owner] = true);
        let mut best: Vec<(usize, usize)> = Vec::new();
        for (at, entry) in index.entries.iter().enumerate().filter(|(at, _)| in_scope[*at]) {
            let has_role = pattern.role.as_deref() == Some(&entry.line.role);
            if !has_role && entry.line.name.is_empty() && !(has_text[at] && entry.stands_for == Some(at)) {
                continue;
            }
            let likeness = Some(likeness(&wanted, &pairs(index.label(at)))).filter(|&percent| percent >= 40);
            let score = likeness.unwrap_or(0) + if has_role { 25 } else { 0 };
            let rank = best.partition_point(|&(other, _)| other >= score);
            if score > 0
                && rank < MOST_NEAREST
                && best.iter().all(|&(_, other)| self.line(other) != self.line(at))
            {
                best.insert(rank, (score, at));
                best.truncate(MOST_NEAREST);
            }
        }
        best.into_iter().map(|(_, at)| self.line_with_ref(at)).collect()
    }

    /// The ancestors that hold no other match, from the inside out.
    fn branch(&self, at: usize, matches: &[usize]) -> Vec<usize> {
        let is_alone =
            |&around: &usize| matches.iter().all(|&other| other == at || !self.index.holds(around, other));
        self.index.lineage(at).skip(1).take_while(is_alone).collect()
    }

    /// The first texts in its branch, or else the one before it.
    fn texts_near(&self, at: usize, matches: &[usize]) -> Vec<&str> {
        let index = self.index;
        let (own, top) = (&index.entries[at].text, self.branch(at, matches).pop().unwrap_or(at));
        let beside =
            index.runs.iter().filter(|run| index.holds(top, run.owner) && !index.holds(at, run.owner));
        let before = index.runs.iter().rev().find(|run| run.text.end <= own.start);
        beside.take(8).chain(before).map(|run| index.text_at(&run.text)).collect()
    }

    fn place(&self, at: usize, matches: &[usize], own_text: Option<&str>) -> Option<(&'static str, String)> {
        let entries = &self.index.entries;
        let is_place =
            |&around: &usize| !entries[around].line.role.is_empty() && !is_cell(&entries[around].line.role);
        let places: Vec<_> = self.branch(at, matches).into_iter().filter(is_place).collect();
        let describe = |&around: &usize| {
            let (role, name) = (&entries[around].line.role, &entries[around].line.name);
            let inside = own_text.filter(|text| self.index.text_at(&entries[around].text).contains(text));
            Some(format!("{role} {}", brief(Some(name.as_str()).filter(|name| !name.is_empty()).or(inside)?)))
        };
        let named = places.iter().find_map(describe).map(|place| ("in", place));
        named.or_else(|| Some(("near", brief(own_text?))))
    }

    fn line(&self, at: usize) -> String {
        let (role, label) = (&self.index.entries[at].line.role, self.index.label(at));
        format!("{role} {}", brief(label)).trim_start().to_owned()
    }

    fn line_with_ref(&self, at: usize) -> String {
        format!("{} {}", self.line(at), (self.ref_of)(at))
    }
}

fn brief(text: &str) -> String {
    quoted(&shortened(text.chars().take(LONGEST_LABEL + 1).collect(), LONGEST_LABEL))
}

/// The pairs of neighbouring letters at the start of a text.
fn pairs(text: &str) -> Vec<(char, char)> {
    let text = folded(&text.chars().take(LONGEST_LABEL).collect::<String>());
    std::iter::once(' ').chain(text.chars()).zip(text.chars().chain([' '])).collect()
}

/// The share of pairs that two texts have in common, in percent.
fn likeness(wanted: &[(char, char)], other: &[(char, char)]) -> usize {
    200 * wanted.iter().filter(|pair| other.contains(pair)).count() / (wanted.len() + other.len())
}
