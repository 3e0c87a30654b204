//! Bindings that live in property cells: a script's `let`, `const` and `class`, and a module's.

use upshift_abi::Details;

use crate::object::named::{Origin, Place};
use crate::{Isolate, Name, Object, PropertyCell, Realm, Table, Value};

impl Object {
    /// A table of bindings, such as `Script::bindings`.
    pub fn new_bindings(isolate: &Isolate) -> Self {
        let bindings = Self::with_prototype(isolate, Value::NULL);
        bindings.make_unique(isolate);
        bindings
    }

    /// Adds a binding to such a table. Only its initialisation can write one that is not mutable.
    pub fn bind_cell(self, isolate: &Isolate, name: Name, cell: PropertyCell, is_mutable: bool) {
        let writable = if is_mutable {
            Details::WRITABLE
        } else {
            Details::empty()
        };
        self.add_named(
            isolate,
            name,
            cell.into(),
            writable | Details::IN_CELL,
            Origin::Named,
        );
    }

    /// The cell of a binding, or of a unique object's own property, and whether it is writable.
    pub fn binding(self, isolate: &Isolate, name: Name) -> Option<(PropertyCell, bool)> {
        match self.find_named(isolate, name)? {
            (Place::Entry(entry), details)
                if !details.intersects(Details::ACCESSOR | Details::VIRTUAL) =>
            {
                Some((
                    self.cell_at(isolate, entry),
                    details.contains(Details::WRITABLE),
                ))
            }
            _ => None,
        }
    }
}

impl Realm {
    /// Declares an uninitialised `let`, `const` or `class`, which hides any global property.
    pub fn declare_lexical(self, isolate: &Isolate, name: Name, is_mutable: bool) {
        let global = self.global_object();
        if let Some(entry) = global.dictionary().find(name.0)
            && global
                .dictionary()
                .details_at(entry)
                .contains(Details::IN_CELL)
        {
            let property = global
                .find_own(isolate, name.into())
                .expect("it has an entry");
            global.redefine_named(
                isolate,
                name,
                Some((property.details & Details::KIND, property.value)),
            );
        }
        self.lexicals().bind_cell(
            isolate,
            name,
            PropertyCell::new(isolate, Value::HOLE),
            is_mutable,
        );
    }
}
