//! The heap as the graph builder sees it.
//!
//! The builder runs on the isolate's thread and nothing collects meanwhile, so a `Tagged` stays
//! good until it returns. It reads objects by the offsets in [`crate::layout`].

use std::sync::Arc;

use upshift_bytecode::{Bytecode, FunctionTemplate, StoreMode};

use crate::plan::Plan;
use crate::{ElementsKind, Tagged};

/// Something that optimised code takes for granted. When it stops being so, the code is discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// A `ValidityCell` is valid.
    Valid(Tagged),
    /// No object leaves this shape, which is not `UNSTABLE`.
    Stable(Tagged),
    /// The field that this shape added keeps its representation and its constness.
    Field(Tagged),
    /// This shape is not deprecated and, if it is a constructor's `instance_shape`, stays that.
    Current(Tagged),
    /// A `PropertyCell` keeps its state, and so its value if that is `Constant` or `Initial`.
    Cell(Tagged),
    /// An `AllocationSite` keeps its shape.
    Site(Tagged),
    /// Objects with this shape are still allocated in the same generation.
    Generation(Tagged),
    /// No function's `prototype` that is now this object is assigned.
    Prototype(Tagged),
    /// No `ArrayBuffer` has been detached.
    NoDetachedBuffers,
    /// No object passes for undefined, as `document.all` does.
    NoUndetectableObjects,
}

/// Shapes that each realm has. The in-object properties are named in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealmShape {
    Array(ElementsKind),
    /// `length`, `callee` (the function), `Symbol.iterator`. For an empty parameter map.
    SloppyArguments,
    /// `length`, `callee` (an `AccessorPair`), `Symbol.iterator`.
    StrictArguments,
}

pub trait HeapView {
    /// The little-endian integer of `size` bytes at an offset in an object.
    fn read(&self, object: Tagged, offset: i32, size: usize) -> u64;

    /// Whether the object is old, so that code can embed its offset.
    fn is_old(&self, object: Tagged) -> bool;

    /// Whether objects with this shape should start old.
    fn is_pretenured(&self, shape: Tagged) -> bool;

    /// The function of a `ClosureSite`, if it is written in JavaScript and has been called.
    fn function(&self, site: Tagged) -> Option<(Arc<FunctionTemplate>, Arc<Bytecode>)>;

    /// The holder and the name of a builtin's site, such as `("Math", "floor")`,
    /// `("ArrayPrototype", "push")` or `("Global", "Array")`.
    fn builtin(&self, site: Tagged) -> Option<(&'static str, &'static str)>;

    /// How often guards that belong to the bytecode at this offset have failed.
    fn failures(&self, site: Tagged, offset: u32) -> u32;

    /// Whether an exception has ever reached the handler that starts at this offset.
    fn has_caught(&self, site: Tagged, handler: u32) -> bool;

    /// False for a function that must keep its own frame, and stay unoptimised.
    fn may_inline(&self, site: Tagged) -> bool;

    /// The shape that objects with this deprecated one move to, or else the same shape.
    fn current_shape(&self, shape: Tagged) -> Tagged;

    /// For a name. A primitive's shape is looked up in `realm`.
    fn plan_load(&self, realm: Tagged, shape: Tagged, key: Tagged) -> Plan;

    fn plan_store(&self, shape: Tagged, key: Tagged, mode: StoreMode) -> Plan;

    /// For indices. `allows_absent` is a wish: the plan says whether it is granted. A cache's
    /// handler tells what to wish for, and which shape a store moves the array to.
    fn plan_element(
        &self,
        realm: Tagged,
        shape: Tagged,
        store: Option<StoreMode>,
        allows_absent: bool,
    ) -> Plan;

    /// A `ValidityCell` that is valid while the prototype chain that starts at this shape's
    /// prototype stays as it is. None if the chain is too long or has a proxy.
    fn chain_validity(&self, shape: Tagged) -> Option<Tagged>;

    fn realm_shape(&self, realm: Tagged, which: RealmShape) -> Tagged;

    /// What a new arguments object has as `Symbol.iterator`, and a strict one as `callee`.
    fn arguments_values(&self, realm: Tagged) -> (Tagged, Tagged);

    fn has_detached_buffers(&self) -> bool;

    fn has_undetectable_objects(&self) -> bool;

    /// The address of a double for the code to add 1 to whenever this bytecode runs. `not_inlined`
    /// is the site of its callee, if that is too large to inline. None in a builtin.
    fn counter(&self, site: Tagged, offset: u32, not_inlined: Option<Tagged>) -> Option<u64>;

    /// The contents of a string, for printing.
    fn text(&self, string: Tagged) -> String;
}
