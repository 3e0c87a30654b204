//! Reading an object of options.

use upshift_runtime::*;

use crate::locale::tag::is_keyword_value;

/// The longest tag, code or option. A real one is far shorter.
pub const MOST_TEXT: u32 = 1024;

/// An option that is one of a few strings.
pub trait Word: Copy + 'static {
    const ALL: &[Self];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.word() == word)
    }
}

/// Declares enumerations that are [`Word`]s.
macro_rules! words {
    ($($(#[$about:meta])* $visibility:vis enum $name:ident {
        $($variant:ident = $word:literal),* $(,)?
    })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        $visibility enum $name {
            $($variant),*
        }

        impl $crate::options::Word for $name {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),*
                }
            }
        }

        impl $crate::class::ToValue for $name {
            fn to_value(self, isolate: &upshift_runtime::Isolate) -> upshift_runtime::Value {
                isolate.intern_str($crate::options::Word::word(self)).into()
            }
        }
    )*};
}

pub(crate) use words;

words! {
    pub enum Width { Long = "long", Short = "short", Narrow = "narrow" }
    enum LocaleMatcher { Lookup = "lookup", BestFit = "best fit" }
}

/// ToString, of a tag, a code or an option.
pub fn short_text(isolate: &mut Isolate, value: Value) -> JsResult<String> {
    let string = value.to_string(isolate)?;
    if string.length() > MOST_TEXT {
        return Err(isolate.range_error(format!(
            "A locale, code or option can't be longer than {MOST_TEXT} characters"
        )));
    }
    Ok(string.to_rust_string(isolate))
}

#[derive(Clone, Copy)]
pub struct Reader {
    object: Option<Object>,
    /// The class, for messages.
    owner: &'static str,
}

impl Reader {
    /// CoerceOptionsToObject.
    pub fn coerced(isolate: &Isolate, options: Value, owner: &'static str) -> JsResult<Self> {
        let object = (!options.is_undefined()).then(|| options.to_object(isolate));
        let object = object.transpose()?;
        Ok(Self { object, owner })
    }

    /// GetOptionsObject.
    pub fn strict(isolate: &Isolate, options: Value, owner: &'static str) -> JsResult<Self> {
        if !options.is_undefined() && !options.is_object() {
            return Err(isolate.type_error(format!("The options of {owner} must be an object")));
        }
        Self::coerced(isolate, options, owner)
    }

    pub fn value(self, isolate: &mut Isolate, name: &str) -> JsResult<Option<Value>> {
        let Some(object) = self.object else {
            return Ok(None);
        };
        let value = object.get(isolate, PropertyKey::from_str(isolate, name))?;
        Ok((!value.is_undefined()).then_some(value))
    }

    pub fn boolean(self, isolate: &mut Isolate, name: &str) -> JsResult<Option<bool>> {
        Ok(self.value(isolate, name)?.map(Value::to_boolean))
    }

    pub fn text(self, isolate: &mut Isolate, name: &str) -> JsResult<Option<String>> {
        let value = self.value(isolate, name)?;
        value.map(|value| short_text(isolate, value)).transpose()
    }

    /// What `parse` makes of the option's text, or a RangeError if it makes nothing.
    pub fn parsed<T>(
        self,
        isolate: &mut Isolate,
        name: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> JsResult<Option<T>> {
        let text = self.text(isolate, name)?;
        text.map(|text| parse(&text).ok_or_else(|| self.out_of_range(isolate, name, &text)))
            .transpose()
    }

    pub fn word<T: Word>(self, isolate: &mut Isolate, name: &str) -> JsResult<Option<T>> {
        self.parsed(isolate, name, T::from_word)
    }

    pub fn word_or<T: Word>(self, isolate: &mut Isolate, name: &str, default: T) -> JsResult<T> {
        Ok(self.word(isolate, name)?.unwrap_or(default))
    }

    /// An option that stands for a keyword of the locale, in lower case.
    pub fn keyword(self, isolate: &mut Isolate, name: &str) -> JsResult<Option<String>> {
        self.parsed(isolate, name, |text| {
            is_keyword_value(text).then(|| text.to_ascii_lowercase())
        })
    }

    /// Checks `localeMatcher`. Both of its values match alike.
    pub fn locale_matcher(self, isolate: &mut Isolate) -> JsResult<()> {
        self.word::<LocaleMatcher>(isolate, "localeMatcher")
            .map(drop)
    }

    /// GetNumberOption.
    pub fn integer(
        self,
        isolate: &mut Isolate,
        name: &str,
        bounds: [i16; 2],
    ) -> JsResult<Option<i16>> {
        let value = self.value(isolate, name)?;
        integer_within(isolate, value, name, bounds)
    }

    pub fn out_of_range(self, isolate: &Isolate, name: &str, text: &str) -> Thrown {
        let owner = self.owner;
        isolate.range_error(format!(
            "Value {text} out of range for {owner} options property {name}"
        ))
    }
}

/// DefaultNumberOption.
pub fn integer_within(
    isolate: &mut Isolate,
    value: Option<Value>,
    name: &str,
    [least, most]: [i16; 2],
) -> JsResult<Option<i16>> {
    let Some(value) = value else {
        return Ok(None);
    };
    let number = value.to_number(isolate)?;
    if !(f64::from(least)..=f64::from(most)).contains(&number) {
        return Err(isolate.range_error(format!("{name} value is out of range.")));
    }
    Ok(Some(number as i16))
}
