//! Modules from files: a specifier is a path, from the folder of the script that has it.

use std::path::Path;

use upshift::internal::builtins::module::Loader;
use upshift_bytecode::Text;

use crate::files;

pub struct FileLoader;

impl Loader for FileLoader {
    fn resolve(&self, specifier: &str, referrer: &str) -> Result<String, String> {
        let path = Path::new(referrer)
            .parent()
            .unwrap_or(Path::new(""))
            .join(specifier);
        let found = path
            .canonicalize()
            .map_err(|error| format!("cannot read {path:?}: {error}"))?;
        Ok(found.to_string_lossy().into_owned())
    }

    fn load(&self, key: &str) -> Result<Text, String> {
        files::read_source(key.as_ref())
    }

    fn url(&self, key: &str) -> String {
        let escape = |byte: u8| {
            if byte.is_ascii_alphanumeric() || b"/-._~!$&'()*+,;=:@".contains(&byte) {
                char::from(byte).into()
            } else {
                format!("%{byte:02X}")
            }
        };
        format!("file://{}", key.bytes().map(escape).collect::<String>())
    }
}
