//! Linking: an import becomes the very cell that the exporting module assigns, so it is live and
//! costs what a global does.

use upshift_bytecode::{ModuleExport, Text};
use upshift_runtime::*;

use super::{Status, key_of, namespace, requested, set_status, status, table_name, template};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Resolution {
    Found(PropertyCell),
    Absent,
    Ambiguous,
}

/// ResolveExport. It never collects, so `visited` may hold modules.
pub(super) fn resolve_export(
    isolate: &Isolate,
    module: Module,
    name: &Text,
    visited: &mut Vec<(Module, Text)>,
) -> JsResult<Resolution> {
    isolate.check_stack()?;
    let own = |local: &Text| {
        let name = table_name(isolate, key_of(isolate, local));
        module
            .bindings()
            .binding(isolate, name)
            .map_or(Resolution::Absent, |(cell, _)| Resolution::Found(cell))
    };
    let Some(template) = template(isolate, module) else {
        return Ok(own(name));
    };
    if visited
        .iter()
        .any(|(earlier, asked)| *earlier == module && asked == name)
    {
        return Ok(Resolution::Absent);
    }
    visited.push((module, name.clone()));
    for export in &template.exports {
        match export {
            ModuleExport::Local {
                name: exported,
                local,
            } if exported == name => return Ok(own(local)),
            ModuleExport::Indirect {
                name: exported,
                request,
                imported,
                ..
            } if exported == name => {
                return resolve_import(
                    isolate,
                    requested(module, *request),
                    imported.as_ref(),
                    visited,
                );
            }
            _ => {}
        }
    }
    let mut resolution = Resolution::Absent;
    for export in template
        .exports
        .iter()
        .filter(|_| key_of(isolate, name) != names::DEFAULT)
    {
        if let ModuleExport::Star { request } = export {
            match resolve_export(isolate, requested(module, *request), name, visited)? {
                Resolution::Absent => {}
                found if resolution == Resolution::Absent || resolution == found => {
                    resolution = found
                }
                _ => return Ok(Resolution::Ambiguous),
            }
        }
    }
    Ok(resolution)
}

fn resolve_import(
    isolate: &Isolate,
    from: Module,
    imported: Option<&Text>,
    visited: &mut Vec<(Module, Text)>,
) -> JsResult<Resolution> {
    match imported {
        Some(name) => resolve_export(isolate, from, name, visited),
        None => namespace::cell_of(isolate, from).map(Resolution::Found),
    }
}

fn unlinked(isolate: &mut Isolate, module: Module, found: &mut List) -> JsResult<()> {
    if status(module) == Status::Unlinked {
        isolate.check_stack()?;
        set_status(module, Status::Linked);
        found.push(isolate, module)?;
        for needed in module.requested().iter() {
            // Only a loader that runs scripts can come here in the middle of loading.
            let needed = needed.cast().ok_or_else(|| {
                isolate.type_error("Cannot link a module while its imports are being loaded")
            })?;
            unlinked(isolate, needed, found)?;
        }
    }
    Ok(())
}

/// Links all of a loaded graph, or none of it.
pub(super) fn link(isolate: &mut Isolate, root: Module) -> JsResult<()> {
    let mut found = List::new(isolate);
    let result = unlinked(isolate, root, &mut found).and_then(|()| {
        found
            .iter()
            .rev()
            .try_for_each(|module| bind_imports(isolate, module.expect()))
    });
    let result = result.and_then(|()| {
        found
            .iter()
            .try_for_each(|module| hoist(isolate, module.expect()))
    });
    if result.is_err() {
        found
            .iter()
            .for_each(|module| set_status(module.expect(), Status::Unlinked));
    }
    result
}

fn bind_imports(isolate: &Isolate, module: Module) -> JsResult<()> {
    let (template, script) = template(isolate, module)
        .zip(module.script())
        .expect("only source needs linking");
    let require = |request: u32, imported: &Option<Text>, position: u32| {
        let (specifier, name) = (
            &template.requests[request as usize].specifier,
            imported.clone().unwrap_or_default(),
        );
        let message = match resolve_import(
            isolate,
            requested(module, request),
            imported.as_ref(),
            &mut Vec::new(),
        )? {
            Resolution::Found(cell) => return Ok(cell),
            Resolution::Absent => format!(
                "The requested module '{specifier}' does not provide an export named '{name}'"
            ),
            Resolution::Ambiguous => format!(
                "The requested module '{specifier}' contains conflicting star exports for name '{name}'"
            ),
        };
        Err(isolate.throw_at(
            isolate.new_error(Intrinsic::SyntaxErrorPrototype, &message),
            script,
            position,
        ))
    };
    for export in &template.exports {
        if let ModuleExport::Indirect {
            request,
            imported,
            position,
            ..
        } = export
        {
            require(*request, imported, *position)?;
        }
    }
    for import in &template.imports {
        let (cell, name) = (
            require(import.request, &import.imported, import.position)?,
            key_of(isolate, &import.local).name(),
        );
        if module.bindings().binding(isolate, name).is_none() {
            module.bindings().bind_cell(isolate, name, cell, false);
        }
    }
    Ok(())
}

/// The first call makes the module's functions, which a cycle may use before its body has run.
fn hoist(isolate: &mut Isolate, module: Module) -> JsResult<()> {
    let (template, script) = template(isolate, module)
        .zip(module.script())
        .expect("only source needs linking");
    let function = isolate.instantiate(script, template.function.clone(), Value::ZERO);
    module.set_generator(function.as_value().call(isolate, Value::UNDEFINED, &[])?);
    Ok(())
}
