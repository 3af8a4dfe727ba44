use dombridge_protocol::{Code, Effect, Result, Spec};
use serde::{Deserialize, Serialize};

/// Marks the elements whose contents strict mode may change.
pub const SANDBOX_SELECTOR: &str = "[data-mcp-sandbox]";

/// Where input and writes may land. Reading and scrolling are never confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Document,
    Sandbox,
}

/// Leave to carry out one call.
#[derive(Debug, PartialEq, Eq)]
pub struct Permit(pub(crate) Clearance);

impl Permit {
    /// Fails for a tool with another effect than the one that was decided on.
    pub fn cover(&self, tool: &Spec) -> Result<()> {
        if self.0.effect == tool.effect {
            return Ok(());
        }
        Err(Code::Denied.error(format!("{} was not what was permitted; make the call again", tool.name)))
    }

    pub fn clearance(&self) -> Clearance {
        self.0
    }

    pub fn scope(&self) -> Scope {
        self.0.scope
    }

    /// Whether HTML and styles are cleaned, and scripts, styles and others' widgets are off limits.
    pub fn sanitizes(&self) -> bool {
        !self.0.raw
    }

    /// Whether errors and notices may quote the page.
    pub fn may_quote(&self) -> bool {
        self.0.may_read
    }
}

/// A decision about one call, in the form in which it travels to an engine in another wasm module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clearance {
    pub effect: Effect,
    pub scope: Scope,
    /// HTML and styles go in as given.
    pub raw: bool,
    pub may_read: bool,
}

impl Clearance {
    /// Call this only on a clearance that came from the side that decides.
    pub fn into_permit(self) -> Result<Permit> {
        if self.scope == Scope::Sandbox && self.effect == Effect::Navigate {
            return Err(
                Code::Denied.error("strict mode does not navigate or reload the page; that needs loose mode")
            );
        }
        Ok(Permit(self))
    }
}
