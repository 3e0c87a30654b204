//! JavaScript objects: shapes, the storage of properties, and the internal methods.

pub(crate) mod arguments;
mod array;
mod buffer;
mod copy;
mod descriptor;
mod dictionary;
pub(crate) mod elements;
mod fields;
mod function;
mod key;
mod memory;
mod methods;
pub(crate) mod named;
mod operations;
mod ordered_table;
mod pairs;
mod receiver;
mod shape;
pub(crate) mod transition;
mod typed_array;
mod unique;

pub use buffer::{MAX_BUFFER_LENGTH, SharedMemory};
pub use descriptor::{Descriptor, Outcome, OwnProperty, Refusal};
pub use dictionary::Table;
pub use function::FunctionData;
pub use key::{Name, PropertyKey};
pub use memory::{AtomicOperation, Word, as_words, move_bytes};
pub use methods::Exotic;
pub(crate) use operations::DEFAULT_IN_OBJECT;
pub use ordered_table::{HashedKey, MapTable, OrderedTable, SetTable};
pub use shape::Blueprint;
pub use typed_array::Element;
