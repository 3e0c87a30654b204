//! A module's imports and exports, as the runtime's linker wants them.

use std::sync::Arc;

use upshift_bytecode::*;
use upshift_syntax::ast::{Export, ModuleInterface};
use upshift_syntax::scope::{Location, ScopeId};

use crate::unit::Unit;

pub(crate) fn template(
    unit: &mut Unit,
    function: Arc<FunctionTemplate>,
    scope: ScopeId,
    interface: &ModuleInterface,
) -> ModuleTemplate {
    let scopes = unit.scopes;
    let requests = interface.requests.iter().map(|request| ModuleRequest {
        specifier: unit.text(request.specifier),
        attributes: (request.attributes.iter())
            .map(|&(key, value)| (unit.text(key), unit.text(value)))
            .collect(),
        position: request.position,
    });
    let requests = requests.collect();
    let bindings = (scopes.variables(scope).map(|id| &scopes[id]))
        .filter(|variable| matches!(variable.location, Location::Export(_)))
        .map(|variable| ModuleBinding {
            name: unit.text(variable.name),
            has_dead_zone: variable.kind.has_dead_zone(),
            is_constant: variable.kind.is_immutable(),
        })
        .collect();
    let imports = interface.imports.iter().map(|import| ModuleImport {
        request: import.request,
        imported: import.name.map(|name| unit.text(name)),
        local: unit.text(scopes[import.variable].name),
        position: import.span.start,
    });
    let imports = imports.collect();
    let exports = interface.exports.iter().map(|export| match *export {
        Export::Local { name, variable } => ModuleExport::Local {
            name: unit.text(name),
            local: unit.text(scopes[variable].name),
        },
        Export::Indirect {
            name,
            request,
            imported,
            span,
        } => ModuleExport::Indirect {
            name: unit.text(name),
            request,
            imported: imported.map(|name| unit.text(name)),
            position: span.start,
        },
        Export::Star { request } => ModuleExport::Star { request },
    });
    ModuleTemplate {
        function,
        requests,
        bindings,
        imports,
        exports: exports.collect(),
    }
}
