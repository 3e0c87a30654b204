//! Node's search for a file, with `node_modules`, `exports` and `imports`, by `oxc_resolver`.
//!
//! That follows bundlers where they differ from Node, so some requests are reworded for it. The
//! callers deal with builtin modules.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use oxc_resolver::{PathUtil, Resolution, ResolveError, ResolveOptions, Resolver};
use upshift::Context;

use crate::Program;

/// Whether it is for `import`, the extensions to try, and the folders that packages are in.
type Rules = (bool, Vec<String>, Vec<String>);

/// They share one cache of the file system.
#[derive(Default)]
struct Resolvers(RefCell<HashMap<Rules, Resolver>>);

/// The path; or Node's code for the failure, and two particulars of it.
type Answer = (String, Option<(String, String)>);

fn options(program: &Program, (is_import, extensions, modules): Rules) -> ResolveOptions {
    let given = |name| program.options.iter().filter(move |(key, _)| *key == name);
    let kind = if is_import { "import" } else { "require" };
    let conditions = ["node", "module-sync", kind].map(String::from).into_iter();
    let conditions = conditions.chain(given("conditions").map(|(_, value)| value.clone()));
    ResolveOptions {
        condition_names: conditions.collect(),
        extensions,
        modules,
        fully_specified: is_import,
        node_path: false,
        symlinks: given("preserve-symlinks").next().is_none(),
        ..ResolveOptions::default()
    }
}

pub fn resolve(js: &mut Context, folder: String, specifier: String, rules: Rules) -> Answer {
    let mut resolvers = js.state::<Resolvers>().0.borrow_mut();
    if !resolvers.contains_key(&rules) {
        let options = options(Program::of(js), rules.clone());
        let resolver = match resolvers.values().next() {
            Some(other) => other.clone_with_options(options),
            None => Resolver::new(options),
        };
        resolvers.insert(rules.clone(), resolver);
    }
    let resolver = &resolvers[&rules];
    let (start, request) = match rules.0 {
        true => (folder.into(), specifier.clone()),
        false => reword_for_require(&folder, &specifier),
    };
    // The cache remembers what is there and what is not, and the program may have changed that since.
    let found = match resolver.resolve(&start, &request) {
        Ok(found) if found.path().is_file() => Ok(found),
        _ => {
            resolver.clear_cache();
            resolver.resolve(&start, &request)
        }
    };
    let is_url = |found: &Resolution| {
        specifier.starts_with("file://") || found.query().or(found.fragment()).is_some()
    };
    match found {
        // URLs mean nothing to `require`.
        Ok(found) if !rules.0 && is_url(&found) => describe(ResolveError::NotFound(specifier)),
        Ok(found) => (text(found.path()), None),
        Err(error) => describe(error),
    }
}

/// The resolver would take a `?` in a path for the start of a query, and try `lib.js` for `lib/.`.
/// So a path is given as the place to start from, and a folder is marked with a slash.
fn reword_for_require(folder: &str, specifier: &str) -> (PathBuf, String) {
    let is_no_name = |part: Option<&str>| matches!(part, Some("" | "." | ".."));
    let is_path = is_no_name(specifier.split('/').next());
    let is_folder = is_no_name(specifier.rsplit('/').next());
    if is_path {
        let here = if is_folder { "./" } else { "./." };
        (Path::new(folder).join(specifier).normalize(), here.into())
    } else if is_folder && !specifier.ends_with('/') {
        (folder.into(), format!("{specifier}/"))
    } else {
        (folder.into(), specifier.into())
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn describe(error: ResolveError) -> Answer {
    use ResolveError::*;
    let (code, subject, file) = match error {
        PackagePathNotExported {
            subpath,
            package_json_path: file,
            ..
        } => ("ERR_PACKAGE_PATH_NOT_EXPORTED", subpath, file),
        PackageImportNotDefined(name, file) => ("ERR_PACKAGE_IMPORT_NOT_DEFINED", name, file),
        InvalidModuleSpecifier(name, file) => ("ERR_INVALID_MODULE_SPECIFIER", name, file),
        InvalidPackageTarget(target, _, file) => ("ERR_INVALID_PACKAGE_TARGET", target, file),
        Json(error) => ("ERR_INVALID_PACKAGE_CONFIG", error.message, error.path),
        InvalidPackageConfig(file)
        | InvalidPackageConfigDefault(file)
        | InvalidPackageConfigDirectory(file) => ("ERR_INVALID_PACKAGE_CONFIG", "".into(), file),
        NotFound(name) => ("MODULE_NOT_FOUND", name, "".into()),
        _ => ("MODULE_NOT_FOUND", "".into(), "".into()),
    };
    (code.into(), Some((subject, text(&file))))
}
