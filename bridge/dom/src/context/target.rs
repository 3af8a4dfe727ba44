//! From a selector to elements.

use dombridge_policy::Permit;
use dombridge_protocol::{Code, Error, Locator, Part, Result, Spec, role};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::{Caller, Context};
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::{refs, tree};
use crate::outline::FrameReader;
use crate::outline::locate::{Search, invalid};

/// The element that a selector means, for a tool that is carried out outside the engine.
pub fn select(permit: &Permit, tool: &Spec, selector: &Locator) -> Result<Element> {
    Context::new(&Caller::default(), permit, tool)?.require(selector)
}

/// The frame of another origin in which a call should look for its line of an outline, if not in this document.
pub async fn frame_for(
    permit: &Permit,
    selector: &Locator,
    read: &FrameReader<'_>,
) -> Result<Option<Element>> {
    let document = tree::document()?;
    match selector {
        Locator::Outline { parts, .. }
            if permit.may_quote() && selector.anchor().is_none() && tree::has_foreign_frame(&document) =>
        {
            Search::new(&document, selector, parts)?.better_frame(read).await
        }
        _ => Ok(None),
    }
}

impl Context<'_> {
    /// The first match of CSS, or the only one of a line.
    pub fn first(&self, selector: &Locator) -> Result<Option<Element>> {
        match selector {
            Locator::Ref(wanted) => refs::resolve(*wanted).map(Some),
            Locator::Css(css) => {
                self.document.dom_query_selector(&secrets::blind(css)?).map_err(|_| invalid(css))
            }
            Locator::Outline { parts, .. } => match self.search(selector, parts)?.one() {
                Err(Error { code: Code::NoMatch, .. }) => Ok(None),
                found => found.map(Some),
            },
        }
    }

    pub fn require(&self, selector: &Locator) -> Result<Element> {
        if let Locator::Outline { parts, .. } = selector {
            return self.search(selector, parts)?.one();
        }
        self.first(selector)?.ok_or_else(|| {
            let css = selector.excerpt();
            let advice = if role::is_role(&css) {
                format!("a lone word is CSS, so for the role write \"body >> {css}\"")
            } else {
                "check the selector".into()
            };
            Code::NoMatch.error(format!("nothing matches \"{css}\"; {advice}"))
        })
    }

    pub fn all(&self, selector: &Locator) -> Result<Vec<Element>> {
        let css = match selector {
            Locator::Ref(wanted) => return Ok(vec![refs::resolve(*wanted)?]),
            Locator::Outline { parts, .. } => return Ok(self.search(selector, parts)?.all()),
            Locator::Css(css) => css,
        };
        let nodes = self.document.dom_query_selector_all(&secrets::blind(css)?).map_err(|_| invalid(css))?;
        Ok((0..nodes.length()).filter_map(|index| nodes.get(index)).map(JsCast::unchecked_into).collect())
    }

    /// The matches of a write. A part of a name may match far more than was meant, so it must match only one.
    pub fn all_to_change(&self, selector: &Locator) -> Result<Vec<Element>> {
        let Locator::Outline { parts, .. } = selector else { return self.all(selector) };
        let search = self.search(selector, parts)?;
        let matches = search.all();
        if matches.len() > 1 && !search.is_exact() { Ok(vec![search.one()?]) } else { Ok(matches) }
    }

    pub fn has_match(&self, selector: &Locator) -> Result<bool> {
        match selector {
            Locator::Outline { .. } => Ok(!self.all(selector)?.is_empty()),
            _ => Ok(self.first(selector)?.is_some()),
        }
    }

    fn search<'a>(&self, selector: &'a Locator, parts: &'a [Part]) -> Result<Search<'a>> {
        if !self.permit.may_quote() {
            return Err(Code::Denied
                .error("finding an element by its role or text needs READ; ask for that, or use CSS"));
        }
        Search::new(&self.document, selector, parts)
    }
}
