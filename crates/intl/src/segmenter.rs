//! `Intl.Segmenter`.
//!
//! ICU4X's iterators borrow their text, which the collector may move. So boundaries are found a
//! batch at a time, as far as a script has asked, and kept for all iterators over the same string.
//!
//! The state of a `Segments` is its boundaries and its string. An iterator's is a `Segments` and
//! the index of the next segment.

use std::sync::{Arc, Mutex, PoisonError};

use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};
use upshift_builtins::Brand;
use upshift_runtime::*;

use crate::class::{self, Class, Record, SUPPORTED_LOCALES_OF};
use crate::data::Available;
use crate::locale::resolve_plain;
use crate::options::{Reader, words};

/// The most boundaries in a batch, and how many code units are looked at for them at first. A
/// dictionary takes time that grows with the square of this.
const BATCH: usize = 1024;
/// How many boundaries at the end of a window may be there only because the text is cut off.
const UNCERTAIN: usize = 3;

pub static CONSTRUCTOR: Declaration = Declaration::function(
    NativeFunction::constructor("Segmenter", 0, class::construct::<Segmenter>),
    &[&[
        Property::prototype(Intrinsic::IntlSegmenterPrototype),
        SUPPORTED_LOCALES_OF,
    ]],
);

pub static PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::intrinsic("constructor", Intrinsic::IntlSegmenter),
    Property::method("resolvedOptions", 0, |isolate, call| {
        let this = class::this::<Segmenter>(isolate, call)?;
        Record::new(isolate)
            .add("locale", this.locale.name())?
            .add("granularity", this.granularity)?
            .finish()
    }),
    Property::method("segment", 1, segment),
    Property::to_string_tag("Intl.Segmenter"),
]]);

pub static SEGMENTS_PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::method("containing", 1, containing),
    Property::method("@@iterator", 0, |isolate, call| {
        class::this::<Segments>(isolate, call)?;
        let state = FixedArray::from_values(isolate, &[call.this, Value::smi(0)]);
        let prototype = isolate.intrinsic(Intrinsic::IntlSegmentIteratorPrototype);
        Ok(Brand::Intl.create(isolate, prototype, state).into())
    }),
]]);

pub static ITERATOR_PROTOTYPE: Declaration = Declaration::object(&[&[
    Property::method("next", 0, next),
    Property::to_string_tag("Segmenter String Iterator"),
]])
.inheriting(Intrinsic::IteratorPrototype);

words! {
    enum Granularity { Grapheme = "grapheme", Word = "word", Sentence = "sentence" }
}

struct Segmenter {
    locale: Available,
    granularity: Granularity,
    rules: Rules,
}

enum Rules {
    Grapheme,
    Word(Box<WordSegmenter>),
    Sentence(Box<SentenceSegmenter>),
}

impl Class for Segmenter {
    const PROTOTYPE: Intrinsic = Intrinsic::IntlSegmenterPrototype;

    fn create(isolate: &mut Isolate, arguments: [Value; 2]) -> JsResult<Arc<Self>> {
        let (locale, options) = resolve_plain(isolate, arguments, |isolate, options| {
            Reader::strict(isolate, options, "Intl.Segmenter")
        })?;
        let granularity = options.word_or(isolate, "granularity", Granularity::Grapheme)?;
        let language = locale.to_icu().id;
        let rules = match granularity {
            Granularity::Grapheme => Ok(Rules::Grapheme),
            Granularity::Word => {
                let mut options = icu_segmenter::options::WordBreakOptions::default();
                options.content_locale = Some(&language);
                WordSegmenter::try_new_dictionary(options).map(|it| Rules::Word(it.into()))
            }
            Granularity::Sentence => {
                let mut options = icu_segmenter::options::SentenceBreakOptions::default();
                options.content_locale = Some(&language);
                SentenceSegmenter::try_new(options).map(|it| Rules::Sentence(it.into()))
            }
        };
        Ok(Arc::new(Self {
            locale,
            granularity,
            rules: rules.expect("the rules are compiled in"),
        }))
    }
}

impl Rules {
    /// A batch of boundaries after the start.
    fn boundaries(&self, text: &[u16]) -> Vec<usize> {
        let batch = |all: &mut dyn Iterator<Item = usize>| all.skip(1).take(BATCH).collect();
        match self {
            Self::Grapheme => batch(&mut GraphemeClusterSegmenter::new().segment_utf16(text)),
            Self::Word(rules) => batch(&mut rules.as_borrowed().segment_utf16(text)),
            Self::Sentence(rules) => batch(&mut rules.as_borrowed().segment_utf16(text)),
        }
    }

    /// At least one boundary after the start of a text that is not empty.
    fn certain_boundaries(&self, text: Units) -> Vec<usize> {
        let mut length = BATCH;
        loop {
            let window = Vec::from_iter(text.iter().take(length));
            let mut found = self.boundaries(&window);
            if window.len() == text.len() {
                return found;
            }
            if found.len() > UNCERTAIN {
                found.truncate(found.len() - UNCERTAIN);
                return found;
            }
            length *= 2;
        }
    }
}

struct Segments {
    segmenter: Arc<Segmenter>,
    /// Where the segments end, as far as is known.
    ends: Mutex<Vec<u32>>,
}

fn segment(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let segmenter = class::this::<Segmenter>(isolate, call)?;
    let string = call.argument(0).to_flat(isolate)?;
    let ends = Mutex::default();
    let external = External::new(isolate, Arc::new(Segments { segmenter, ends }), 0);
    let state = FixedArray::from_values(isolate, &[external.into(), string.into()]);
    let prototype = isolate.intrinsic(Intrinsic::IntlSegmentsPrototype);
    Ok(Brand::Intl.create(isolate, prototype, state).into())
}

/// CreateSegmentDataObject, for the segment that has the code unit at a position, with its end.
fn segment_at(
    isolate: &mut Isolate,
    object: Value,
    position: f64,
) -> JsResult<Option<(Value, u32)>> {
    let state = class::state_of(object).expect("it is a `Segments`");
    let (external, string) = (
        state.get(0).expect::<External>(),
        state.get(1).expect::<Flat>(),
    );
    if !(0.0..f64::from(string.length())).contains(&position) {
        return Ok(None);
    }
    let position = position as u32;
    let segments = Arc::clone(external.get::<Arc<Segments>>(isolate));
    let lock = || segments.ends.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        let known = lock().last().copied().unwrap_or(0);
        if known > position {
            break;
        }
        isolate.check_interrupts()?;
        let rest = (string.units(isolate)).slice(known as usize..string.length() as usize);
        let found = segments.segmenter.rules.certain_boundaries(rest);
        lock().extend(found.iter().map(|&end| known + end as u32));
        external.count_more(isolate, 2 * size_of::<u32>() * found.len());
    }
    let range = {
        let ends = lock();
        let index = ends.partition_point(|&end| end <= position);
        index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]
    };

    let is_word_like = (segments.segmenter.granularity == Granularity::Word).then(|| {
        let units = (string.units(isolate)).slice(range.start as usize..range.end as usize);
        let mut characters = char::decode_utf16(units.iter()).flatten();
        characters.any(char::is_alphanumeric)
    });
    let text = string.substring(isolate, range.clone());
    let index = Value::integer(isolate, range.start);
    let data = Record::new(isolate)
        .add("segment", Value::from(text))?
        .add("index", index)?
        .add("input", Value::from(string))?
        .add("isWordLike", is_word_like)?
        .finish()?;
    Ok(Some((data, range.end)))
}

fn containing(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    class::this::<Segments>(isolate, call)?;
    let position = call.argument(0).to_integer(isolate)?;
    let found = segment_at(isolate, call.this, position)?;
    Ok(found.map_or(Value::UNDEFINED, |(data, _)| data))
}

fn next(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let is_iterator =
        |state: &FixedArray| class::borrow::<Segments>(isolate, state.get(0)).is_some();
    let state = class::state_of(call.this).filter(is_iterator);
    let state = state.ok_or_else(|| call.incompatible_receiver(isolate))?;
    let position = state.get(1).as_number().expect("it is an index");
    let Some((data, end)) = segment_at(isolate, state.get(0), position)? else {
        return Ok(Object::iterator_result(isolate, Value::UNDEFINED, true).into());
    };
    state.set(1, Value::integer(isolate, end));
    Ok(Object::iterator_result(isolate, data, false).into())
}
