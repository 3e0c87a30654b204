//! The prototype that all builtin iterators inherit from.

use upshift_runtime::*;

const SOURCE: &str = include_str!("iterator.js");

pub static PROTOTYPE: Declaration =
    Declaration::object(&[&[Property::hosted("@@iterator", 0, SOURCE, "iterator")]]);
