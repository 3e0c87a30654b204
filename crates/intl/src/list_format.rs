//! `Intl.ListFormat`.

use std::fmt;
use std::sync::Arc;

use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use upshift_runtime::*;
use writeable::{PartsWrite, Writeable};

use crate::class::{self, Class, Record, SUPPORTED_LOCALES_OF};
use crate::data::Available;
use crate::locale::resolve_plain;
use crate::options::{Reader, Width, words};
use crate::parts::LITERAL;

/// How much of an element's start can decide the word before it, as the Spanish "y" becomes "e".
const DECISIVE_LENGTH: usize = 64;
/// The working memory for each element.
const BYTES_PER_ELEMENT: usize = 64;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("ListFormat", 0, class::construct::<ListFormat>),
    &[&[
        Property::prototype(Intrinsic::IntlListFormatPrototype),
        SUPPORTED_LOCALES_OF,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlListFormat),
    Property::method("resolvedOptions", 0, |isolate, call| {
        let this = class::this::<ListFormat>(isolate, call)?;
        Record::new(isolate)
            .add("locale", this.locale.name())?
            .add("type", this.kind)?
            .add("style", this.width)?
            .finish()
    }),
    Property::method("format", 1, format),
    Property::method("formatToParts", 1, format_to_parts),
    Property::to_string_tag("Intl.ListFormat"),
]]);

words! {
    pub enum Type { Conjunction = "conjunction", Disjunction = "disjunction", Unit = "unit" }
}

pub struct ListFormat {
    locale: Available,
    kind: Type,
    width: Width,
    formatter: ListFormatter,
}

impl Class for ListFormat {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlListFormatPrototype;

    fn create(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Arc<Self>> {
        let (locale, options) = resolve_plain(isolate, arguments, |isolate, options| {
            Reader::strict(isolate, options, "Intl.ListFormat")
        })?;
        let kind = options.word_or(isolate, "type", Type::Conjunction)?;
        let width = options.word_or(isolate, "style", Width::Long)?;
        Ok(Arc::new(Self::new(locale, kind, width)))
    }
}

impl ListFormat {
    pub fn new(locale: Available, kind: Type, width: Width) -> Self {
        let options = ListFormatterOptions::default().with_length(match width {
            Width::Long => ListLength::Wide,
            Width::Short => ListLength::Short,
            Width::Narrow => ListLength::Narrow,
        });
        let create = match kind {
            Type::Conjunction => ListFormatter::try_new_and,
            Type::Disjunction => ListFormatter::try_new_or,
            Type::Unit => ListFormatter::try_new_unit,
        };
        let formatter = create((&locale.to_icu()).into(), options).expect("the root has lists");
        Self {
            locale,
            kind,
            width,
            formatter,
        }
    }

    /// The text before each element, and then that after the last.
    pub fn separators(&self, elements: impl Iterator<Item = String> + Clone) -> Vec<String> {
        let mut separators = Separators(vec![String::new()]);
        let list = self.formatter.format(elements);
        _ = list.write_to_parts(&mut separators);
        separators.0
    }
}

/// Keeps what ICU4X writes between the elements, which themselves may not be valid Unicode.
struct Separators(Vec<String>);

impl fmt::Write for Separators {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.last_mut().ok_or(fmt::Error)?.push_str(text);
        Ok(())
    }
}

impl PartsWrite for Separators {
    type SubPartsWrite = Self;

    fn with_part(
        &mut self,
        part: writeable::Part,
        mut write: impl FnMut(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        if part != icu_list::parts::ELEMENT {
            return write(self);
        }
        self.0.push(String::new());
        Ok(())
    }
}

/// Visits the type and the text of each part of the list that the call asks for.
fn partition(
    isolate: &mut Isolate,
    call: &Call,
    mut visit: impl FnMut(&mut Isolate, &str, JsString) -> JsResult<()>,
) -> JsResult<()> {
    let this = class::this::<ListFormat>(isolate, call)?;
    let mut elements = List::new(isolate);
    if !call.argument(0).is_undefined() {
        call.argument(0).for_each(isolate, |isolate, element| {
            if !element.is_string() {
                let element = element.describe(isolate);
                let message = format!("Iterable yielded {element} which is not a string");
                return Err(isolate.type_error(message));
            }
            let element = element.to_flat(isolate)?;
            elements.push(isolate, element)
        })?;
    }
    let _charge = Charge::new(isolate, BYTES_PER_ELEMENT * elements.len() as usize)?;
    let start_of = |index| {
        let units = elements.get(index).expect::<Flat>().units(isolate);
        units.slice(0..units.len().min(DECISIVE_LENGTH)).to_string()
    };
    let is_running = |_: &u32| isolate.check_termination().is_ok();
    let separators = this.separators((0..elements.len()).take_while(is_running).map(start_of));
    for (index, separator) in (0..).zip(separators) {
        isolate.check_interrupts()?;
        if !separator.is_empty() {
            visit(isolate, LITERAL, JsString::new(isolate, &separator))?;
        }
        if index < elements.len() {
            visit(isolate, "element", elements.get(index).expect())?;
        }
    }
    Ok(())
}

fn format(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let mut text = StringBuilder::new();
    partition(isolate, call, |isolate, _, string| {
        text.push_string(isolate, string)
    })?;
    text.finish(isolate).map(Value::from)
}

fn format_to_parts(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let array = Array::empty(isolate);
    partition(isolate, call, |isolate, kind, string| {
        let part = Record::new(isolate)
            .add("type", kind)?
            .add("value", Value::from(string))?
            .finish()?;
        array.push(isolate, part)
    })?;
    Ok(array.into())
}
