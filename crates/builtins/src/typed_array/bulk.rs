//! Loops over the memory of typed arrays, each compiled once for every width or kind.

use std::cell::Cell;
use std::ops::Range;

use upshift_runtime::*;

type Bytes<'a> = &'a [Cell<u8>];

/// Conversions pass through this many numbers at a time, so that they need a loop for each kind
/// and not one for each pair of kinds.
const CHUNK: usize = 128;

/// Calls a function with the word that is as wide as a kind's elements.
macro_rules! by_width {
    ($kind:expr, $function:ident $arguments:tt) => {
        match $kind.size_shift() {
            0 => $function::<u8> $arguments,
            1 => $function::<u16> $arguments,
            2 => $function::<u32> $arguments,
            _ => $function::<u64> $arguments,
        }
    };
}

/// Calls an inlined function with a kind of numbers as a constant, and with its word.
macro_rules! by_kind {
    ($kind:expr, $function:ident($($argument:expr),*)) => {{
        use ElementsKind::*;
        match $kind {
            Int8 => $function::<u8>(Int8, $($argument),*),
            Uint8 => $function::<u8>(Uint8, $($argument),*),
            Uint8Clamped => $function::<u8>(Uint8Clamped, $($argument),*),
            Int16 => $function::<u16>(Int16, $($argument),*),
            Uint16 => $function::<u16>(Uint16, $($argument),*),
            Float16 => $function::<u16>(Float16, $($argument),*),
            Int32 => $function::<u32>(Int32, $($argument),*),
            Uint32 => $function::<u32>(Uint32, $($argument),*),
            Float32 => $function::<u32>(Float32, $($argument),*),
            _ => $function::<u64>(Float64, $($argument),*),
        }
    }};
}

fn is_float(kind: ElementsKind) -> bool {
    use ElementsKind::*;
    matches!(kind, Float16 | Float32 | Float64)
}

/// The bytes of as much of a range of elements as the array has.
#[inline]
pub fn part(isolate: &Isolate, array: TypedArray, range: Range<usize>) -> Bytes<'_> {
    let (bytes, shift) = (array.bytes(isolate), array.kind().size_shift());
    let end = (range.end << shift).min(bytes.len());
    bytes.get(range.start << shift..end).unwrap_or_default()
}

pub fn fill(isolate: &Isolate, bytes: Bytes, element: Element) {
    fn run<W: Word>(bytes: Bytes, bits: u64) {
        as_words(bytes)
            .iter()
            .for_each(|word| word.set(W::truncate(bits)));
    }
    for piece in isolate.pieces(bytes.len(), false) {
        by_width!(element.kind, run(&bytes[piece], element.bits));
    }
}

pub fn reverse(isolate: &Isolate, bytes: Bytes, kind: ElementsKind) {
    fn run<W: Word>(isolate: &Isolate, bytes: Bytes) {
        let words = as_words::<W>(bytes);
        let (front, back) = words.split_at(words.len() / 2);
        for piece in isolate.pieces(front.len(), false) {
            let mirrored = back[..back.len() - piece.start].iter().rev();
            for (left, right) in front[piece].iter().zip(mirrored) {
                left.set(right.replace(left.get()));
            }
        }
    }
    by_width!(kind, run(isolate, bytes))
}

/// Sorts by value, with -0 before 0 and NaN last, as words that order the same way.
pub fn sort(isolate: &mut Isolate, array: TypedArray) -> JsResult<()> {
    fn run<W: Word>(isolate: &Isolate, bytes: Bytes, kind: ElementsKind) {
        use ElementsKind::*;
        let sign = 1u64 << (8 * size_of::<W>() - 1);
        let flipped_if_positive = match kind {
            Uint8 | Uint8Clamped | Uint16 | Uint32 | BigUint64 => 0,
            _ => sign,
        };
        let flipped_if_negative = if is_float(kind) {
            !0
        } else {
            flipped_if_positive
        };
        let flip = |bits: u64, is_negative| match is_negative {
            true => W::truncate(bits ^ flipped_if_negative),
            false => W::truncate(bits ^ flipped_if_positive),
        };
        let key = |word: &Cell<W>| {
            let bits = word.get().into();
            let is_nan = is_float(kind) && Element { kind, bits }.to_number().is_nan();
            let bits = if is_nan { bits & !sign } else { bits };
            flip(bits, bits & sign != 0)
        };
        let words = as_words::<W>(bytes);
        let mut keys: Vec<W> = Vec::with_capacity(words.len());
        for piece in isolate.pieces(words.len(), false) {
            keys.extend(words[piece].iter().map(key));
        }
        isolate.sort_paced(&mut keys, &<[W]>::sort_unstable, &W::cmp, &|_| 1);
        for (word, key) in words.iter().zip(isolate.paced(keys)) {
            word.set(flip(key.into(), key.into() & sign == 0));
        }
    }
    isolate.reserve_external_memory(array.bytes(isolate).len() * 3 / 2)?;
    by_width!(
        array.kind(),
        run(isolate, array.bytes(isolate), array.kind())
    );
    Ok(())
}

/// The index of the first or the last element with the same value. NaN finds NaN.
pub fn find(isolate: &Isolate, bytes: Bytes, wanted: Element, is_backward: bool) -> Option<usize> {
    fn run<W: Word>(bytes: Bytes, wanted: Element, is_backward: bool) -> Option<usize> {
        fn scan<W: Copy>(
            words: &[Cell<W>],
            is_backward: bool,
            test: impl Fn(W) -> bool,
        ) -> Option<usize> {
            match is_backward {
                true => words.iter().rposition(|word| test(word.get())),
                false => words.iter().position(|word| test(word.get())),
            }
        }
        let (words, kind, number) = (as_words::<W>(bytes), wanted.kind, wanted.to_number());
        // Only these numbers have more than one form.
        if is_float(kind) && (number == 0.0 || number.is_nan()) {
            return scan(words, is_backward, |word| {
                let found = Element {
                    kind,
                    bits: word.into(),
                }
                .to_number();
                found == number || found.is_nan() && number.is_nan()
            });
        }
        scan(words, is_backward, |word| word == W::truncate(wanted.bits))
    }
    isolate.pieces(bytes.len(), is_backward).find_map(|piece| {
        let first = piece.start >> wanted.kind.size_shift();
        Some(first + by_width!(wanted.kind, run(&bytes[piece], wanted, is_backward))?)
    })
}

/// Stores a number for each element in the bytes, by its index.
#[inline]
fn store_numbers(bytes: Bytes, kind: ElementsKind, number: impl Fn(usize) -> f64) {
    #[inline(always)]
    fn run<W: Word>(kind: ElementsKind, bytes: Bytes, number: impl Fn(usize) -> f64) {
        for (index, word) in as_words(bytes).iter().enumerate() {
            word.set(W::truncate(Element::from_number(kind, number(index)).bits));
        }
    }
    by_kind!(kind, run(bytes, number))
}

fn load_numbers(bytes: Bytes, kind: ElementsKind, numbers: &mut [f64]) {
    #[inline(always)]
    fn run<W: Word>(kind: ElementsKind, bytes: Bytes, numbers: &mut [f64]) {
        for (number, word) in numbers.iter_mut().zip(as_words::<W>(bytes)) {
            *number = Element {
                kind,
                bits: word.get().into(),
            }
            .to_number();
        }
    }
    by_kind!(kind, run(bytes, numbers))
}

/// Copies `count` elements into one with the same content type and enough room from `offset` on.
pub fn copy(
    isolate: &mut Isolate,
    target: TypedArray,
    offset: usize,
    source: TypedArray,
    count: usize,
) -> JsResult<()> {
    let (to, from) = (target.kind(), source.kind());
    let keeps_bits = to.size_shift() == from.size_shift()
        && !is_float(to)
        && !is_float(from)
        && (to, from) != (ElementsKind::Uint8Clamped, ElementsKind::Int8);
    if to == from || keeps_bits {
        let room = part(isolate, target, offset..offset + count);
        isolate.move_bytes(room, part(isolate, source, 0..count));
        return Ok(());
    }
    let mut source = source;
    if target.buffer().data() == source.buffer().data() {
        source = super::construct::duplicate(isolate, source)?;
    }
    let sources = part(isolate, source, 0..count).chunks(CHUNK << from.size_shift());
    let targets = part(isolate, target, offset..offset + count).chunks(CHUNK << to.size_shift());
    let mut numbers = [0.0; CHUNK];
    for (target, source) in isolate.paced(targets.zip(sources)) {
        load_numbers(source, from, &mut numbers);
        store_numbers(target, to, |index| numbers[index % CHUNK]);
    }
    Ok(())
}

/// Copies the first `count` elements of an array if they are numbers in a packed store, and says
/// whether they were.
pub fn copy_numbers(
    isolate: &Isolate,
    target: TypedArray,
    offset: usize,
    source: Object,
    count: usize,
) -> bool {
    let Some(array) = source.cast::<Array>() else {
        return false;
    };
    let kind = array.elements_kind();
    if target.kind().is_bigint() || !kind.is_fast() || count > array.len() as usize {
        return false;
    }
    let (bytes, indices) = (
        part(isolate, target, offset..offset + count),
        0..count as u32,
    );
    if let Some(store) = array.elements().cast::<DoubleArray>() {
        if kind.is_holey() && indices.into_iter().any(|index| store.get(index).is_none()) {
            return false;
        }
        store_numbers(bytes, target.kind(), |index| {
            store.get(index as u32).unwrap_or(0.0)
        });
    } else {
        let store: FixedArray = array.elements().expect();
        if kind != ElementsKind::PackedSmi
            && indices
                .into_iter()
                .any(|index| !store.get(index).is_number())
        {
            return false;
        }
        store_numbers(bytes, target.kind(), |index| {
            store.get(index as u32).as_number().unwrap_or(0.0)
        });
    }
    true
}
