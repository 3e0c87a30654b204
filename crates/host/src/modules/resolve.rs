//! Node's search for a file, with `node_modules`, `exports` and `imports`, by `oxc_resolver`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use oxc_resolver::{ResolveError, ResolveOptions, Resolver};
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
        builtin_modules: true,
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
    let found = resolver.resolve(&folder, &specifier).or_else(|error| {
        // The cache remembers what is absent too, and the program may have written it since.
        if !matches!(error, ResolveError::Builtin { .. }) {
            resolver.clear_cache();
        }
        resolver.resolve(&folder, &specifier)
    });
    match found {
        // A query is part of a URL, and means nothing to `require`.
        Ok(found) if !rules.0 && found.query().or(found.fragment()).is_some() => {
            describe(ResolveError::NotFound(specifier))
        }
        Ok(found) => (text(found.path()), None),
        Err(error) => describe(error),
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn describe(error: ResolveError) -> Answer {
    use ResolveError::*;
    let (code, subject, file) = match error {
        Builtin { resolved, .. } => return (resolved, None),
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
        other => ("MODULE_NOT_FOUND", other.to_string(), "".into()),
    };
    (code.into(), Some((subject, text(&file))))
}
