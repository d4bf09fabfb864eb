//! Errors as JavaScript gets them.

use life::ErrorKind;
use wasm_bindgen::JsValue;

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure {
    message: String,
    /// The page adds its advice by this.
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
