//! Builds the instances of the result classes straight from the library's reports, through their `Serialize`.
//!
//! Going by way of JSON text would take longer than most small questions do.

use crate::arguments::Value;
use crate::errors::{Failure, Outcome};
use crate::layout::{Field, Layout, Shape};
use crate::numbers::int;
use life::BigInt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use serde::ser::{self, Error as _, Impossible, Serialize};

/// Makes an instance of a class from a report. The fields that are `given` take the place of the report's own.
pub fn to_instance<'py>(layout: &Layout, report: &impl Serialize, given: &Bound<'py, PyDict>) -> Outcome<Value<'py>> {
    report.serialize(Serializer { py: given.py(), target: Target::Result(layout, given) })
}

#[derive(Clone, Copy)]
enum Target<'a, 'py> {
    /// The result itself, with the fields that are given.
    Result(&'a Layout, &'a Bound<'py, PyDict>),
    /// A value within the result.
    Part(&'a Shape),
}

/// Turns one value of a report into the Python type of its target.
#[derive(Clone, Copy)]
struct Serializer<'a, 'py> {
    py: Python<'py>,
    target: Target<'a, 'py>,
}

fn convert<'py>(py: Python<'py>, value: &(impl Serialize + ?Sized), shape: &Shape) -> Outcome<Value<'py>> {
    value.serialize(Serializer { py, target: Target::Part(shape) })
}

fn unexpected() -> Failure {
    Failure::custom("a report does not match its class in _results.py")
}

fn parse_int(py: Python<'_>, digits: &str) -> Outcome<Py<PyAny>> {
    Ok(match digits.parse::<i64>() {
        Ok(small) => small.into_py_any(py),
        Err(_) => int(py, &digits.parse::<BigInt>().map_err(Failure::custom)?),
    }?)
}

/// Implements methods of `serde::Serializer` for types that PyO3 converts as they are.
macro_rules! as_they_are {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Outcome<Value<'py>> {
            Ok(value.into_bound_py_any(self.py)?)
        }
    )*};
}

impl<'a, 'py> ser::Serializer for Serializer<'a, 'py> {
    type Ok = Value<'py>;
    type Error = Failure;
    type SerializeSeq = Items<'a, 'py>;
    type SerializeTuple = Items<'a, 'py>;
    type SerializeMap = Entries<'a, 'py>;
    type SerializeStruct = Entries<'a, 'py>;
    type SerializeTupleStruct = Impossible<Value<'py>, Failure>;
    type SerializeTupleVariant = Impossible<Value<'py>, Failure>;
    type SerializeStructVariant = Impossible<Value<'py>, Failure>;

    as_they_are!(serialize_bool: bool, serialize_char: char, serialize_bytes: &[u8], serialize_f32: f32);
    as_they_are!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    as_they_are!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    /// Converts a float. One that is not finite is `None`, as in JSON.
    fn serialize_f64(self, value: f64) -> Outcome<Value<'py>> {
        Ok(value.is_finite().then_some(value).into_bound_py_any(self.py)?)
    }

    fn serialize_str(self, text: &str) -> Outcome<Value<'py>> {
        let py = self.py;
        match self.target {
            Target::Part(Shape::Integer) => Ok(parse_int(py, text)?.into_bound(py)),
            Target::Part(Shape::Fraction(class)) => {
                let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
                Ok(class.bind(py).call1((parse_int(py, numerator)?, parse_int(py, denominator)?))?)
            }
            _ => Ok(PyString::new(py, text).into_any()),
        }
    }

    fn serialize_none(self) -> Outcome<Value<'py>> {
        Ok(self.py.None().into_bound(self.py))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome<Value<'py>> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Outcome<Value<'py>> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &str) -> Outcome<Value<'py>> {
        self.serialize_none()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Outcome<Value<'py>> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Outcome<Value<'py>> {
        value.serialize(self)
    }

    fn serialize_seq(self, len: Option<usize>) -> Outcome<Items<'a, 'py>> {
        let Target::Part(Shape::Tuple(shape)) = self.target else { return Err(unexpected()) };
        Ok(Items { py: self.py, shape, items: Vec::with_capacity(len.unwrap_or(0)) })
    }

    fn serialize_tuple(self, len: usize) -> Outcome<Items<'a, 'py>> {
        self.serialize_seq(Some(len))
    }

    fn serialize_map(self, _: Option<usize>) -> Outcome<Entries<'a, 'py>> {
        let (py, target) = (self.py, self.target);
        let (instance, dict) = match target {
            Target::Result(layout, _) | Target::Part(Shape::Record(layout)) => {
                // A frozen dataclass sets its fields slowly, so they go straight into its `__dict__`.
                let class = layout.class.bind(py);
                let instance = class.call_method1(intern!(py, "__new__"), (class,))?;
                (Some(instance.clone()), instance.getattr(intern!(py, "__dict__"))?.cast_into().map_err(PyErr::from)?)
            }
            Target::Part(Shape::Rect(_) | Shape::Counts) => (None, PyDict::new(py)),
            Target::Part(_) => return Err(unexpected()),
        };
        if let Target::Result(_, given) = target {
            dict.update(given.as_mapping())?;
        }
        Ok(Entries { target, instance, dict, key: None })
    }

    fn serialize_struct(self, _: &str, len: usize) -> Outcome<Entries<'a, 'py>> {
        self.serialize_map(Some(len))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> Outcome<Value<'py>> {
        Err(unexpected())
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Outcome<Self::SerializeTupleStruct> {
        Err(unexpected())
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, _: &str, _: usize) -> Outcome<Self::SerializeTupleVariant> {
        Err(unexpected())
    }

    fn serialize_struct_variant(self, _: &str, _: u32, _: &str, _: usize) -> Outcome<Self::SerializeStructVariant> {
        Err(unexpected())
    }
}

/// A tuple that is being filled.
struct Items<'a, 'py> {
    py: Python<'py>,
    /// The shape of each item.
    shape: &'a Shape,
    items: Vec<Value<'py>>,
}

impl<'py> ser::SerializeSeq for Items<'_, 'py> {
    type Ok = Value<'py>;
    type Error = Failure;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Outcome<()> {
        // A list of millions takes seconds, during which Ctrl-C has to work.
        self.py.check_signals()?;
        self.items.push(convert(self.py, item, self.shape)?);
        Ok(())
    }

    fn end(self) -> Outcome<Value<'py>> {
        Ok(PyTuple::new(self.py, self.items)?.into_any())
    }
}

impl<'py> ser::SerializeTuple for Items<'_, 'py> {
    type Ok = Value<'py>;
    type Error = Failure;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Outcome<()> {
        ser::SerializeSeq::serialize_element(self, item)
    }

    fn end(self) -> Outcome<Value<'py>> {
        ser::SerializeSeq::end(self)
    }
}

/// An instance, a `Rect` or a dict of counts that is being filled.
struct Entries<'a, 'py> {
    target: Target<'a, 'py>,
    /// The instance whose `__dict__` is `dict`, if the target is a result class.
    instance: Option<Value<'py>>,
    dict: Bound<'py, PyDict>,
    /// The key whose value comes next.
    key: Option<Value<'py>>,
}

impl Entries<'_, '_> {
    /// Sets the field that has this key in the report. Does nothing if the class has none, or if it was given.
    fn set_field(&self, key: &str, value: &(impl Serialize + ?Sized)) -> Outcome<()> {
        let (layout, given) = match self.target {
            Target::Result(layout, given) => (layout, Some(given)),
            Target::Part(Shape::Record(layout) | Shape::Rect(layout)) => (layout, None),
            Target::Part(_) => return Err(unexpected()),
        };
        if let Some(Field { name, shape, .. }) = layout.fields.iter().find(|field| field.key == key)
            && !given.map_or(Ok(false), |given| given.contains(name))?
        {
            self.dict.set_item(name, convert(self.dict.py(), value, shape)?)?;
        }
        Ok(())
    }
}

impl<'py> ser::SerializeMap for Entries<'_, 'py> {
    type Ok = Value<'py>;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome<()> {
        let shape = if let Target::Part(Shape::Counts) = self.target { &Shape::Integer } else { &Shape::Plain };
        self.key = Some(convert(self.dict.py(), key, shape)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Outcome<()> {
        let key = self.key.take().ok_or_else(unexpected)?;
        match self.target {
            Target::Part(Shape::Counts) => {
                Ok(self.dict.set_item(key, convert(self.dict.py(), value, &Shape::Integer)?)?)
            }
            _ => self.set_field(key.extract()?, value),
        }
    }

    fn end(self) -> Outcome<Value<'py>> {
        match self.target {
            Target::Part(Shape::Rect(layout)) => Ok(layout.class.bind(self.dict.py()).call((), Some(&self.dict))?),
            _ => Ok(self.instance.unwrap_or(self.dict.into_any())),
        }
    }
}

impl<'py> ser::SerializeStruct for Entries<'_, 'py> {
    type Ok = Value<'py>;
    type Error = Failure;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Outcome<()> {
        self.set_field(key, value)
    }

    fn end(self) -> Outcome<Value<'py>> {
        ser::SerializeMap::end(self)
    }
}
