//! Interned identifiers and string values.
//!
//! A name is a small integer, so that scope analysis indexes arrays where it would otherwise hash.
//! Words that the grammar cares about come first, in an order that makes their classes ranges.
//! Text is stored as CESU-8 (each UTF-16 unit on its own), which keeps ASCII as it is in the source
//! and has room for lone surrogates.

use std::sync::LazyLock;

use crate::lexer::TokenKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

macro_rules! known_names {
    (keywords { $($keyword:ident $token:ident $keyword_text:literal)* }
     others { $($other:ident $other_text:literal)* }) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($keyword,)* $($other,)* }

        impl Name {
            $(pub const $keyword: Name = Name(Known::$keyword as u32);)*
            $(pub const $other: Name = Name(Known::$other as u32);)*
        }

        const KNOWN_TEXTS: &[&str] = &[$($keyword_text,)* $($other_text,)*];
        const KEYWORD_TOKENS: &[TokenKind] = &[$(TokenKind::$token,)*];
    };
}

known_names! {
    keywords {
        BREAK Break "break" CASE Case "case" CATCH Catch "catch" CLASS Class "class"
        CONST Const "const" CONTINUE Continue "continue" DEBUGGER Debugger "debugger"
        DEFAULT Default "default" DELETE Delete "delete" DO Do "do" ELSE Else "else"
        ENUM Enum "enum" EXPORT Export "export" EXTENDS Extends "extends" FALSE False "false"
        FINALLY Finally "finally" FOR For "for" FUNCTION Function "function" IF If "if"
        IMPORT Import "import" IN In "in" INSTANCEOF InstanceOf "instanceof" NEW New "new"
        NULL Null "null" RETURN Return "return" SUPER Super "super" SWITCH Switch "switch"
        THIS This "this" THROW Throw "throw" TRUE True "true" TRY Try "try"
        TYPEOF TypeOf "typeof" VAR Var "var" VOID Void "void" WHILE While "while" WITH With "with"
    }
    others {
        // Reserved in strict code.
        IMPLEMENTS "implements" INTERFACE "interface" PACKAGE "package" PRIVATE "private"
        PROTECTED "protected" PUBLIC "public" STATIC "static" LET "let" YIELD "yield"
        // Restricted in some places.
        AWAIT "await" EVAL "eval" ARGUMENTS "arguments"
        // Implicit bindings, which no identifier can spell; `this` is one too.
        NEW_TARGET "new.target" ACTIVE_FUNCTION ".function" HOME ".home" FIELDS ".fields"
        INSTANCE_HOME ".instance_home" STATIC_HOME ".static_home" CLASS_FIELDS ".class_fields"
        HIDDEN ".hidden" DEFAULT_EXPORT "*default*"
        // Ordinary names.
        ASYNC "async" AS "as" FROM "from" GET "get" SET "set" OF "of" META "meta" TARGET "target"
        USING "using" CONSTRUCTOR "constructor" PRIVATE_CONSTRUCTOR "#constructor"
        PROTOTYPE "prototype" PROTO "__proto__" UNDEFINED "undefined" NEXT "next" DONE "done" VALUE "value" EMPTY ""
        USE_STRICT "use strict"
    }
}

impl Name {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The token that this word is when written without escapes.
    #[inline]
    pub(crate) fn token_kind(self) -> TokenKind {
        KEYWORD_TOKENS
            .get(self.index())
            .copied()
            .unwrap_or(TokenKind::Identifier)
    }

    pub(crate) fn is_keyword(self) -> bool {
        self.index() < KEYWORD_TOKENS.len()
    }

    pub(crate) fn is_reserved_in_strict_code(self) -> bool {
        (Name::IMPLEMENTS..=Name::YIELD).contains(&self)
    }

    pub(crate) fn is_eval_or_arguments(self) -> bool {
        self == Name::EVAL || self == Name::ARGUMENTS
    }

    /// Whether any rule limits the use of this word as an identifier.
    #[inline]
    pub(crate) fn is_restricted(self) -> bool {
        self <= Name::ARGUMENTS
    }
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    hash: u32,
    /// One more than the name's index; zero marks an empty bucket.
    name: u32,
}

/// The texts of the names of one parse.
#[derive(Clone, Debug, Default)]
pub struct Names {
    bytes: Vec<u8>,
    /// Name `n` lies between entries `n` and `n + 1`.
    bounds: Vec<usize>,
}

impl Names {
    /// About how many bytes they take.
    pub fn size(&self) -> usize {
        self.bytes.capacity() + self.bounds.capacity() * size_of::<usize>()
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The name in CESU-8.
    #[inline]
    pub fn bytes(&self, name: Name) -> &[u8] {
        &self.bytes[self.bounds[name.index()]..self.bounds[name.index() + 1]]
    }

    pub fn utf16(&self, name: Name) -> Vec<u16> {
        decode(self.bytes(name)).collect()
    }

    /// The name for a message.
    pub fn display(&self, name: Name) -> String {
        String::from_utf16_lossy(&self.utf16(name))
    }
}

/// The UTF-16 units of CESU-8 text.
pub fn decode(bytes: &[u8]) -> impl Iterator<Item = u16> {
    let mut bytes = bytes.iter().map(|&byte| u16::from(byte));
    std::iter::from_fn(move || {
        let first = bytes.next()?;
        Some(match first {
            0..0x80 => first,
            0x80..0xe0 => (first & 0x1f) << 6 | bytes.next()? & 0x3f,
            _ => first << 12 | (bytes.next()? & 0x3f) << 6 | bytes.next()? & 0x3f,
        })
    })
}

/// Appends a code point, or a lone surrogate, in CESU-8.
#[inline]
pub fn encode(code: u32, out: &mut Vec<u8>) {
    let low = |shift: u32| 0x80 | (code >> shift & 0x3f) as u8;
    match code {
        0..0x80 => out.push(code as u8),
        0x80..0x800 => out.extend([0xc0 | (code >> 6) as u8, low(0)]),
        0x800..0x1_0000 => out.extend([0xe0 | (code >> 12) as u8, low(6), low(0)]),
        _ => encode_pair(code - 0x1_0000, out),
    }
}

#[cold]
fn encode_pair(bits: u32, out: &mut Vec<u8>) {
    encode(0xd800 | bits >> 10, out);
    encode(0xdc00 | bits & 0x3ff, out);
}

/// Hashes eight bytes at a time; short names, the usual case, take one multiplication.
#[inline]
pub(crate) fn hash(bytes: &[u8]) -> u32 {
    let mix = |state: u64, word: u64| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let mut state = (bytes.len() as u64).wrapping_mul(0x517c_c1b7_2722_0a95);
    if let Some(last) = bytes.last_chunk::<8>() {
        for word in bytes[..bytes.len() - 1].as_chunks::<8>().0 {
            state = mix(state, u64::from_le_bytes(*word));
        }
        state = mix(state, u64::from_le_bytes(*last));
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let word = u64::from(u32::from_le_bytes(*first)) << 32;
        state = mix(state, word | u64::from(u32::from_le_bytes(*last)));
    } else if let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) {
        let word = u32::from_le_bytes([first, bytes[bytes.len() / 2], last, 0]);
        state = mix(state, word.into());
    }
    (state >> 32) as u32 ^ state as u32
}

/// An open-addressed table from text to name.
#[derive(Clone)]
pub(crate) struct Interner {
    pub names: Names,
    buckets: Vec<Bucket>,
}

impl Interner {
    /// An interner that holds the known names.
    pub fn new() -> Interner {
        static SEEDED: LazyLock<Interner> = LazyLock::new(|| {
            let mut interner = Interner {
                names: Names {
                    bytes: Vec::new(),
                    bounds: vec![0],
                },
                buckets: vec![Bucket::default(); 256],
            };
            for text in KNOWN_TEXTS {
                interner.intern(text.as_bytes());
            }
            interner
        });
        SEEDED.clone()
    }

    #[inline]
    pub fn intern(&mut self, bytes: &[u8]) -> Name {
        let hash = hash(bytes);
        let mask = self.buckets.len() - 1;
        let mut index = hash as usize & mask;
        loop {
            let bucket = self.buckets[index];
            if bucket.name == 0 {
                return self.insert(index, hash, bytes);
            }
            if bucket.hash == hash && self.names.bytes(Name(bucket.name - 1)) == bytes {
                return Name(bucket.name - 1);
            }
            index = (index + 1) & mask;
        }
    }

    /// The name in this table for `name` of another.
    pub fn import(&mut self, from: &Names, name: Name) -> Name {
        if name.index() < KNOWN_TEXTS.len() {
            name
        } else {
            self.intern(from.bytes(name))
        }
    }

    #[inline(never)]
    fn insert(&mut self, index: usize, hash: u32, bytes: &[u8]) -> Name {
        let name = Name(self.names.count() as u32);
        self.names.bytes.extend_from_slice(bytes);
        self.names.bounds.push(self.names.bytes.len());
        self.buckets[index] = Bucket {
            hash,
            name: name.0 + 1,
        };
        if self.names.count() * 2 > self.buckets.len() {
            self.grow();
        }
        name
    }

    fn grow(&mut self) {
        let mut buckets = vec![Bucket::default(); self.buckets.len() * 2];
        let mask = buckets.len() - 1;
        for bucket in self.buckets.iter().filter(|bucket| bucket.name != 0) {
            let mut index = bucket.hash as usize & mask;
            while buckets[index].name != 0 {
                index = (index + 1) & mask;
            }
            buckets[index] = *bucket;
        }
        self.buckets = buckets;
    }
}
