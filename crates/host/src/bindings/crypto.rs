//! Hashes, and random bytes from the system.

use std::cell::RefCell;

use digest::DynDigest;
use upshift::{Bytes, Context, Error, Function, Object, Result, Value};

use super::Data;

trait Hasher: DynDigest + Send {
    fn copy(&self) -> Box<dyn Hasher>;
}

impl<T: DynDigest + Clone + Send + 'static> Hasher for T {
    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}

fn start<T: Hasher + Default + 'static>() -> Box<dyn Hasher> {
    Box::new(T::default())
}

/// The name, the size of a block in bytes, and the first state.
type Algorithm = (&'static str, usize, fn() -> Box<dyn Hasher>);

static ALGORITHMS: [Algorithm; 12] = [
    ("md5", 64, start::<md5::Md5>),
    ("sha1", 64, start::<sha1::Sha1>),
    ("sha224", 64, start::<sha2::Sha224>),
    ("sha256", 64, start::<sha2::Sha256>),
    ("sha3-224", 144, start::<sha3::Sha3_224>),
    ("sha3-256", 136, start::<sha3::Sha3_256>),
    ("sha3-384", 104, start::<sha3::Sha3_384>),
    ("sha3-512", 72, start::<sha3::Sha3_512>),
    ("sha384", 128, start::<sha2::Sha384>),
    ("sha512", 128, start::<sha2::Sha512>),
    ("sha512-224", 128, start::<sha2::Sha512_224>),
    ("sha512-256", 128, start::<sha2::Sha512_256>),
];

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set(
        js,
        "algorithms",
        ALGORITHMS.map(|(name, block, _)| (name, block)),
    )?;
    binding.set_function(js, "startHash", |js: &mut Context, name: String| {
        let found = ALGORITHMS.iter().find(|(known, ..)| *known == name);
        let (.., start) = found.ok_or_else(|| Error::new("Digest method not supported"))?;
        hash_function(js, start())
    })?;
    binding.set_function(js, "fillRandom", |js: &mut Context, bytes: Bytes| {
        getrandom::fill(bytes.as_mut_slice(js)?).map_err(Error::new)
    })?;
    binding.set_function(js, "areEqual", |Data(left), Data(right)| {
        let pairs = left.iter().zip(&right);
        // The time must not tell where they differ.
        pairs.fold(0, |bits, (left, right)| {
            std::hint::black_box(bits | (left ^ right))
        }) == 0
    })
}

/// A hash is a function of a step, which is `update` with data, `digest` or `copy`.
fn hash_function(js: &mut Context, hasher: Box<dyn Hasher>) -> Result<Function> {
    let hasher = RefCell::new(hasher);
    let advance = move |js: &mut Context, step: String, data: Option<Data>| {
        let mut hasher = hasher.borrow_mut();
        match (step.as_str(), data) {
            ("update", Some(Data(bytes))) => {
                hasher.update(&bytes);
                Ok(Value::UNDEFINED)
            }
            ("copy", _) => hash_function(js, hasher.copy()).map(Value::from),
            _ => Value::new(js, Data(hasher.finalize_reset().into())),
        }
    };
    Function::new(js, "hash", advance)
}
