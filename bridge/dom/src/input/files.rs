//! The files of an upload.

use dombridge_protocol::catalogue::interaction::UploadFile;
use dombridge_protocol::{Code, Error, Result, excerpt};
use js_sys::Array;
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::transfer;
use crate::node::props::Props;

/// A browser tells a file's type by its ending, and pages filter by that type.
const TYPES: &str = "txt:text/plain md:text/markdown csv:text/csv html:text/html css:text/css js:text/javascript \
    xml:text/xml json:application/json pdf:application/pdf zip:application/zip png:image/png jpg:image/jpeg \
    jpeg:image/jpeg gif:image/gif webp:image/webp svg:image/svg+xml mp3:audio/mpeg wav:audio/wav mp4:video/mp4 \
    webm:video/webm";

#[derive(Debug, PartialEq)]
pub struct File {
    name: String,
    kind: String,
    content: String,
    is_base64: bool,
}

impl File {
    pub fn checked(UploadFile { name, r#type, text, base64, path }: UploadFile) -> Result<Self> {
        if path.is_some() {
            return Err(invalid(
                "only the host reads a path, for an MCP client; give a name, and text or base64",
            ));
        }
        let Some(name) = name.filter(|name| !name.is_empty()) else {
            return Err(invalid("a file has no name; give each one, such as notes.txt"));
        };
        let (content, is_base64) = match (text, base64) {
            (Some(text), None) => (text, false),
            (None, Some(base64)) => (base64, true),
            _ => return Err(invalid(&format!("give the file \"{}\" either text or base64", excerpt(&name)))),
        };
        let kind = r#type.unwrap_or_else(|| type_of(&name).to_owned());
        Ok(Self { name, kind, content, is_base64 })
    }
}

/// As objects of the element's window.
pub fn made_for(element: &Element, files: &[File]) -> Result<Array> {
    let make = |File { name, kind, content, is_base64 }: &File| {
        transfer::new_file(element, name, kind, content, *is_base64).map_err(|_| {
            invalid(&format!(
                "the base64 of \"{}\" is not valid; send it without a data: prefix",
                excerpt(name)
            ))
        })
    };
    files.iter().map(make).collect()
}

/// A `DataTransfer` with these files.
pub fn carrier(near: &Element, files: &Array) -> JsValue {
    let carrier = transfer::empty(near, "all");
    files.iter().for_each(|file| drop(carrier.prop("items").invoke("add", &[file])));
    carrier
}

fn type_of(name: &str) -> &'static str {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let mut known = TYPES.split(' ').filter_map(|entry| entry.split_once(':'));
    known.find(|(known, _)| known.eq_ignore_ascii_case(ending)).map_or("", |(_, kind)| kind)
}

fn invalid(message: &str) -> Error {
    Code::InvalidArgument.error(message)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn checked(file: serde_json::Value) -> Result<File> {
        File::checked(serde_json::from_value(file).unwrap())
    }

    #[test]
    fn a_file_without_a_type_has_that_of_its_ending() {
        for (name, kind) in
            [("a.b.PNG", "image/png"), ("notes.txt", "text/plain"), ("txt", ""), ("a.xyz", "")]
        {
            assert_eq!(checked(json!({ "name": name, "text": "" })).unwrap().kind, kind);
        }
        assert_eq!(checked(json!({ "name": "a.png", "type": "x/y", "base64": "" })).unwrap().kind, "x/y");
    }

    #[test]
    fn a_file_has_a_name_one_content_and_no_path() {
        for (file, advice) in [
            (json!({ "text": "a" }), "no name"),
            (json!({ "name": "a" }), "either text or base64"),
            (json!({ "name": "a", "text": "", "base64": "" }), "either text or base64"),
            (json!({ "name": "a", "text": "", "path": "a.txt" }), "only the host"),
        ] {
            let error = checked(file).unwrap_err();
            assert!(error.code == Code::InvalidArgument && error.message.contains(advice), "{error}");
        }
    }
}
