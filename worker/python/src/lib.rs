//! Carries the calls of `dombridge._terminal` to the host. They run on a thread that does not hold the GIL.

mod background;
mod client;

use dombridge_client::files;
use dombridge_protocol::Error;
use pyo3::prelude::*;

pyo3::import_exception!(dombridge, DomError);

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::background::shut_down;
    #[pymodule_export]
    use super::client::{Client, Running};
    #[pymodule_export]
    use super::to_utf8;
}

/// Python reads a coding line but no UTF-16. So what is not Unicode stays as it is, for that line to explain.
#[pyfunction]
fn to_utf8(content: &[u8]) -> Vec<u8> {
    files::decode(content).map_or_else(|| content.to_vec(), String::into_bytes)
}

fn raise(error: Error) -> PyErr {
    DomError::new_err((error.code.as_str(), error.message))
}
