//! The one look-up that turns a shape and a key into an access plan.

use upshift_abi::plan::{Action, ElementAccess, Field, Plan};
use upshift_abi::{Representation, layout};

use crate::object::named::Place;
use crate::object::transition::Edge;
use crate::*;

const GENERIC: Plan = Plan {
    validity: None,
    action: Action::Generic,
};

fn unguarded(action: Action) -> Plan {
    Plan {
        validity: None,
        action,
    }
}

fn guarded(validity: ValidityCell, action: Action) -> Plan {
    let cell = validity.as_value().tagged();
    Plan {
        validity: (!cell.is_immortal()).then_some(cell),
        action,
    }
}

fn engine_field(offset: i32, representation: Representation, is_constant: bool) -> Action {
    Action::Field(Field {
        is_out_of_line: false,
        offset,
        representation,
        is_constant,
        owner: None,
    })
}

/// The object that has a unique shape now.
fn sole_object(shape: Shape) -> Option<Object> {
    Some(shape.info()?.object()).filter(|object| object.shape() == shape)
}

/// Whether the shape can't tell what happens to this name.
fn is_opaque(isolate: &Isolate, shape: Shape, name: Name) -> bool {
    shape.has(ShapeFlags::EXOTIC | ShapeFlags::DEPRECATED)
        || shape.instance_type() == InstanceType::TypedArray && name.is_numeric(isolate)
}

/// For a proxy, the call of the builtin that runs a trap.
fn trap(isolate: &Isolate, realm: Realm, shape: Shape, is_store: bool) -> Option<Plan> {
    (shape.instance_type() == InstanceType::Proxy).then_some(())?;
    let natives = realm.intrinsic(isolate, Intrinsic::Natives);
    let key = PropertyKey::from_str(isolate, if is_store { "proxySet" } else { "proxyGet" });
    let entry = natives.dictionary().find(key.name().0)?;
    let cell = natives.cell_at(isolate, entry);
    Some(unguarded(Action::Proxy(cell.as_value().tagged())))
}

/// What a chain of unique objects has for a name.
enum Inherited {
    Data(PropertyCell, Details),
    Accessors(PropertyCell, AccessorPair),
    Virtual(Object),
    Absent,
}

fn find_in_chain(
    isolate: &Isolate,
    start: Option<Object>,
    name: Name,
) -> Option<(Inherited, bool)> {
    let chain = std::iter::successors(start, |object| {
        object
            .shape()
            .prototype()
            .as_object()
            .filter(|_| !name.is_private(isolate))
    });
    for object in chain {
        if is_opaque(isolate, object.shape(), name) {
            return None;
        }
        if let Some((Place::Entry(entry), details)) = object.find_named(isolate, name) {
            let found = match details {
                _ if details.contains(Details::VIRTUAL) => Inherited::Virtual(object),
                _ if details.contains(Details::ACCESSOR) => Inherited::Accessors(
                    object.cell_at(isolate, entry),
                    object.cell_at(isolate, entry).value().expect(),
                ),
                _ => Inherited::Data(object.cell_at(isolate, entry), details),
            };
            return Some((found, Some(object) == start));
        }
    }
    Some((Inherited::Absent, false))
}

fn load_virtual(shape: Shape, name: Name) -> Action {
    match shape.instance_type() {
        InstanceType::Array => engine_field(
            layout::Array::length,
            if shape.elements_kind().is_fast() {
                Representation::Smi
            } else {
                Representation::Tagged
            },
            false,
        ),
        _ if name == names::PROTOTYPE.name() => Action::FunctionPrototype,
        _ => Action::Generic,
    }
}

fn is_typed_array_length(getter: Value) -> bool {
    let site = getter
        .cast()
        .map(Function::site)
        .filter(|site| site.holder_intrinsic() == Intrinsic::TypedArrayPrototype);
    site.and_then(ClosureSite::native_function)
        .is_some_and(|native| native.name == "length")
}

/// A load that goes on at a unique object, or at the end of the chain.
fn load_from_chain(
    isolate: &Isolate,
    receiver: Shape,
    start: Option<Object>,
    name: Name,
) -> Option<Plan> {
    let validity = start.map_or(Some(ValidityCell::always_valid(isolate)), |start| {
        start.shape().own_validity(isolate)
    })?;
    let action = match find_in_chain(isolate, start, name)?.0 {
        Inherited::Data(cell, _) => Action::Cell(cell.as_value().tagged()),
        Inherited::Accessors(_, pair)
            if receiver.elements_kind().is_typed() && is_typed_array_length(pair.getter()) =>
        {
            Action::TypedArrayLength
        }
        Inherited::Accessors(cell, pair) if pair.getter().is_callable() => {
            Action::CellAccessor(cell.as_value().tagged())
        }
        Inherited::Virtual(holder) if holder.shape() == receiver => load_virtual(receiver, name),
        Inherited::Absent if !name.is_private_name(isolate) => Action::Absent,
        _ => return None,
    };
    Some(guarded(validity, action))
}

fn primitive_prototype(shape: Shape) -> Option<Intrinsic> {
    match shape.instance_type() {
        instance_type if instance_type.is_string() => Some(Intrinsic::StringPrototype),
        InstanceType::HeapNumber => Some(Intrinsic::NumberPrototype),
        InstanceType::Symbol => Some(Intrinsic::SymbolPrototype),
        InstanceType::BigInt => Some(Intrinsic::BigIntPrototype),
        InstanceType::Boolean => Some(Intrinsic::BooleanPrototype),
        _ => None,
    }
}

pub(crate) fn plan_load(isolate: &Isolate, realm: Realm, shape: Shape, name: Name) -> Plan {
    try_plan_load(isolate, realm, shape, name).unwrap_or(GENERIC)
}

fn try_plan_load(isolate: &Isolate, realm: Realm, shape: Shape, name: Name) -> Option<Plan> {
    if shape.instance_type().is_string() && name == names::LENGTH.name() {
        return Some(unguarded(engine_field(
            layout::String::length,
            Representation::Smi,
            true,
        )));
    }
    if !shape.instance_type().is_object() {
        return load_from_chain(
            isolate,
            shape,
            Some(realm.intrinsic(isolate, primitive_prototype(shape)?)),
            name,
        );
    }
    if is_opaque(isolate, shape, name) {
        return trap(isolate, realm, shape, false).filter(|_| !name.is_private(isolate));
    }
    if shape.has(ShapeFlags::UNIQUE) {
        return load_from_chain(isolate, shape, Some(sole_object(shape)?), name);
    }
    if let Some(owner) = shape.find(isolate, name) {
        return Some(unguarded(match owner.details() {
            details if details.contains(Details::VIRTUAL) => load_virtual(shape, name),
            details if details.contains(Details::ACCESSOR) => Action::FieldAccessor(owner.field()),
            _ => Action::Field(owner.field()),
        }));
    }
    let inherited = load_from_chain(
        isolate,
        shape,
        shape
            .prototype()
            .as_object()
            .filter(|_| !name.is_private(isolate)),
        name,
    );
    if !shape.is_dictionary() {
        return inherited;
    }
    let Plan { validity, action } = inherited.unwrap_or(GENERIC);
    Some(Plan {
        validity,
        action: Action::Dictionary((action != Action::Generic).then(|| Box::new(action))),
    })
}

pub(crate) fn plan_store(isolate: &Isolate, shape: Shape, name: Name, defines: bool) -> Plan {
    try_plan_store(isolate, shape, name, defines).unwrap_or(GENERIC)
}

fn try_plan_store(isolate: &Isolate, shape: Shape, name: Name, defines: bool) -> Option<Plan> {
    if !shape.instance_type().is_object() || is_opaque(isolate, shape, name) {
        return trap(isolate, isolate.realm(), shape, true)
            .filter(|_| !defines && !name.is_private(isolate));
    }
    let can_overwrite = |details: Details| match defines {
        true => details & Details::KIND == Details::PLAIN && !name.is_private_name(isolate),
        false => details.contains(Details::WRITABLE) && !details.contains(Details::VIRTUAL),
    };
    let call_setter = |cell: PropertyCell, pair: AccessorPair| {
        (!defines && pair.setter().is_callable())
            .then(|| Action::CellAccessor(cell.as_value().tagged()))
    };
    if shape.has(ShapeFlags::UNIQUE) {
        let action = match find_in_chain(isolate, Some(sole_object(shape)?), name)? {
            (Inherited::Data(cell, details), true) if can_overwrite(details) => {
                Action::Cell(cell.as_value().tagged())
            }
            (Inherited::Accessors(cell, pair), _) => call_setter(cell, pair)?,
            _ => return None,
        };
        return Some(guarded(shape.own_validity(isolate)?, action));
    }
    if shape.is_dictionary() {
        return (!defines && !shape.has(ShapeFlags::FROZEN))
            .then(|| unguarded(Action::Dictionary(None)));
    }
    if let Some(owner) = shape.find(isolate, name) {
        let details = shape.effective_details(isolate, name, owner.details());
        return match details.contains(Details::ACCESSOR) {
            true => (!defines).then(|| unguarded(Action::FieldAccessor(owner.field()))),
            false => (can_overwrite(details) && details.contains(Details::MUTATED))
                .then(|| unguarded(Action::Field(owner.field()))),
        };
    }
    let mut validity = ValidityCell::always_valid(isolate);
    if !defines {
        validity = shape
            .chain_validity(isolate)
            .filter(|_| !name.is_private(isolate))?;
        match find_in_chain(isolate, shape.prototype().as_object(), name)?.0 {
            Inherited::Accessors(cell, pair) => {
                return Some(guarded(validity, call_setter(cell, pair)?));
            }
            Inherited::Data(_, details) if details.contains(Details::WRITABLE) => {}
            Inherited::Absent => {}
            _ => return None,
        }
    }
    let child = shape
        .child(isolate, Edge::Property(name, Details::PLAIN))
        .filter(|_| !shape.has(ShapeFlags::NOT_EXTENSIBLE))?;
    let field = child.field();
    let grows = field.is_out_of_line
        && (child.details().field_index() - child.in_object_count())
            .is_multiple_of(layout::PROPERTY_ARRAY_STEP);
    Some(guarded(
        validity,
        Action::Transition {
            shape: child.as_value().tagged(),
            field,
            grows,
        },
    ))
}

/// `store` is None for a load, and otherwise says whether the store defines.
pub(crate) fn plan_element(
    isolate: &Isolate,
    realm: Realm,
    shape: Shape,
    store: Option<bool>,
    wants_absent: bool,
) -> Plan {
    let (kind, instance_type) = (shape.elements_kind(), shape.instance_type());
    let without_elements = |holder: Shape, validity: Option<ValidityCell>| {
        validity.filter(|_| wants_absent && holder.inherits_no_elements())
    };
    let plan = |validity: Option<ValidityCell>, action: Action| {
        validity.map_or(unguarded(action.clone()), |validity| {
            guarded(validity, action)
        })
    };
    if instance_type.is_string() && store.is_none() {
        let prototype = realm.intrinsic(isolate, Intrinsic::StringPrototype);
        let validity = without_elements(
            prototype.shape(),
            prototype
                .shape()
                .own_validity(isolate)
                .filter(|_| prototype.has_no_elements()),
        );
        return plan(
            validity,
            Action::Character {
                allows_absent: validity.is_some(),
            },
        );
    }
    if let Some(plan) = trap(isolate, realm, shape, store.is_some()).filter(|_| store != Some(true))
    {
        return plan;
    }
    let element = |allows_absent| {
        Action::Element(ElementAccess {
            kind,
            is_array: instance_type == InstanceType::Array,
            allows_absent,
            transition: None,
        })
    };
    let refuses_store = store.is_some_and(|defines| {
        shape.has(ShapeFlags::FROZEN)
            || defines && (kind.is_typed() || shape.has(ShapeFlags::SEALED))
    });
    if refuses_store
        || !kind.is_accessed_inline()
        || instance_type == InstanceType::Wrapper
        || shape.has(ShapeFlags::EXOTIC | ShapeFlags::DEPRECATED)
    {
        return GENERIC;
    }
    if kind.is_typed() {
        return unguarded(element(wants_absent));
    }
    let can_add = store.is_none()
        || !shape.has(ShapeFlags::NOT_EXTENSIBLE | ShapeFlags::FIXED_LENGTH | ShapeFlags::UNIQUE);
    let validity = without_elements(shape, shape.chain_validity(isolate))
        .filter(|_| can_add && instance_type != InstanceType::MappedArguments);
    plan(validity, element(validity.is_some()))
}
