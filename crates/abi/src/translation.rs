//! Translations: how to rebuild interpreter frames from an optimised one.
//!
//! There is one for every guard and call and few are ever read, so they are written as a stream of
//! variable-length integers and decoded on demand.

use crate::Tagged;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Translation {
    /// From the outermost to the innermost.
    pub frames: Vec<Frame>,
    /// Each is made once, however many values refer to it. They may refer to each other in cycles.
    pub objects: Vec<VirtualObject>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub header: FrameHeader,
    /// By the numbering of `RegisterFile`; dead ones are left out. The accumulator has the number
    /// `RegisterFile::count`. Higher numbers are an inlined call's arguments beyond its parameters,
    /// in order. The closure, the context and `this` are always there.
    pub values: Vec<(u32, Value)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameHeader {
    /// The function's `ClosureSite`.
    pub site: Tagged,
    /// Where a bytecode starts.
    pub offset: u32,
    pub resume: Resume,
    /// How many arguments an inlined call passed. The outermost frame has its own count.
    pub argument_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resume {
    /// Run the bytecode.
    At,
    /// Go on after it, with the result of the call or of the next frame in the accumulator.
    After,
    /// Go on after it, with the accumulator that the frame lists.
    AfterStore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub location: Location,
    pub representation: Representation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// By its hardware number.
    Register(u8),
    FloatRegister(u8),
    /// The word this many bytes from the frame pointer.
    Stack(i32),
    /// These bits.
    Literal(u64),
    /// This item of `Code::constants`.
    Constant(u32),
    /// This item of [`Translation::objects`].
    Object(u32),
}

/// Of all but `Float64`, only the low 32 bits count. A number becomes a Smi if it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Representation {
    Tagged,
    Int32,
    Uint32,
    Float64,
}

/// An object that the optimised code has not allocated.
#[derive(Clone, Debug, PartialEq)]
pub struct VirtualObject {
    pub kind: VirtualKind,
    pub values: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VirtualKind {
    /// The values are all of its 32-bit words, from the shape on.
    Words,
    /// A `HeapNumber` of the one value, even if that is an integer: what a Double field owns.
    Number,
    /// A `DoubleArray` of the values. `immortal::HOLE` stands for a hole.
    Doubles,
    /// What `CreateUnmappedArguments` makes of the outermost frame's arguments, as they are before
    /// its parameters are written back. It has no values.
    StrictArguments,
    /// The same for `CreateMappedArguments` with an empty parameter map.
    SloppyArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TranslationId(u32);

/// The translations of one piece of code.
#[derive(Debug, Default)]
pub struct Translations {
    bytes: Vec<u8>,
}

// What an item of the stream starts with. Higher numbers are values.
const END: u64 = 0;
const FRAME: u64 = 1;
const OBJECT: u64 = 2;
const FIRST_VALUE: u64 = 4;

impl Translations {
    /// Starts a translation: frames and objects, each followed by its values, until [`Self::end`].
    pub fn begin(&self) -> TranslationId {
        TranslationId(self.bytes.len() as u32)
    }

    pub fn frame(&mut self, header: FrameHeader) {
        self.write(FRAME);
        self.write(header.site.0.into());
        self.write(header.offset.into());
        self.write(u64::from(header.argument_count) << 2 | header.resume as u64);
    }

    pub fn object(&mut self, kind: VirtualKind) {
        self.write(OBJECT);
        self.write(kind as u64);
    }

    /// An object's values ignore `number`.
    #[inline]
    pub fn value(&mut self, number: u32, value: Value) {
        let (kind, payload) = match value.location {
            Location::Register(code) => (0, code.into()),
            Location::FloatRegister(code) => (1, code.into()),
            Location::Stack(offset) if offset < 0 => (2, u64::from(offset.unsigned_abs() / 8)),
            Location::Stack(offset) => (3, offset as u64 / 8),
            Location::Literal(bits) => (4, bits),
            Location::Constant(index) => (5, index.into()),
            Location::Object(index) => (6, index.into()),
        };
        self.write(FIRST_VALUE + (kind << 2 | value.representation as u64));
        self.write(number.into());
        self.write(payload);
    }

    /// Ends the translation that began at `id`. If it repeats `previous`, the one just before it,
    /// that is given in its place.
    pub fn end(&mut self, id: TranslationId, previous: Option<TranslationId>) -> TranslationId {
        self.write(END);
        let (earlier, latest) = self.bytes.split_at(id.0 as usize);
        match previous {
            Some(previous) if earlier[previous.0 as usize..] == *latest => {
                self.bytes.truncate(id.0 as usize);
                previous
            }
            _ => id,
        }
    }

    /// The bytes that they take.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    fn write(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub fn get(&self, id: TranslationId) -> Translation {
        let mut reader = Reader(self.bytes[id.0 as usize..].iter());
        let mut translation = Translation::default();
        loop {
            match reader.number() {
                END => return translation,
                FRAME => translation.frames.push(Frame {
                    header: reader.header(),
                    values: Vec::new(),
                }),
                OBJECT => translation.objects.push(VirtualObject {
                    kind: reader.virtual_kind(),
                    values: Vec::new(),
                }),
                tag => {
                    let number = reader.number() as u32;
                    let value = reader.value(tag - FIRST_VALUE);
                    if let Some(object) = translation.objects.last_mut() {
                        object.values.push(value);
                    } else if let Some(frame) = translation.frames.last_mut() {
                        frame.values.push((number, value));
                    }
                }
            }
        }
    }
}

struct Reader<'a>(std::slice::Iter<'a, u8>);

impl Reader<'_> {
    fn number(&mut self) -> u64 {
        let mut number = 0;
        for (index, &byte) in self.0.by_ref().enumerate() {
            number |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                break;
            }
        }
        number
    }

    fn header(&mut self) -> FrameHeader {
        let site = Tagged(self.number() as u32);
        let offset = self.number() as u32;
        let rest = self.number();
        FrameHeader {
            site,
            offset,
            resume: [Resume::At, Resume::After, Resume::AfterStore][rest as usize & 3],
            argument_count: (rest >> 2) as u32,
        }
    }

    fn virtual_kind(&mut self) -> VirtualKind {
        use VirtualKind::*;
        [Words, Number, Doubles, StrictArguments, SloppyArguments][self.number() as usize]
    }

    fn value(&mut self, tag: u64) -> Value {
        use Representation::*;
        let payload = self.number();
        Value {
            location: match tag >> 2 {
                0 => Location::Register(payload as u8),
                1 => Location::FloatRegister(payload as u8),
                2 => Location::Stack(payload as i32 * -8),
                3 => Location::Stack(payload as i32 * 8),
                4 => Location::Literal(payload),
                5 => Location::Constant(payload as u32),
                _ => Location::Object(payload as u32),
            },
            representation: [Tagged, Int32, Uint32, Float64][tag as usize & 3],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translation_reads_back_as_written() {
        let header = FrameHeader {
            site: Tagged(0xf000_0001),
            offset: 300,
            resume: Resume::AfterStore,
            argument_count: 70,
        };
        let values = [
            (Location::Register(13), Representation::Uint32),
            (Location::FloatRegister(2), Representation::Float64),
            (Location::Stack(-4096), Representation::Int32),
            (Location::Stack(24), Representation::Tagged),
            (Location::Literal(u64::MAX), Representation::Float64),
            (Location::Constant(128), Representation::Tagged),
            (Location::Object(0), Representation::Tagged),
        ]
        .map(|(location, representation)| Value {
            location,
            representation,
        });
        let numbered: Vec<_> = (126..).zip(values).collect();
        let mut translations = Translations::default();
        let mut write = |previous| {
            let id = translations.begin();
            translations.frame(header);
            for &(number, value) in &numbered {
                translations.value(number, value);
            }
            translations.object(VirtualKind::Number);
            translations.value(0, values[1]);
            translations.end(id, previous)
        };
        let first = write(None);
        assert_eq!(write(Some(first)), first);
        let expected = Translation {
            frames: vec![Frame {
                header,
                values: numbered,
            }],
            objects: vec![VirtualObject {
                kind: VirtualKind::Number,
                values: vec![values[1]],
            }],
        };
        assert_eq!(translations.get(first), expected);
    }
}
