//! `Uint8Array` to and from base64 and hex. Decoding stops and fails just where the specification
//! says, with what came before already written, which no general decoder does.

use std::cell::Cell;

use upshift_abi::MAX_STRING_LENGTH;
use upshift_runtime::*;

use super::{checked_length, construct};

pub const STATICS: &[Property] = &[
    Property::method("fromBase64", 1, |isolate, call| {
        let text = string_argument(isolate, call)?;
        let options = Base64::read(isolate, call.argument(1))?;
        to_new_array(isolate, text, |isolate, text, room, bytes| {
            options.decode(isolate, text, room, bytes)
        })
    }),
    Property::method("fromHex", 1, |isolate, call| {
        let text = string_argument(isolate, call)?;
        to_new_array(isolate, text, decode_hex)
    }),
];

pub const METHODS: &[Property] = &[
    Property::method("toBase64", 0, to_base64),
    Property::method("setFromBase64", 1, |isolate, call| {
        let array = this_bytes(isolate, call)?;
        let text = string_argument(isolate, call)?;
        let options = Base64::read(isolate, call.argument(1))?;
        into_array(isolate, call, array, text, |isolate, text, room, bytes| {
            options.decode(isolate, text, room, bytes)
        })
    }),
    Property::method("toHex", 0, to_hex),
    Property::method("setFromHex", 1, |isolate, call| {
        let array = this_bytes(isolate, call)?;
        let text = string_argument(isolate, call)?;
        into_array(isolate, call, array, text, decode_hex)
    }),
];

const STANDARD: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const URL_SAFE: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const PADDING: u16 = b'=' as u16;

const BAD_CHARACTER: &str = "Found a character that cannot be part of a valid base64 string.";
const BAD_REMAINDER: &str =
    "The base64 input terminates with a single character, excluding padding (=).";
const EXTRA_BITS: &str = "The base64 input terminates with non-zero padding bits.";
const BAD_HEX: &str = "Input string must contain hex characters in even length";

/// How many units were read, or the message of a SyntaxError.
type Decoded = Result<usize, &'static str>;

fn this_bytes(isolate: &Isolate, call: &Call) -> JsResult<TypedArray> {
    let array = call.this.cast::<TypedArray>();
    array
        .filter(|array| array.kind() == ElementsKind::Uint8)
        .ok_or_else(|| call.incompatible_receiver(isolate))
}

fn string_argument(isolate: &mut Isolate, call: &Call) -> JsResult<Flat> {
    match call.argument(0).as_string() {
        Some(string) => string.flatten(isolate),
        None => Err(isolate.type_error("input argument must be a string")),
    }
}

fn option(isolate: &mut Isolate, options: Value, name: &str) -> JsResult<Value> {
    match options.as_object() {
        Some(options) => options.get(isolate, PropertyKey::from_str(isolate, name)),
        None if options.is_undefined() => Ok(options),
        None => Err(isolate.type_error("invalid_argument")),
    }
}

/// What an option's string stands for. The first choice is the default.
fn choice<T: Copy>(
    isolate: &mut Isolate,
    options: Value,
    name: &str,
    choices: &[(&str, T)],
) -> JsResult<T> {
    let value = option(isolate, options, name)?;
    let text = value.as_string().map(|text| text.to_rust_string(isolate));
    let mut choices = choices.iter();
    match choices.find(|(known, _)| value.is_undefined() || text.as_deref() == Some(known)) {
        Some(&(_, chosen)) => Ok(chosen),
        None => {
            let value = crate::common::display(isolate, value);
            Err(isolate.type_error(format!("invalid option {value}")))
        }
    }
}

fn alphabet(isolate: &mut Isolate, options: Value) -> JsResult<&'static [u8; 64]> {
    choice(
        isolate,
        options,
        "alphabet",
        &[("base64", STANDARD), ("base64url", URL_SAFE)],
    )
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

struct Base64 {
    digits: [Option<u8>; 128],
    last_chunk: LastChunk,
}

impl Base64 {
    fn read(isolate: &mut Isolate, options: Value) -> JsResult<Self> {
        let mut digits = [None; 128];
        for (digit, &letter) in (0..).zip(alphabet(isolate, options)?) {
            digits[usize::from(letter)] = Some(digit);
        }
        let choices = [
            ("loose", LastChunk::Loose),
            ("strict", LastChunk::Strict),
            ("stop-before-partial", LastChunk::StopBeforePartial),
        ];
        let last_chunk = choice(isolate, options, "lastChunkHandling", &choices)?;
        Ok(Self { digits, last_chunk })
    }

    /// Decodes the whole chunks of digits that a text starts with, short of filling the room. Gives
    /// how many units those are.
    fn decode_plain(
        &self,
        isolate: &Isolate,
        text: Units,
        room: usize,
        bytes: &mut Vec<u8>,
    ) -> usize {
        let Units::Latin1(text) = text else { return 0 };
        let (chunks, _) = text.as_chunks();
        let chunks = &chunks[..chunks.len().min((room - 1) / 3)];
        bytes.reserve(3 * chunks.len());
        let digit = |letter: u8| Some(u32::from((*self.digits.get(usize::from(letter))?)?));
        let decode = |&[a, b, c, d]: &[u8; 4]| {
            Some(digit(a)? << 18 | digit(b)? << 12 | digit(c)? << 6 | digit(d)?)
        };
        let pieces = isolate.pieces(chunks.len(), false);
        for chunk in pieces.flat_map(|piece| &chunks[piece]).map_while(decode) {
            bytes.extend_from_slice(&chunk.to_be_bytes()[1..]);
        }
        bytes.len() / 3 * 4
    }

    /// FromBase64.
    fn decode(&self, isolate: &Isolate, text: Units, room: usize, bytes: &mut Vec<u8>) -> Decoded {
        if room == 0 {
            return Ok(0);
        }
        let is_space = |unit| matches!(unit, 0x09 | 0x0a | 0x0c | 0x0d | 0x20);
        let (mut read, mut chunk, mut count) =
            (self.decode_plain(isolate, text, room, bytes), 0u32, 0);
        let mut units = (read..)
            .zip(isolate.paced(text.slice(read..text.len()).iter()))
            .filter(|&(_, unit)| !is_space(unit));
        let stops_early = self.last_chunk == LastChunk::StopBeforePartial;
        loop {
            let Some((index, unit)) = units.next() else {
                match count {
                    0 => return Ok(text.len()),
                    _ if stops_early => return Ok(read),
                    2.. if self.last_chunk == LastChunk::Loose => break,
                    _ => return Err(BAD_REMAINDER),
                }
            };
            if unit == PADDING {
                if count < 2 {
                    return Err(BAD_CHARACTER);
                }
                if count == 2 {
                    match units.next() {
                        None if stops_early => return Ok(read),
                        Some((_, PADDING)) => {}
                        _ => return Err(BAD_CHARACTER),
                    }
                }
                if units.next().is_some() {
                    return Err(BAD_CHARACTER);
                }
                break;
            }
            let digit = self.digits.get(usize::from(unit)).copied().flatten();
            chunk = chunk << 6 | u32::from(digit.ok_or(BAD_CHARACTER)?);
            if count > room - bytes.len() {
                return Ok(read);
            }
            count += 1;
            if count == 4 {
                bytes.extend_from_slice(&chunk.to_be_bytes()[1..]);
                (read, chunk, count) = (index + 1, 0, 0);
                if bytes.len() == room {
                    return Ok(read);
                }
            }
        }
        let last = (chunk << (6 * (4 - count))).to_be_bytes();
        if self.last_chunk == LastChunk::Strict && last[count] != 0 {
            return Err(EXTRA_BITS);
        }
        bytes.extend_from_slice(&last[1..count]);
        Ok(text.len())
    }
}

/// FromHex.
fn decode_hex(isolate: &Isolate, text: Units, room: usize, bytes: &mut Vec<u8>) -> Decoded {
    if !text.len().is_multiple_of(2) {
        return Err(BAD_HEX);
    }
    let digit = |index| {
        let character = char::from_u32(text.at(index).into());
        character
            .and_then(|character| character.to_digit(16))
            .ok_or(BAD_HEX)
    };
    for index in isolate.paced(0..room.min(text.len() / 2)) {
        bytes.push((digit(2 * index)? << 4 | digit(2 * index + 1)?) as u8);
    }
    Ok(2 * bytes.len())
}

fn write(isolate: &Isolate, array: TypedArray, bytes: &mut [u8]) {
    move_bytes(
        array.bytes(isolate),
        Cell::from_mut(bytes).as_slice_of_cells(),
    );
}

fn to_new_array(
    isolate: &mut Isolate,
    text: Flat,
    decode: impl FnOnce(&Isolate, Units, usize, &mut Vec<u8>) -> Decoded,
) -> JsResult<Value> {
    let _decoded = Charge::new(isolate, text.length() as usize / 4 * 3)?;
    let mut bytes = Vec::new();
    decode(isolate, text.units(isolate), usize::MAX, &mut bytes)
        .map_err(|message| isolate.syntax_error(message))?;
    let array = construct::create(isolate, ElementsKind::Uint8, bytes.len())?;
    write(isolate, array, &mut bytes);
    Ok(array.into())
}

fn into_array(
    isolate: &mut Isolate,
    call: &Call,
    array: TypedArray,
    text: Flat,
    decode: impl FnOnce(&Isolate, Units, usize, &mut Vec<u8>) -> Decoded,
) -> JsResult<Value> {
    let room = checked_length(isolate, call, array)?;
    isolate.reserve_external_memory(room.min(text.length() as usize))?;
    let mut bytes = Vec::new();
    let decoded = decode(isolate, text.units(isolate), room, &mut bytes);
    write(isolate, array, &mut bytes);
    let read = decoded.map_err(|message| isolate.syntax_error(message))?;
    let result = Object::new(isolate);
    for (name, count) in [("read", read), ("written", bytes.len())] {
        let key = PropertyKey::from_str(isolate, name);
        result.install(isolate, key, Value::integer(isolate, count), Details::PLAIN);
    }
    Ok(result.into())
}

/// Room for the text of an encoding.
fn reserve_text(isolate: &mut Isolate, length: usize) -> JsResult<Vec<u8>> {
    if length > MAX_STRING_LENGTH as usize {
        return Err(isolate.invalid_string_length());
    }
    isolate.reserve_memory(2 * length)?;
    Ok(vec![0; length])
}

fn to_base64(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let array = this_bytes(isolate, call)?;
    let alphabet = alphabet(isolate, call.argument(0))?;
    let omits_padding = option(isolate, call.argument(0), "omitPadding")?.to_boolean();
    let length = checked_length(isolate, call, array)?;
    let mut text = reserve_text(isolate, length.div_ceil(3) * 4)?;
    let encode = |[high, middle, low]: [u8; 3]| {
        let chunk = u32::from_be_bytes([0, high, middle, low]) as usize;
        let digit = |shift: usize| alphabet[chunk >> shift & 63];
        [digit(18), digit(12), digit(6), digit(0)]
    };
    let (groups, rest) = array.bytes(isolate)[..length].as_chunks();
    let (letters, _) = text.as_chunks_mut();
    for piece in isolate.pieces(groups.len(), false) {
        for (letters, [high, middle, low]) in letters[piece.clone()].iter_mut().zip(&groups[piece])
        {
            *letters = encode([high.get(), middle.get(), low.get()]);
        }
    }
    if let Some(last) = letters.get_mut(groups.len()) {
        *last = encode(std::array::from_fn(|index| {
            rest.get(index).map_or(0, Cell::get)
        }));
    }
    text.truncate((length * 4).div_ceil(3));
    if !omits_padding {
        text.resize(text.len().next_multiple_of(4), b'=');
    }
    Ok(JsString::from_units(isolate, Units::Latin1(&text)).into())
}

fn to_hex(isolate: &mut Isolate, call: &Call) -> JsResult<Value> {
    let array = this_bytes(isolate, call)?;
    let length = checked_length(isolate, call, array)?;
    let mut text = reserve_text(isolate, 2 * length)?;
    let digit = |value: u8| value + if value < 10 { b'0' } else { b'a' - 10 };
    let (bytes, (pairs, _)) = (array.bytes(isolate), text.as_chunks_mut());
    for piece in isolate.pieces(length, false) {
        for (pair, byte) in pairs[piece.clone()].iter_mut().zip(&bytes[piece]) {
            *pair = [digit(byte.get() >> 4), digit(byte.get() & 15)];
        }
    }
    Ok(JsString::from_units(isolate, Units::Latin1(&text)).into())
}
