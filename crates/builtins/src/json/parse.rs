//! The JSON parser, by recursive descent.
//!
//! Members wait on one stack until their container closes, which is then made at its exact size.
//! Most objects resemble an earlier one. So a key that comes as a surprise picks, from a small cache,
//! the shape that last followed that surprise. Further keys are compared with that shape's, and
//! while they agree none is hashed or copied.

use upshift_runtime::*;

use super::revive::Record;
use super::syntax_error::{described, unexpected};
use super::text::{Unit, is_special};

const FIRST_MEMBERS: usize = 48;
const GUESS_BITS: u32 = 8;
/// Integers with no more digits are exact as doubles, and so are powers of ten this high.
const EXACT_DIGITS: usize = 15;

/// Gives the value or, with `RECORDS`, its [`Record`].
pub fn parse<const RECORDS: bool>(isolate: &mut Isolate, text: Flat) -> JsResult<Value> {
    // The parser reads a copy, so that it can let the collector run.
    let _copy = Charge::new(
        isolate,
        (text.length() as usize) << u8::from(text.is_utf16()),
    )?;
    match text.units(isolate) {
        Units::Latin1(bytes) => Parser::<u8, RECORDS>::run(bytes.to_vec(), isolate),
        Units::Utf16(units) => Parser::<u16, RECORDS>::run(units.to_vec(), isolate),
    }
}

struct Parser<'a, U, const RECORDS: bool> {
    isolate: &'a mut Isolate,
    text: &'a [U],
    position: usize,
    members: List,
    guesses: FixedArray,
    /// The last string that had escapes.
    unescaped: StringBuilder,
}

impl<'a, U: Unit, const RECORDS: bool> Parser<'a, U, RECORDS> {
    fn run(text: Vec<U>, isolate: &mut Isolate) -> JsResult<Value> {
        let members = List::with_capacity(isolate, text.len().min(FIRST_MEMBERS) as u32)?;
        let no_guesses = || FixedArray::filled(isolate, 1 << GUESS_BITS, Value::ZERO);
        let mut parser = Parser::<U, RECORDS> {
            members,
            guesses: isolate.realm().cached(Cached::JsonShapes, no_guesses),
            isolate,
            text: &text,
            position: 0,
            unescaped: StringBuilder::new(),
        };
        let value = parser.value()?;
        parser.next_token();
        if parser.position < text.len() {
            return Err(parser.error("Unexpected non-whitespace character after"));
        }
        Ok(value)
    }

    fn error(&self, description: &str) -> Thrown {
        described(self.isolate, U::wrap(self.text), self.position, description)
    }

    fn unexpected(&self) -> Thrown {
        unexpected(self.isolate, U::wrap(self.text), self.position)
    }

    /// Zero at the end.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.get(self.position).map_or(0, |unit| unit.byte())
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        // Not `+= usize::from(is_there)`: rustc 1.95 drops a comparison with a constant that is both
        // cast and branched on (rust-lang/rust#158206).
        if is_there {
            self.position += 1;
        }
        is_there
    }

    /// Skips white space, and gives what follows it.
    #[inline(always)]
    fn next_token(&mut self) -> u8 {
        loop {
            match self.peek() {
                b' ' | b'\n' | b'\r' | b'\t' => self.position += 1,
                byte => return byte,
            }
        }
    }

    #[inline(always)]
    fn eat_token(&mut self, byte: u8) -> bool {
        self.next_token();
        self.eat(byte)
    }

    #[inline(always)]
    fn value(&mut self) -> JsResult<Value> {
        self.isolate.check_interrupts()?;
        let (token, start) = (self.next_token(), self.position);
        let primitive = match token {
            b'{' => return self.object(),
            b'[' => return self.array(),
            b'"' => self.string(|isolate, units| JsString::from_units(isolate, units).into())?,
            b'-' | b'0'..=b'9' => self.number()?,
            b't' => self.keyword(b"true", Value::TRUE)?,
            b'f' => self.keyword(b"false", Value::FALSE)?,
            b'n' => self.keyword(b"null", Value::NULL)?,
            _ => return Err(self.unexpected()),
        };
        Ok(match RECORDS {
            true => Record::of_primitive(self.isolate, primitive, start..self.position),
            false => primitive,
        })
    }

    #[inline(always)]
    fn keyword(&mut self, spelling: &[u8], value: Value) -> JsResult<Value> {
        match spelling.iter().all(|&letter| self.eat(letter)) {
            true => Ok(value),
            false => Err(self.unexpected()),
        }
    }

    #[inline(never)]
    fn array(&mut self) -> JsResult<Value> {
        self.position += 1;
        let first = self.members.len();
        if !self.eat_token(b']') {
            loop {
                let element = self.value()?;
                self.members.push(self.isolate, element)?;
                if !self.eat_token(b',') {
                    break;
                }
            }
            if !self.eat(b']') {
                return Err(self.error("Expected ',' or ']' after array element in"));
            }
        }
        self.isolate
            .reserve_memory(8 * (self.members.len() - first) as usize)?;
        self.close(first, 1, |isolate, members| {
            let shape = isolate
                .realm()
                .array_shape(isolate, ElementsKind::PackedSmi);
            let elements = (first..members.len()).map(|index| members.get(index));
            Ok(*Array::collect(isolate, shape, elements))
        })
    }

    #[inline(never)]
    fn object(&mut self) -> JsResult<Value> {
        self.position += 1;
        let first = self.members.len();
        let (mut guess, mut slot) = (None, 0);
        if self.eat_token(b'}') {
            return self.close(first, 2, |isolate, _| Ok(Object::new(isolate)));
        }
        for index in 0u32.. {
            if self.next_token() != b'"' {
                return Err(self.error(match index {
                    0 => "Expected property name or '}' in",
                    _ => "Expected double-quoted property name in",
                }));
            }
            let key = match guess.and_then(|shape| self.guessed_key(shape, index)) {
                Some(key) => key,
                None => {
                    let key = self.string(|isolate, units| {
                        PropertyKey::from_units(isolate, units).pack(isolate)
                    })?;
                    let hash = key
                        .tagged()
                        .0
                        .wrapping_add(slot)
                        .wrapping_mul(upshift_abi::cage::HASH_MULTIPLIER);
                    slot = hash >> (32 - GUESS_BITS);
                    guess = self.guesses.get(slot).cast();
                    key
                }
            };
            self.members.push(self.isolate, key)?;
            if !self.eat_token(b':') {
                return Err(self.error("Expected ':' after property name in"));
            }
            let value = self.value()?;
            self.members.push(self.isolate, value)?;
            if !self.eat_token(b',') {
                break;
            }
        }
        if !self.eat(b'}') {
            return Err(self.error("Expected ',' or '}' after property value in"));
        }
        let guesses = self.guesses;
        self.close(first, 2, |isolate, members| {
            let object = Object::from_pairs(isolate, members.store(), first..members.len(), guess)?;
            let shape = object.shape();
            if Some(shape) != guess && !shape.is_dictionary() && object.has_no_elements() {
                guesses.set(slot, shape);
            }
            Ok(object)
        })
    }

    /// Makes a container of the members from `first` on, of which every `stride`th is a value.
    #[inline(always)]
    fn close(
        &mut self,
        first: u32,
        stride: u32,
        make: impl Fn(&mut Isolate, &List) -> JsResult<Object>,
    ) -> JsResult<Value> {
        let mut container = make(self.isolate, &self.members)?.into();
        if RECORDS {
            for index in (first + stride - 1..self.members.len()).step_by(stride as usize) {
                self.members
                    .set(index, Record(self.members.get(index).expect()).value());
            }
            let value = make(self.isolate, &self.members)?;
            container = Record::of_container(self.isolate, value, container);
        }
        self.members.truncate(first);
        Ok(container)
    }

    /// Takes the key, if it is spelled as the shape's with this index.
    #[inline(always)]
    fn guessed_key(&mut self, shape: Shape, index: u32) -> Option<Value> {
        let key = (index < shape.property_count().into()).then(|| shape.owner(index).key())?;
        let rest = &self.text[self.position + 1..];
        let Units::Latin1(spelling) = key.cast::<Flat>()?.units(self.isolate) else {
            return None;
        };
        let length = spelling.len();
        // Keys are short, so this beats a call to compare them.
        let is_plainly =
            |(&unit, &byte): (&U, &u8)| unit == byte.into() && !is_special(byte.into());
        let is_same = rest.get(length)?.byte() == b'"' && rest.iter().zip(spelling).all(is_plainly);
        is_same.then(|| {
            self.position += length + 2;
            key
        })
    }

    /// The units up to the next that is special.
    #[inline(always)]
    fn plain_run(&mut self) -> Units<'a> {
        let rest = &self.text[self.position..];
        let length = U::plain_length(rest);
        self.position += length;
        U::wrap(&rest[..length])
    }

    #[inline(always)]
    fn string(&mut self, make: impl FnOnce(&Isolate, Units) -> Value) -> JsResult<Value> {
        self.position += 1;
        let mut units = self.plain_run();
        if !self.eat(b'"') {
            self.unescape(units)?;
            units = self.unescaped.units();
        }
        self.isolate.reserve_memory(units.len())?;
        Ok(make(self.isolate, units))
    }

    /// Reads the rest of a string that starts with `beginning`.
    #[inline(never)]
    fn unescape(&mut self, beginning: Units) -> JsResult<()> {
        self.unescaped.truncate(0);
        self.unescaped
            .make_room(self.isolate, beginning.len(), true)?;
        self.unescaped.push_units(beginning);
        while !self.eat(b'"') {
            if !self.eat(b'\\') {
                return Err(self.error(match self.position < self.text.len() {
                    true => "Bad control character in string literal in",
                    false => "Unterminated string in",
                }));
            }
            let unit =
                match self.peek() {
                    same @ (b'"' | b'\\' | b'/') => same.into(),
                    b'b' => 0x08,
                    b't' => 0x09,
                    b'n' => 0x0a,
                    b'f' => 0x0c,
                    b'r' => 0x0d,
                    b'u' => (0..4).try_fold(0, |unit, _| {
                        self.position += 1;
                        let digit = char::from(self.peek()).to_digit(16);
                        Ok(unit << 4
                            | digit.ok_or_else(|| self.error("Bad Unicode escape in"))? as u16)
                    })?,
                    _ if self.position == self.text.len() => return Err(self.unexpected()),
                    _ => return Err(self.error("Bad escaped character in")),
                };
            self.position += 1;
            self.unescaped.push_unit(unit);
            let run = self.plain_run();
            self.unescaped.make_room(self.isolate, run.len(), true)?;
            self.unescaped.push_units(run);
        }
        Ok(())
    }

    /// Appends at least one digit to an integer, which may wrap, and says how many there were.
    #[inline(always)]
    fn digits(&mut self, integer: &mut u64, if_none: &str) -> JsResult<usize> {
        let start = self.position;
        while let digit @ b'0'..=b'9' = self.peek() {
            *integer = integer.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.position += 1;
        }
        match self.position - start {
            0 => Err(self.error(if_none)),
            count => Ok(count),
        }
    }

    fn number(&mut self) -> JsResult<Value> {
        let start = self.position;
        let sign = if self.eat(b'-') { -1.0 } else { 1.0 };
        let (mut mantissa, mut whole, mut fraction) = (0, 0, 0);
        if !self.eat(b'0') {
            whole = self.digits(&mut mantissa, "No number after minus sign in")?;
        } else if self.peek().is_ascii_digit() {
            return Err(self.unexpected());
        }
        if self.eat(b'.') {
            fraction = self.digits(&mut mantissa, "Unterminated fractional number in")?;
        }
        let has_exponent = self.eat(b'e') || self.eat(b'E');
        if has_exponent {
            _ = self.eat(b'+') || self.eat(b'-');
            self.digits(&mut 0, "Exponent part is missing a number in")?;
        }
        let number = match U::wrap(&self.text[start..self.position]) {
            _ if !has_exponent && whole + fraction <= EXACT_DIGITS => match fraction {
                0 => sign * mantissa as i64 as f64,
                // Both operands are exact, so the one rounding is the right one.
                _ => sign * mantissa as i64 as f64 / 10i64.pow(fraction as u32) as f64,
            },
            Units::Latin1(bytes) => str::from_utf8(bytes)
                .ok()
                .and_then(|text| text.parse().ok())
                .unwrap_or(f64::NAN),
            units => upshift_runtime::parse(units),
        };
        Ok(Value::number(self.isolate, number))
    }
}
