//! Messages between the background and a view: the popup or the options page. `cargo xtask generate` makes
//! their TypeScript types.

use dombridge_authority::expression::{Fault, Node, Sites};
use dombridge_authority::{Rule, Terms};
use serde::{Deserialize, Serialize};

/// What the user does in a view. An error is a sentence to show them.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Intent {
    Start,
    Stop,
    Approve {
        id: String,
        terms: Terms,
    },
    Deny {
        id: String,
    },
    Revoke {
        id: String,
    },
    RevokeEverything,
    SaveRule {
        rule: Rule,
    },
    DeleteRule {
        id: String,
    },
    ImportRules {
        bytes: Vec<u8>,
    },
    ExportRules,
    /// Gives an [`Inspection`].
    Inspect {
        draft: Draft,
        url: String,
    },
    /// Gives the saved rules that match.
    TryAddress {
        url: String,
    },
    ReadAudit,
    ExportAudit,
    ClearAudit,
    ExportUnread {
        id: String,
    },
    DiscardUnread {
        id: String,
    },
}

/// An expression that is being edited, in whichever form the user has changed.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Draft {
    Text(String),
    Tree(Node),
    Sites(Sites),
}

/// A draft in all its forms, and its verdict on an address.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Inspection {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<Node>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// Left out if two lists cannot say the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sites: Option<Sites>,
    /// Those lists in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<bool>,
}

/// All that a view shows. The background sends it anew after each change.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub host: HostStatus,
    /// What is wrong with the storage.
    pub problem: Option<String>,
    pub unread: Vec<Unread>,
    pub requests: Vec<AccessRecord>,
    pub grants: Vec<AccessRecord>,
    pub built_in_rule: Rule,
    pub rules: Vec<Rule>,
    pub managed_rules: Vec<Rule>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum HostStatus {
    #[default]
    Stopped,
    Starting,
    Listening {
        url: String,
        token: String,
        executable: String,
        /// The host's `XDG_CONFIG_HOME`, which a client does not pass on by itself.
        #[serde(rename = "configHome")]
        config_home: Option<String>,
    },
    Failed {
        reason: String,
    },
}

/// A stored value that could not be read, and was set aside.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Unread {
    pub id: String,
    pub key: UnreadKey,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum UnreadKey {
    Rules,
    Audit,
}

/// A grant or a request. `browser_grants` shows a client its own.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct AccessRecord {
    #[serde(flatten)]
    pub about: About,
    pub id: String,
    pub client_id: String,
    #[serde(flatten)]
    pub terms: Terms,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct About {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab_id: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<bool>,
    /// The address that the client wants to open in a new tab.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Of the rule behind a persistent grant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expression: Option<String>,
    /// That rule is one that the user cannot revoke.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed: Option<bool>,
}

/// The JSON schema of each type that a view sends or gets, by its name.
#[cfg(feature = "schema")]
pub fn schemas() -> serde_json::Map<String, serde_json::Value> {
    let mut generator = schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    generator.subschema_for::<(Intent, Overview, Inspection, dombridge_authority::audit::Entry)>();
    generator.take_definitions(true)
}
