//! Modules from files: a specifier is a path, from the folder of the script that has it.

use std::path::Path;

use upshift::internal::builtins::module::{Loaded, Loader, Request};
use upshift::internal::runtime::*;

use super::files;

pub struct FileLoader;

impl Loader for FileLoader {
    fn resolve(&self, isolate: &mut Isolate, request: &Request) -> JsResult<String> {
        Self::find(request.specifier, request.referrer).map_err(|problem| throw(isolate, &problem))
    }

    fn load(&self, isolate: &mut Isolate, key: &str, _: &Request) -> JsResult<Loaded> {
        let source = files::read_source(key.as_ref());
        source
            .map(Loaded::Text)
            .map_err(|problem| throw(isolate, &problem))
    }

    fn initialize_meta(&self, isolate: &mut Isolate, key: &str, meta: Object) -> JsResult<()> {
        let url = JsString::new(isolate, &Self::url(key));
        meta.set(isolate, PropertyKey::from_str(isolate, "url"), url)
    }
}

fn throw(isolate: &Isolate, problem: &str) -> Thrown {
    isolate.throw(isolate.new_error(Intrinsic::ErrorPrototype, problem))
}

impl FileLoader {
    pub fn find(specifier: &str, referrer: &str) -> Result<String, String> {
        let path = Path::new(referrer)
            .parent()
            .unwrap_or(Path::new(""))
            .join(specifier);
        let found = path
            .canonicalize()
            .map_err(|error| format!("cannot read {path:?}: {error}"))?;
        Ok(found.to_string_lossy().into_owned())
    }

    fn url(key: &str) -> String {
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
