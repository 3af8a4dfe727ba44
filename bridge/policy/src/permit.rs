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

/// What the side that decides says about one call. It is only a message: the engine does not take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub effect: Effect,
    pub scope: Scope,
    /// HTML and styles go in as given.
    pub raw: bool,
    pub may_read: bool,
}

/// Leave to carry out one call. Other crates can neither build one nor read one from a message:
///
/// ```compile_fail,E0423
/// fn forge(decision: dombridge_policy::Decision) -> dombridge_policy::Permit {
///     dombridge_policy::Permit(decision)
/// }
/// ```
///
/// ```compile_fail,E0277
/// fn read<T: serde::de::DeserializeOwned>() {}
/// read::<dombridge_policy::Permit>();
/// ```
#[derive(Debug, PartialEq, Eq)]
pub struct Permit(Decision);

impl Permit {
    pub(crate) fn new(decision: Decision) -> Result<Self> {
        if decision.scope == Scope::Sandbox && decision.effect == Effect::Navigate {
            return Err(
                Code::Denied.error("strict mode does not navigate or reload the page; that needs loose mode")
            );
        }
        Ok(Self(decision))
    }

    /// For the content script's port alone. Only that crate asks for the feature, and since Cargo shares
    /// features across a workspace, `clippy.toml` bans every other call.
    #[cfg(feature = "from-background")]
    pub fn from_background(decision: Decision) -> Result<Self> {
        Self::new(decision)
    }

    /// Fails for a tool with another effect than the one that was decided on.
    pub fn cover(&self, tool: &Spec) -> Result<()> {
        if self.0.effect == tool.effect {
            return Ok(());
        }
        Err(Code::Denied.error(format!("{} was not what was permitted; make the call again", tool.name)))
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
