//! Messages between the host and the extension, over Firefox's native messaging.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Code, Error, Outcome, Request};

/// The name in the native manifest. Firefox allows no hyphen in it.
pub const HOST_NAME: &str = "dombridge";
pub const EXTENSION_ID: &str = "bridge@dombridge";

/// Firefox kills the port when the host sends a larger message.
pub const MAX_MESSAGE_BYTES: usize = 1024 * 1024;
/// The most JSON that one call or one answer may take, in however many messages.
pub const MAX_PAYLOAD_BYTES: usize = 16 * 1024 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ToExtension {
    /// The MCP endpoint is up. Clients that need stdio start `executable stdio`, with `config_home` as
    /// `XDG_CONFIG_HOME`.
    /// A host of the first release tells no `clients`.
    Listening {
        url: String,
        token: String,
        executable: String,
        config_home: Option<String>,
        clients: Option<Clients>,
    },
    /// The config's tokens have changed. `token` is that of the client "default". It comes before any call that
    /// a new token makes.
    Tokens { token: String, clients: Clients },
    /// The host cannot serve, and exits after this message.
    Failed { reason: String },
    /// `request.args` still holds `tab_id` and `raw`. Past `deadline`, in milliseconds since the Unix
    /// epoch, the host has given up and the call must not be carried out. `sent` is on the same clock.
    Call { id: u64, client: String, request: Request, deadline: u64, sent: Option<u64> },
    /// The client gave up on this call.
    Cancel { id: u64 },
    /// A piece of the JSON text of a message that is too large to send whole. Pieces come in a row.
    Chunk { text: String, last: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ToHost {
    Answer {
        id: u64,
        outcome: Outcome,
    },
    /// The call was held up on its way, so its `Cancel` may be right behind it, and it has not been started.
    /// If its client still waits, the host sends it again without `sent`.
    Late {
        id: u64,
    },
    /// Asks for [`ToExtension::Tokens`], which an extension of the first release cannot read.
    FollowTokens,
}

/// Who holds a token.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clients {
    /// A hash of each client's token, by its name.
    pub fingerprints: BTreeMap<String, String>,
    /// The names whose token `dombridge token revoke` has ended at some time.
    pub ever_revoked: BTreeSet<String>,
}

/// How a call ends when its token does.
pub fn revoked() -> Error {
    Code::Denied.error("the user has revoked this client's token; ask them for a new one")
}
