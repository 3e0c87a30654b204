//! The declarations of global code: GlobalDeclarationInstantiation, and its form for `eval`.

use upshift_runtime::*;

/// Visits the names in one of the arrays that `DeclareGlobals` gets.
fn for_each_name(
    isolate: &mut Isolate,
    names: Value,
    mut visit: impl FnMut(&mut Isolate, PropertyKey) -> JsResult<()>,
) -> JsResult<()> {
    let names: Array = names.expect();
    for index in 0..names.len() {
        let key = names
            .fast_element(isolate, index)
            .to_property_key(isolate)?;
        visit(isolate, key)?;
    }
    Ok(())
}

fn is_lexical(isolate: &Isolate, key: PropertyKey) -> bool {
    let lexicals = isolate.realm().lexicals();
    lexicals.binding(isolate, key.name()).is_some()
}

/// The object that gets what scripts declare.
fn variable_holder(isolate: &Isolate) -> Object {
    let realm = isolate.realm();
    realm.variables().unwrap_or(realm.global_object())
}

/// CanDeclareGlobalVar.
fn can_declare_variable(isolate: &mut Isolate, key: PropertyKey) -> JsResult<bool> {
    let global = variable_holder(isolate);
    Ok(global.has_own_property(isolate, key)? || global.is_extensible(isolate)?)
}

/// CanDeclareGlobalFunction.
fn can_declare_function(isolate: &mut Isolate, key: PropertyKey) -> JsResult<bool> {
    let global = variable_holder(isolate);
    match global.get_own_property(isolate, key)? {
        Some(old) => Ok(old.is_configurable() || old.is_writable() && old.is_enumerable()),
        None => global.is_extensible(isolate),
    }
}

/// Makes the property anew, with undefined. Only those that an eval declares can be deleted.
fn create_binding(isolate: &mut Isolate, key: PropertyKey, is_eval: bool) -> JsResult<()> {
    let mut attributes = Details::PLAIN;
    attributes.set(
        Details::CONFIGURABLE,
        is_eval || isolate.realm().variables().is_some(),
    );
    let descriptor = Descriptor::data(Value::UNDEFINED, attributes);
    let global = variable_holder(isolate);
    global.define_property_or_throw(isolate, key, descriptor)
}

/// CreateGlobalVarBinding.
fn create_variable(isolate: &mut Isolate, key: PropertyKey, is_eval: bool) -> JsResult<()> {
    let global = variable_holder(isolate);
    if global.has_own_property(isolate, key)? {
        return Ok(());
    }
    create_binding(isolate, key, is_eval)
}

pub fn declare(isolate: &mut Isolate, arguments: &[Value]) -> JsResult<()> {
    let &[variables, functions, lets, consts, is_eval] = arguments else {
        unreachable!("DeclareGlobals has five arguments");
    };
    let is_eval = is_eval.to_boolean();
    let realm = isolate.realm();
    let is_fixed = |isolate: &Isolate, key| {
        let property = realm.global_object().find_own(isolate, key);
        property.is_some_and(|property| !property.is_configurable())
    };

    // Nothing is declared unless everything can be.
    for (names, is_new_lexical) in [
        (lets, true),
        (consts, true),
        (functions, false),
        (variables, false),
    ] {
        for_each_name(isolate, names, |isolate, key| {
            if is_lexical(isolate, key) || is_new_lexical && is_fixed(isolate, key) {
                let name = key.describe(isolate);
                return Err(
                    isolate.syntax_error(format!("Identifier '{name}' has already been declared"))
                );
            }
            Ok(())
        })?;
    }
    let refuse = |isolate: &Isolate, refusal: Refusal, key| {
        Err(refusal.throw(isolate, realm.global_object(), Some(key)))
    };
    for_each_name(
        isolate,
        functions,
        |isolate, key| match can_declare_function(isolate, key)? {
            true => Ok(()),
            false if is_fixed(isolate, key) => refuse(isolate, Refusal::Redefine, key),
            false => refuse(isolate, Refusal::NotExtensible, key),
        },
    )?;
    for_each_name(
        isolate,
        variables,
        |isolate, key| match can_declare_variable(isolate, key)? {
            true => Ok(()),
            false => refuse(isolate, Refusal::NotExtensible, key),
        },
    )?;

    for (names, is_mutable) in [(lets, true), (consts, false)] {
        for_each_name(isolate, names, |isolate, key| {
            realm.declare_lexical(isolate, key.name(), is_mutable);
            Ok(())
        })?;
    }
    for_each_name(isolate, functions, |isolate, key| {
        match is_fixed(isolate, key) {
            true => Ok(()),
            false => create_binding(isolate, key, is_eval),
        }
    })?;
    for_each_name(isolate, variables, |isolate, key| {
        create_variable(isolate, key, is_eval)
    })
}

pub fn declare_hoisted(isolate: &mut Isolate, name: Value, is_eval: bool) -> JsResult<bool> {
    let key = name.to_property_key(isolate)?;
    if is_lexical(isolate, key) || !can_declare_variable(isolate, key)? {
        return Ok(false);
    }
    create_variable(isolate, key, is_eval).map(|()| true)
}

pub fn delete(isolate: &mut Isolate, name: Value) -> JsResult<bool> {
    let key = name.to_property_key(isolate)?;
    let global = isolate.realm().global_object();
    Ok(!is_lexical(isolate, key) && global.delete(isolate, key)?.is_ok())
}
