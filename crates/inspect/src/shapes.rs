//! Shapes as people would write them, and what sets two apart.

use upshift_abi::ElementsKind;
use upshift_runtime::Step;
use upshift_runtime::diagnosis::Layout;

const MOST_KEYS_SHOWN: usize = 8;

pub struct Difference {
    pub text: String,
    pub fix: &'static str,
}

fn list(keys: &[impl AsRef<str>]) -> String {
    let shown: Vec<&str> = keys
        .iter()
        .take(MOST_KEYS_SHOWN)
        .map(AsRef::as_ref)
        .collect();
    shown.join(", ")
        + if keys.len() > MOST_KEYS_SHOWN {
            ", …"
        } else {
            ""
        }
}

pub fn describe(layout: &Layout) -> String {
    match layout.elements {
        _ if layout.is_primitive => format!("a {}", layout.class),
        Some(ElementsKind::Dictionary) => "a sparse array".into(),
        Some(kind) if kind.is_fast() => {
            let items = match kind {
                _ if kind.is_smi() => "small integers",
                _ if kind.is_double() => "doubles",
                _ => "any values",
            };
            let holes = if kind.is_holey() { ", with holes" } else { "" };
            let keys = if layout.keys.is_empty() {
                String::new()
            } else {
                format!(" and {{{}}}", list(&layout.keys))
            };
            format!("an array of {items}{holes}{keys}")
        }
        Some(_) => layout.class.clone(),
        None if layout.is_dictionary => format!("{} in dictionary mode", layout.class),
        None if layout.class == "Object" => format!("{{{}}}", list(&layout.keys)),
        None => format!("{} {{{}}}", layout.class, list(&layout.keys)),
    }
}

pub fn describe_step(step: &Step) -> String {
    match step {
        Step::Property(key) => key.clone(),
        Step::Elements(kind) => format!("<elements: {kind:?}>"),
        Step::Flags(flags) => {
            let names: Vec<&str> = flags.iter_names().map(|(name, _)| name).collect();
            format!("<{}>", names.join(" ").to_lowercase())
        }
        Step::Prototype => "<another prototype>".into(),
    }
}

/// The known shape that is most like the new one.
pub fn nearest<'a>(known: impl Iterator<Item = &'a Layout>, new: &Layout) -> Option<&'a Layout> {
    known.max_by_key(|known| {
        let common = known
            .keys
            .iter()
            .filter(|key| new.keys.contains(key))
            .count();
        (known.prototype == new.prototype, common)
    })
}

pub fn difference(known: &Layout, new: &Layout) -> Difference {
    let only_in = |one: &Layout, other: &Layout| -> Vec<String> {
        one.keys
            .iter()
            .filter(|key| !other.keys.contains(key))
            .cloned()
            .collect()
    };
    let (added, missing) = (only_in(new, known), only_in(known, new));
    let (text, fix) = match (known.elements, new.elements) {
        _ if known.is_primitive || new.is_primitive => (
            "a primitive and an object meet here".into(),
            "pass one kind of value here, or test the type first",
        ),
        (_, Some(ElementsKind::Dictionary)) => (
            "its items are in a hash table".into(),
            "fill an array from index 0 upwards, or use a Map",
        ),
        _ if new.is_dictionary => (
            "its properties are in a hash table".into(),
            "assign undefined in place of `delete`, and use a Map for keys that are not known in advance",
        ),
        (Some(old), Some(kind)) if old.is_fast() && kind.is_holey() && !old.is_holey() => (
            "it has, or once had, a missing item".into(),
            "fill an array in order, without `delete`, gaps or a longer `length`",
        ),
        (Some(old), Some(kind)) if old.is_fast() && kind.is_fast() && old != kind => (
            "it stores its items in another way".into(),
            "keep one kind of value in all the arrays that come here, or use a typed array",
        ),
        _ if known.prototype != new.prototype => (
            "its prototype is another".into(),
            "give each kind of object its own code, or make them all with one constructor",
        ),
        _ if !added.is_empty() || !missing.is_empty() => {
            let parts = [("it has", added), ("it lacks", missing)];
            let parts = parts.iter().filter(|(_, keys)| !keys.is_empty());
            let parts: Vec<String> = parts
                .map(|(verb, keys)| format!("{verb} {}", list(keys)))
                .collect();
            (
                parts.join("; "),
                "give every object all of its properties when it is made, with undefined for those it has no use for",
            )
        }
        _ if known.keys != new.keys => (
            "the same properties, in another order".into(),
            "write the properties in the same order everywhere",
        ),
        _ => (
            "the same properties, stored in another way".into(),
            "make these objects in one place, with the same kinds of values, and freeze all of them or none",
        ),
    };
    Difference { text, fix }
}
