//! From a selector to elements.

use dombridge_policy::Permit;
use dombridge_protocol::{Code, Error, Result, Spec, excerpt};
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::context::{Caller, Context};
use crate::native::Native;
use crate::{refs, secrets};

/// The first match of a selector or ref, for a tool that is carried out outside the engine.
pub fn select(permit: &Permit, tool: &Spec, selector: &str) -> Result<Element> {
    Context::new(&Caller::default(), permit, tool)?.require(selector)
}

impl Context<'_> {
    pub fn first(&self, selector: &str) -> Result<Option<Element>> {
        match refs::resolve(selector) {
            Some(element) => element.map(Some),
            None => {
                self.document.dom_query_selector(&secrets::blind(selector)?).map_err(|_| invalid(selector))
            }
        }
    }

    pub fn require(&self, selector: &str) -> Result<Element> {
        self.first(selector)?.ok_or_else(|| {
            Code::NoMatch.error(format!("nothing matches \"{}\"; check the selector", excerpt(selector)))
        })
    }

    pub fn all(&self, selector: &str) -> Result<Vec<Element>> {
        if let Some(element) = refs::resolve(selector) {
            return Ok(vec![element?]);
        }
        let nodes = self
            .document
            .dom_query_selector_all(&secrets::blind(selector)?)
            .map_err(|_| invalid(selector))?;
        Ok((0..nodes.length()).filter_map(|index| nodes.get(index)).map(JsCast::unchecked_into).collect())
    }
}

fn invalid(selector: &str) -> Error {
    let selector = excerpt(selector);
    Code::InvalidSelector.error(format!("\"{selector}\" is not a selector; use CSS, or a ref such as @e12"))
}
