//! Converts Rust errors into JavaScript `Error` objects.

use life::ErrorKind;
use wasm_bindgen::JsValue;

/// The result of an exported function. JavaScript sees a failure as a thrown `Error`.
pub type Outcome<T = ()> = Result<T, Failure>;

/// An error on its way to JavaScript.
pub struct Failure {
    message: String,
    /// The JavaScript error's `name`. The page adds advice to the message when this is `MemoryLimit`.
    name: &'static str,
}

impl From<life::Error> for Failure {
    fn from(error: life::Error) -> Self {
        Self {
            message: error.to_string(),
            name: if error.kind() == ErrorKind::Memory { "MemoryLimit" } else { "Error" },
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        error.to_string().as_str().into()
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self { message: message.into(), name: "Error" }
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        let error = js_sys::Error::new(&failure.message);
        error.set_name(failure.name);
        error.into()
    }
}
