//! Fields that take text only in one form.

use dombridge_protocol::{Code, Result};
use web_sys::Element;

use crate::node::props::{Props, assign};

/// The value as the browser spells it. A date or a number that it cannot read would empty the field.
pub fn checked(field: &Element, value: String) -> Result<String> {
    let kind = field.string("type");
    let example = match kind.as_str() {
        "number" | "range" => "-12.5",
        "date" => "2031-12-24",
        "time" => "18:30",
        "datetime-local" => "2031-12-24T18:30",
        "month" => "2031-12",
        "week" => "2031-W52",
        "color" => "#ff8800",
        _ => return Ok(value),
    };
    let read_as = |kind: &str| {
        let probe = field.prop("ownerDocument").invoke("createElement", &["input".into()]);
        assign(&probe, &[("type", kind.into()), ("value", value.trim().into())]);
        probe.string("value")
    };
    let read = read_as(if kind == "range" { "number" } else { &kind });
    let is_unread = match kind.as_str() {
        "color" => read == "#000000" && !matches!(value.trim(), "#000000" | "#000" | "black"),
        _ => read.is_empty() && (!value.is_empty() || kind == "range"),
    };
    if is_unread {
        return Err(
            Code::InvalidArgument.error(format!("the field cannot hold this text; write it like {example}"))
        );
    }
    Ok(read)
}
