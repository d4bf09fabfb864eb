//! The keyword arguments that several calls share.

use crate::arguments::Value;
use crate::errors::{Failure, Outcome};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub type Options<'py> = Bound<'py, PyDict>;

/// A call's `**options`. Each part of the call consumes the keywords that it knows, and `finish` rejects the rest.
pub struct Keywords<'a, 'py> {
    given: Option<&'a Options<'py>>,
    known: Vec<&'static str>,
}

impl<'a, 'py> Keywords<'a, 'py> {
    pub fn new(given: Option<&'a Options<'py>>) -> Self {
        Self { given: given.filter(|given| !given.is_empty()), known: Vec::new() }
    }

    /// Consumes the keyword `name`, and converts its value with `read`. Returns `None` if the keyword is absent or is
    /// Python's `None`.
    pub fn take<T>(&mut self, name: &'static str, read: impl FnOnce(&Value<'py>) -> Outcome<T>) -> Outcome<Option<T>> {
        let Some(given) = self.given else {
            return Ok(None);
        };
        self.known.push(name);
        let value = given.get_item(name)?.filter(|value| !value.is_none());
        value.as_ref().map(read).transpose().inspect_err(|Failure(error)| {
            let _ = error.add_note(given.py(), format!("while processing '{name}'"));
        })
    }

    pub fn flag(&mut self, name: &'static str) -> Outcome<bool> {
        Ok(self.take(name, |value| Ok(value.is_truthy()?))?.unwrap_or(false))
    }

    /// Gives a builder of the library the keyword's value, if there is one.
    pub fn apply<B, T>(
        &mut self,
        builder: B,
        name: &'static str,
        read: impl FnOnce(&Value<'py>) -> Outcome<T>,
        with: impl FnOnce(B, T) -> B,
    ) -> Outcome<B> {
        Ok(match self.take(name, read)? {
            Some(value) => with(builder, value),
            None => builder,
        })
    }

    /// Applies `with` to a builder of the library if the flag `name` is true.
    pub fn switch<B>(&mut self, builder: B, name: &'static str, with: impl FnOnce(B) -> B) -> Outcome<B> {
        Ok(if self.flag(name)? { with(builder) } else { builder })
    }

    /// Raises `TypeError` if a keyword was given that nothing consumed.
    pub fn finish(self) -> Outcome<()> {
        for name in self.given.into_iter().flat_map(|given| given.keys()) {
            if !self.known.contains(&&*name.extract::<String>()?) {
                let message =
                    format!("unexpected keyword argument {name:?}; the options are {}", self.known.join(", "));
                return Err(PyTypeError::new_err(message).into());
            }
        }
        Ok(())
    }
}
