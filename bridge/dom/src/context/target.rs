//! From a selector to elements.

use dombridge_policy::Permit;
use dombridge_protocol::{Code, Error, Locator, Result, Spec, excerpt};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::{Caller, Context};
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::refs;

/// The first match of a selector or ref, for a tool that is carried out outside the engine.
pub fn select(permit: &Permit, tool: &Spec, selector: &Locator) -> Result<Element> {
    Context::new(&Caller::default(), permit, tool)?.require(selector)
}

impl Context<'_> {
    pub fn first(&self, selector: &Locator) -> Result<Option<Element>> {
        match selector {
            Locator::Ref(wanted) => refs::resolve(*wanted).map(Some),
            Locator::Css(css) => {
                self.document.dom_query_selector(&secrets::blind(css)?).map_err(|_| invalid(css))
            }
        }
    }

    pub fn require(&self, selector: &Locator) -> Result<Element> {
        self.first(selector)?.ok_or_else(|| {
            Code::NoMatch.error(format!("nothing matches \"{}\"; check the selector", selector.excerpt()))
        })
    }

    pub fn all(&self, selector: &Locator) -> Result<Vec<Element>> {
        let css = match selector {
            Locator::Ref(wanted) => return Ok(vec![refs::resolve(*wanted)?]),
            Locator::Css(css) => css,
        };
        let nodes = self.document.dom_query_selector_all(&secrets::blind(css)?).map_err(|_| invalid(css))?;
        Ok((0..nodes.length()).filter_map(|index| nodes.get(index)).map(JsCast::unchecked_into).collect())
    }
}

fn invalid(selector: &str) -> Error {
    let selector = excerpt(selector);
    Code::InvalidSelector.error(format!("\"{selector}\" is not a selector; use CSS, or a ref such as @e12"))
}
