//! All that the host needs of the engine beyond its public interface.

mod errors;
mod globals;
mod reflection;
mod scripts;
mod strings;

pub use errors::{excerpt, place_of};
pub use globals::install_globals;
pub use reflection::{install, is_handled, memory_limit, sleep, within_time_limit};
pub use scripts::{compile_script, install_scripts};
pub use strings::{JsText, Units, new_string, with_units};
