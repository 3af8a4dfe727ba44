//! Which entries of an index a locator means.

use dombridge_protocol::role::{FIELDS, is_named_by_content};
use dombridge_protocol::{Part, Pattern};

use super::index::{Entry, Index};
use crate::node::text::{collapsed, folded};

/// How well an entry matches. Only the best count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Name,
    Inside,
    PartOfName,
    PartInside,
}

/// For each entry.
pub type Fits = Vec<Option<Fit>>;

pub struct Matches {
    pub entries: Vec<usize>,
    pub is_exact: bool,
}

/// The part of a chain that matches nothing, and the entries in which it was looked for.
pub struct Miss {
    pub part: usize,
    pub scopes: Vec<usize>,
}

/// What one part of a chain asks for.
pub struct Criterion {
    pub fits: Fits,
    /// It names a text and no role.
    pub is_text: bool,
}

impl Criterion {
    pub fn of_line(index: &Index, pattern: &Pattern, is_last: bool) -> Self {
        Self { fits: fits(index, pattern, is_last), is_text: pattern.role.is_none() }
    }
}

/// `None` unless all parts are lines.
pub fn criteria_of_lines(index: &Index, parts: &[Part]) -> Option<Vec<Criterion>> {
    let criterion = |(rank, part): (usize, &Part)| match part {
        Part::Line(pattern) => Some(Criterion::of_line(index, pattern, rank + 1 == parts.len())),
        _ => None,
    };
    parts.iter().enumerate().map(criterion).collect()
}

/// Follows a chain. `is_item` tells an entry that is one of several alike, such as a row.
pub fn follow(
    index: &Index,
    criteria: &[Criterion],
    is_item: &dyn Fn(usize) -> bool,
) -> Result<Matches, Miss> {
    let mut found = Matches { entries: Vec::new(), is_exact: true };
    for (part, criterion) in criteria.iter().enumerate() {
        let mut scopes = std::mem::take(&mut found.entries);
        if part > 0 && criteria[part - 1].is_text {
            widen(index, &mut scopes, &criterion.fits, is_item);
        }
        let mut in_scope = vec![part == 0; index.entries.len()];
        for &scope in &scopes {
            in_scope[scope + usize::from(!criterion.is_text)..index.entries[scope].end].fill(true);
        }
        let fit = |at: usize| criterion.fits[at].filter(|_| in_scope[at]);
        let Some(best) = (0..in_scope.len()).filter_map(fit).min() else { return Err(Miss { part, scopes }) };
        found.entries = (0..in_scope.len()).filter(|&at| fit(at) == Some(best)).collect();
        found.is_exact &= best <= Fit::Inside;
    }
    Ok(found)
}

/// A text stands for what is around it, as far out as it takes to hold the next part, but never for a neighbour of
/// its own item: `"Ada" >> button "Delete"` must not find the button of Bo.
fn widen(index: &Index, scopes: &mut [usize], next: &Fits, is_item: &dyn Fn(usize) -> bool) {
    let wanted: Vec<_> = (0..next.len()).filter(|&at| next[at].is_some()).collect();
    let holds_next = |around: usize| {
        wanted.get(wanted.partition_point(|&at| at <= around)).is_some_and(|&at| index.holds(around, at))
    };
    for scope in scopes {
        *scope =
            index.lineage(*scope).find(|&around| holds_next(around) || is_item(around)).unwrap_or(*scope);
    }
}

fn fits(index: &Index, pattern: &Pattern, is_last: bool) -> Fits {
    let has_states = |entry: &Entry| {
        pattern.states.iter().filter(|(key, _)| key != "focused").all(|(key, value)| {
            entry.line.states.iter().any(|state| state.key() == key && state.value() == value.as_deref())
        })
    };
    let is_candidate = |entry: &Entry| {
        pattern.role.as_ref().is_none_or(|role| *role == entry.line.role) && has_states(entry)
    };
    let mut fits: Fits = index.entries.iter().map(|entry| is_candidate(entry).then_some(Fit::Name)).collect();
    // The empty cells of a row say nothing.
    let names = pattern.names.iter().map(|name| collapsed(name));
    for name in names.filter(|name| !name.is_empty() || pattern.names.len() == 1) {
        let occurrence = Occurrence::of(index, &name);
        let by_name = match pattern.role {
            Some(_) => occurrence.in_lines(index, &name, is_last),
            None => occurrence.innermost(index),
        };
        fits.iter_mut().zip(by_name).for_each(|(fit, other)| *fit = fit.zip(other).map(|(a, b)| a.max(b)));
    }
    if !pattern.names.is_empty() {
        keep_innermost(index, &mut fits);
    }
    fits
}

/// A list item also holds the text of the items within it, which are the better match.
fn keep_innermost(index: &Index, fits: &mut Fits) {
    let mut best_inside: Fits = vec![None; fits.len()];
    for (at, entry) in index.entries.iter().enumerate().rev() {
        let best = fits[at].into_iter().chain(best_inside[at]).min();
        let is_by_text =
            entry.line.name.is_empty() || matches!(fits[at], Some(Fit::Inside | Fit::PartInside));
        if is_by_text && best_inside[at].is_some() && best_inside[at] <= fits[at] {
            fits[at] = None;
        }
        if let Some(parent) = entry.parent {
            best_inside[parent] = best_inside[parent].into_iter().chain(best).min();
        }
    }
}

/// For each entry, whether its name or its text is the wanted one, and whether it has that as a part.
struct Occurrence {
    exact: Vec<bool>,
    partial: Vec<bool>,
}

impl Occurrence {
    fn of(index: &Index, wanted: &str) -> Self {
        let part = folded(wanted);
        let starts: Vec<_> = folded(&index.text).match_indices(&part).map(|(at, _)| at).collect();
        let has_part = |Entry { line, text, .. }: &Entry| {
            let next = starts.get(starts.partition_point(|&start| start < text.start));
            next.is_some_and(|start| start + part.len() <= text.end) || folded(&line.name).contains(&part)
        };
        let is_it = |entry: &Entry| entry.line.name == wanted || index.text_at(&entry.text) == wanted;
        let mut exact: Vec<_> = index.entries.iter().map(is_it).collect();
        index
            .runs
            .iter()
            .filter(|run| index.text_at(&run.text) == wanted)
            .for_each(|run| exact[run.owner] = true);
        Self { exact, partial: index.entries.iter().map(has_part).collect() }
    }

    fn in_lines(self, index: &Index, wanted: &str, is_last: bool) -> Fits {
        let (exact, partial) = (below(index, &self.exact), below(index, &self.partial));
        let part = folded(wanted);
        let fit = |(at, Entry { line, .. }): (usize, &Entry)| {
            // An outline shows the text of a line that has no name, but that of a field is its value.
            let shows_text = line.name.is_empty() && !FIELDS.contains(&&*line.role);
            let looks_inside = shows_text || !is_last;
            if line.name == wanted || shows_text && index.label(at) == wanted && line.role != "row" {
                Some(Fit::Name)
            } else if looks_inside && (self.exact[at] || exact[at]) {
                Some(Fit::Inside)
            } else if self.partial[at] && folded(&line.name).contains(&part) {
                Some(Fit::PartOfName)
            } else {
                let may = looks_inside || is_named_by_content(&line.role);
                (may && (self.partial[at] || partial[at])).then_some(Fit::PartInside)
            }
        };
        index.entries.iter().enumerate().map(fit).collect()
    }

    fn innermost(self, index: &Index) -> Fits {
        let mut fits = vec![None; index.entries.len()];
        for (has, fit) in [(self.partial, Fit::PartOfName), (self.exact, Fit::Name)] {
            let deeper = below(index, &has);
            let found = (0..has.len()).filter(|&at| has[at] && !deeper[at]);
            found.filter_map(|at| index.entries[at].stands_for).for_each(|at| fits[at] = Some(fit));
        }
        fits
    }
}

/// For each entry, whether one of its descendants `has` it. What a select merely offers is not the text of its row.
fn below(index: &Index, has: &[bool]) -> Vec<bool> {
    let mut below = vec![false; has.len()];
    for (at, entry) in index.entries.iter().enumerate().rev() {
        if let Some(parent) = entry.parent.filter(|_| entry.line.role != "option" || !entry.text.is_empty()) {
            below[parent] |= has[at] || below[at];
        }
    }
    below
}
