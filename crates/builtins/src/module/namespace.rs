//! Module namespace objects.

use std::collections::HashSet;

use upshift_bytecode::{ModuleExport, Text};
use upshift_runtime::*;

use super::link::{Resolution, resolve_export};
use super::{key_of, requested, synthetic_names, table_name, template};

/// GetExportedNames. It never collects, so `visited` may hold modules.
fn exported_names(
    isolate: &Isolate,
    module: Module,
    visited: &mut Vec<Module>,
    names: &mut HashSet<Text>,
) -> JsResult<()> {
    isolate.check_stack()?;
    if visited.contains(&module) {
        return Ok(());
    }
    visited.push(module);
    let Some(template) = template(isolate, module) else {
        names.extend(synthetic_names(isolate, module).iter().cloned());
        return Ok(());
    };
    for export in &template.exports {
        match export {
            ModuleExport::Local { name, .. } | ModuleExport::Indirect { name, .. } => {
                names.insert(name.clone());
            }
            ModuleExport::Star { request } => {
                exported_names(isolate, requested(module, *request), visited, names)?
            }
        }
    }
    Ok(())
}

/// The cell that holds a module's namespace. It exists before its exports do, for cycles.
pub(super) fn cell_of(isolate: &Isolate, module: Module) -> JsResult<PropertyCell> {
    if let Some(cell) = module.namespace() {
        return Ok(cell);
    }
    let blueprint = Blueprint::new(InstanceType::ModuleNamespace)
        .elements(ElementsKind::Exotic)
        .flags(ShapeFlags::EXOTIC);
    let namespace: ModuleNamespace =
        Object::allocate(isolate, Shape::root(isolate, Value::NULL, blueprint))
            .as_value()
            .expect();
    namespace.set_exports(Object::new_bindings(isolate));
    namespace.set_keys(FixedArray::empty(isolate));
    let cell = PropertyCell::new(isolate, namespace.into());
    module.set_namespace(Some(cell));
    let mut names = HashSet::new();
    exported_names(isolate, module, &mut Vec::new(), &mut names)?;
    let mut names: Vec<Text> = names.into_iter().collect();
    names.sort_by(|left, right| Units::from(left).cmp(&right.into()));
    let mut keys = Vec::new();
    for name in &names {
        if let Resolution::Found(cell) = resolve_export(isolate, module, name, &mut Vec::new())? {
            let key = key_of(isolate, name);
            namespace
                .exports()
                .bind_cell(isolate, table_name(isolate, key), cell, false);
            keys.push(key.pack(isolate));
        }
    }
    keys.push(names::SYMBOL_TO_STRING_TAG.pack(isolate));
    namespace.set_keys(FixedArray::from_values(isolate, &keys));
    Ok(cell)
}

fn export(isolate: &Isolate, object: Object, key: PropertyKey) -> Option<PropertyCell> {
    Some(
        object
            .as_value()
            .expect::<ModuleNamespace>()
            .exports()
            .binding(isolate, table_name(isolate, key))?
            .0,
    )
}

fn refuse_unless(is_allowed: bool, refusal: Refusal) -> JsResult<Outcome> {
    Ok(if is_allowed { Ok(()) } else { Err(refusal) })
}

pub(crate) struct NamespaceMethods;

impl Exotic for NamespaceMethods {
    fn get_prototype_of(&self, _: &mut Isolate, _: Object) -> JsResult<Value> {
        Ok(Value::NULL)
    }

    fn set_prototype_of(&self, _: &mut Isolate, _: Object, prototype: Value) -> JsResult<Outcome> {
        refuse_unless(prototype.is_null(), Refusal::NotExtensible)
    }

    fn is_extensible(&self, _: &mut Isolate, _: Object) -> JsResult<bool> {
        Ok(false)
    }

    fn prevent_extensions(&self, _: &mut Isolate, _: Object) -> JsResult<Outcome> {
        Ok(Ok(()))
    }

    fn get_own_property(
        &self,
        isolate: &mut Isolate,
        object: Object,
        key: PropertyKey,
    ) -> JsResult<Option<OwnProperty>> {
        if key == names::SYMBOL_TO_STRING_TAG {
            return Ok(Some(OwnProperty {
                value: isolate.intern_str("Module").into(),
                details: Details::empty(),
            }));
        }
        match export(isolate, object, key).map(|cell| cell.get(isolate)) {
            Some(value) if value.is_hole() => Err(isolate.reference_error(format!(
                "Cannot access '{}' before initialization",
                key.describe(isolate)
            ))),
            value => Ok(value.map(|value| OwnProperty {
                value,
                details: Details::WRITABLE | Details::ENUMERABLE,
            })),
        }
    }

    fn define_own_property(
        &self,
        isolate: &mut Isolate,
        object: Object,
        key: PropertyKey,
        descriptor: Descriptor,
    ) -> JsResult<Outcome> {
        let Some(current) = self.get_own_property(isolate, object, key)? else {
            return Ok(Err(Refusal::NotExtensible));
        };
        let keeps_value = descriptor
            .value
            .is_none_or(|value| value.same_value(isolate, current.value));
        refuse_unless(
            descriptor.is_compatible(isolate, current)
                && keeps_value
                && descriptor.writable != Some(!current.is_writable()),
            Refusal::Redefine,
        )
    }

    fn has_property(
        &self,
        isolate: &mut Isolate,
        object: Object,
        key: PropertyKey,
    ) -> JsResult<bool> {
        Ok(key == names::SYMBOL_TO_STRING_TAG || export(isolate, object, key).is_some())
    }

    fn get(
        &self,
        isolate: &mut Isolate,
        object: Object,
        key: PropertyKey,
        _: Value,
    ) -> JsResult<Value> {
        Ok(self
            .get_own_property(isolate, object, key)?
            .map_or(Value::UNDEFINED, |property| property.value))
    }

    fn set(
        &self,
        _: &mut Isolate,
        _: Object,
        _: PropertyKey,
        _: Value,
        _: Value,
    ) -> JsResult<Outcome> {
        Ok(Err(Refusal::ReadOnly))
    }

    fn delete(&self, isolate: &mut Isolate, object: Object, key: PropertyKey) -> JsResult<Outcome> {
        refuse_unless(!self.has_property(isolate, object, key)?, Refusal::Delete)
    }

    fn own_keys(&self, isolate: &mut Isolate, object: Object) -> JsResult<List> {
        Ok(FixedArray::collect(
            isolate,
            object.as_value().expect::<ModuleNamespace>().keys().iter(),
        )
        .into())
    }
}
