use std::time::Duration;

use serde::{Deserialize, Serialize};

/// An argument that says how long a call may wait. Its tool checks the range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seconds(pub f64);

impl Seconds {
    const DAY: f64 = 86_400.0;

    pub fn duration(self) -> Duration {
        Duration::try_from_secs_f64(self.0.min(Self::DAY)).unwrap_or_default()
    }
}
