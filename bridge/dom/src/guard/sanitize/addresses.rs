//! Which addresses sanitized markup and styles may name.

use web_sys::{Node, Url};

use crate::node::css::listed;
use crate::node::native::Native;

/// Where the document that is written to has its home.
pub struct Home {
    base: String,
    origin: String,
}

impl Home {
    pub fn of(node: &Node) -> Self {
        let window = node.dom_owner_document().and_then(|document| document.dom_default_view());
        let origin = window.map(|window| window.origin()).unwrap_or_default();
        Self { base: node.dom_base_uri().ok().flatten().unwrap_or_default(), origin }
    }

    /// Relative addresses resolve against `<base>`, which may itself be elsewhere.
    fn resolve(&self, address: &str) -> Option<Url> {
        Url::new_with_base(address, &self.base).ok()
    }

    pub fn is_own(&self, address: &str) -> bool {
        self.origin != "null" && self.resolve(address).is_some_and(|url| url.origin() == self.origin)
    }

    pub fn is_elsewhere(&self, address: &str) -> bool {
        address.contains(['/', '\\', ':'])
            && self.has_scheme(address, "http: https:")
            && !self.is_own(address)
    }

    /// For what the browser loads unasked.
    pub fn may_load(&self, address: &str) -> bool {
        is_embedded(address) || self.is_own(address)
    }

    /// For what only a click follows.
    pub fn may_link(&self, address: &str) -> bool {
        address.starts_with('#') || self.has_scheme(address, "http: https: mailto: tel:")
    }

    fn has_scheme(&self, address: &str, schemes: &str) -> bool {
        self.resolve(address).is_some_and(|url| listed(schemes, &url.protocol()))
    }

    /// An address in a `srcset` starts at a word or after a comma, and may hold commas. Each such tail is
    /// tested, so that this need not agree with the browser on which they are.
    pub fn may_load_set(&self, srcset: &str) -> bool {
        const MOST_COMMAS: usize = 16;
        srcset.split_ascii_whitespace().all(|word| {
            let mut tails = word.match_indices(',').map(|(at, _)| &word[at + 1..]);
            word.matches(',').count() <= MOST_COMMAS
                && self.may_load(word)
                && tails.all(|tail| self.may_load(tail))
        })
    }
}

/// A `data:` address of media. With a fragment, an SVG could serve as a filter or mask that loads images.
pub fn is_embedded(address: &str) -> bool {
    ["data:image/", "data:audio/", "data:video/"].iter().any(|start| address.starts_with(start))
        && !address.contains('#')
}
