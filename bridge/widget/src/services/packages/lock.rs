//! `pyodide-lock.json`, which says what each package provides and needs.

use dombridge_protocol::{Code, Result};
use serde_json::{Map, Value};

use super::fetch;
use super::listing::{Platform, normalize};

const FILE: &str = "pyodide-lock.json";

pub struct Lock {
    pub info: Platform,
    /// Otherwise it is the one that ships with dombridge, and the index may hold other versions.
    pub is_the_indexes_own: bool,
    packages: Map<String, Value>,
}

impl Lock {
    pub async fn load(index: &str) -> Result<Self> {
        let own = fetch::text(&format!("{index}{FILE}")).await;
        if let Some(lock) = own.and_then(|text| Self::parse(&text, true)) {
            return Ok(lock);
        }
        let shipped = fetch::asset_text(FILE).await.and_then(|text| Self::parse(&text, false));
        shipped.ok_or_else(|| Code::Unavailable.error(format!("could not download {FILE}; run again")))
    }

    fn parse(text: &str, is_the_indexes_own: bool) -> Option<Self> {
        let mut lock: Map<String, Value> = serde_json::from_str(text).ok()?;
        let Value::Object(packages) = lock.remove("packages")? else { return None };
        let field = |name| lock.get("info").and_then(|info| info[name].as_str()).unwrap_or_default();
        Some(Self {
            info: Platform::new(field("python"), field("abi_version")),
            is_the_indexes_own,
            packages,
        })
    }

    fn list(&self, name: &str, field: &str) -> impl Iterator<Item = &str> + use<'_> {
        let list = self.entry(name).and_then(|entry| entry[field].as_array());
        list.into_iter().flatten().filter_map(Value::as_str)
    }

    fn entry(&self, name: &str) -> Option<&Value> {
        let spelt_otherwise = || self.packages.iter().find(|(key, _)| normalize(key) == name).map(|(_, e)| e);
        self.packages.get(name).or_else(spelt_otherwise)
    }

    pub fn provider(&self, import: &str) -> Option<String> {
        let provides = |name: &&String| self.list(name, "imports").any(|provided| provided == import);
        self.packages.keys().find(provides).map(|name| normalize(name))
    }

    pub fn dependencies(&self, name: &str) -> Vec<String> {
        self.list(name, "depends").map(normalize).collect()
    }

    pub fn file_name(&self, name: &str) -> Option<&str> {
        self.entry(name)?["file_name"].as_str()
    }
}
