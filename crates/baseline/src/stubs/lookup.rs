//! Finding the handler for a shape and a key: in the site's slot, in its polymorphic list, or in
//! the stub cache. Also the probe of a dictionary.

use upshift_abi::cage::{HASH_MULTIPLIER, stub_cache};
use upshift_abi::feedback::access;
use upshift_abi::handler::{self, Kind};

use super::Stubs;
use crate::prelude::*;
use cache::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    /// A named site, in any state.
    Site,
    /// A named site that is known to be megamorphic.
    StubCache,
    /// A keyed site, for the name in `KEY`.
    Name,
    /// A keyed site, for an index.
    Index,
}

/// The words of the entry that `probe_dictionary` has found.
pub(super) const ENTRY_VALUE: Address = ENTRY_KEY.offset(4);
pub(super) const ENTRY_DETAILS: Address = ENTRY_KEY.offset(8);
const ENTRY_KEY: Address = SPARE.indexed(HANDLER, 4, layout::Dictionary::SIZE - POINTER_TAG);

impl Emitter<Stubs> {
    /// The shape that caches record for `OBJECT`.
    fn load_cache_shape(&mut self) {
        let done = self.new_label();
        let smi = self.slow_path(move |this| {
            this.mov(W32, SHAPE, HEAP_NUMBER_SHAPE);
            this.jump(done);
        });
        let string = self.slow_path(move |this| {
            this.mov(W32, SHAPE, immortal::ANY_STRING_SHAPE.0);
            this.jump(done);
        });
        self.branch_if_smi(OBJECT, smi);
        self.load(W32, SHAPE, shape_of(OBJECT));
        self.branch(Below, W32, SHAPE, immortal::STRING_SHAPES_END, string);
        self.bind(done);
    }

    /// Puts the handler word in `HANDLER`. Preserves the accumulator and `INDEX`.
    pub(super) fn find_handler(&mut self, search: Search, is_store: bool, miss: Label) {
        self.load_cache_shape();
        if search == Search::StubCache {
            return self.probe_stub_cache(search, is_store, miss);
        }
        let found = self.new_label();
        let megamorphic = self.slow_path(move |this| {
            this.branch_unless_is(SPARE, immortal::MEGAMORPHIC, miss);
            this.probe_stub_cache(search, is_store, miss);
            this.jump(found);
        });

        if search != Search::Site {
            self.load(W32, SPARE, SLOT.at(access::KEY));
            match search {
                Search::Name => self.branch(NotEqual, W32, SPARE, KEY, megamorphic),
                _ => self.branch_unless_is(SPARE, immortal::ELEMENT_KEY, megamorphic),
            }
        }
        self.load(W32, SPARE, SLOT.at(access::SHAPE));
        self.load(W32, HANDLER, SLOT.at(access::HANDLER));
        self.branch(Equal, W32, SPARE, SHAPE, found);
        self.branch_unless_is(SPARE, immortal::POLYMORPHIC, megamorphic);
        self.scan_polymorphic(miss);
        self.bind(found);
    }

    fn probe_stub_cache(&mut self, search: Search, is_store: bool, miss: Label) {
        match search {
            Search::Site | Search::StubCache => self.load(W32, KEY, SLOT.at(access::KEY)),
            Search::Index => self.mov(W32, KEY, immortal::ELEMENT_KEY.0),
            Search::Name => {}
        }
        let found = self.new_label();
        // Objects that serve as hash tables have too many keys for the cache, so they are probed
        // without a plan, where that can't be wrong.
        let uncached = match search {
            Search::Name => self.slow_path(move |this| {
                let mut special = ShapeFlags::EXOTIC;
                if is_store {
                    special |= ShapeFlags::UNIQUE | ShapeFlags::FROZEN;
                }
                this.branch_on_flags(Zero, SHAPE, ShapeFlags::DICTIONARY, miss);
                this.branch_on_flags(NonZero, SHAPE, special, miss);
                this.mov(W32, HANDLER, handler::code(Kind::Dictionary));
                this.jump(found);
            }),
            _ => miss,
        };
        self.lea(W32, SPARE, SHAPE.indexed(KEY, 8, 0));
        self.mul(W32, SPARE, SPARE, HASH_MULTIPLIER);
        self.shift_right_unsigned(W32, SPARE, SPARE, 32 - stub_cache::INDEX_BITS);
        self.shift_left(W32, SPARE, SPARE, stub_cache::ENTRY_SIZE.ilog2());
        let mut table = stub_cache::LOADS;
        if is_store {
            table = stub_cache::STORES;
            let assigns = self.new_label();
            self.branch_test(Zero, W32, SLOT.at(access::MODE), access::DEFINE, assigns);
            self.add(W32, SPARE, SPARE, stub_cache::DEFINES - table);
            self.bind(assigns);
        }
        let word = |offset| CAGE.indexed(SPARE, 1, table + offset);
        self.branch(NotEqual, W32, SHAPE, word(stub_cache::SHAPE), uncached);
        self.branch(NotEqual, W32, KEY, word(stub_cache::KEY), uncached);
        self.load(W32, HANDLER, word(stub_cache::HANDLER));
        self.bind(found);
    }

    /// Splits the handler word into a code, in `HANDLER`, and `DATA`, which is 0 if there is none.
    pub(super) fn open_handler(&mut self, miss: Label) {
        let done = self.new_label();
        self.mov(W32, DATA, 0);
        self.branch_if_smi(HANDLER, done);
        self.open_handler_object(miss);
        self.load(W32, HANDLER, narrow_field(HANDLER, layout::Handler::code));
        self.bind(done);
    }

    /// Jumps by the kind of the code in `HANDLER`.
    pub(super) fn switch_on_kind(&mut self, cases: &[(Kind, Label)], other: Label) {
        let mut targets = [other; (handler::KIND_MASK >> handler::KIND_SHIFT) as usize + 1];
        for &(kind, label) in cases {
            targets[kind as usize] = label;
        }
        self.and(W32, SPARE, HANDLER, handler::KIND_MASK);
        self.shift_right_unsigned(W32, SPARE, SPARE, handler::KIND_SHIFT);
        self.switch_on(SPARE, &targets);
    }

    pub(super) fn switch_on(&mut self, index: Register, targets: &[Label]) {
        let table = self.new_label();
        self.jump_through_table(index, table);
        self.jump_table(table, targets);
    }

    /// Sorts a keyed site's key. Falls through with a name in `KEY`, or branches with `INDEX` set.
    pub(super) fn classify_heap_key(&mut self, key: Register, is_index: Label, miss: Label) {
        let is_name = self.new_label();
        let number = self.slow_path(move |this| {
            this.branch(NotEqual, W32, SPARE, HEAP_NUMBER_SHAPE, miss);
            this.load_f64(FLOAT_0, field(key, layout::HeapNumber::value));
            this.f64_to_i32_exact_or_minus_zero(INDEX, FLOAT_0, miss);
            this.add_branch_overflow(W32, INDEX, INDEX, INDEX, miss);
            this.or_memory(W32, SLOT.at(access::MODE), access::SAW_BOXED_INDEX);
            this.jump(is_index);
        });
        let not_interned = self.slow_path(move |this| {
            this.load(W32, KEY, field(key, layout::String::hash));
            this.branch_if_smi(KEY, miss);
            this.jump(is_name);
        });
        // The shapes of interned strings and of symbols are neighbours.
        let first = immortal::shape(InstanceType::InternedLatin1);
        let last = immortal::shape(InstanceType::Symbol);
        self.load(W32, SPARE, shape_of(key));
        self.branch(Below, W32, SPARE, first.0, not_interned);
        self.branch(Above, W32, SPARE, last.0, number);
        self.mov(W32, KEY, key);
        self.bind(is_name);
    }

    /// Looks for `KEY` in the dictionary of `OBJECT`. Overwrites `HANDLER`, `INDEX` and `SPARE`.
    pub(super) fn probe_dictionary(&mut self, absent: Label) {
        let [probe, found] = self.labels();
        self.load_tagged(SPARE, field(OBJECT, layout::Object::properties));
        self.mul(W32, INDEX, KEY, HASH_MULTIPLIER);
        let shift = field(SPARE, layout::Dictionary::shift);
        self.shift_right_unsigned(W32, INDEX, INDEX, shift);
        self.bind(probe);
        self.lea(W32, HANDLER, INDEX.indexed(INDEX, 2, 0));
        self.branch(Equal, W32, KEY, ENTRY_KEY, found);
        self.branch(Equal, W32, ENTRY_KEY, 0, absent);
        self.untag(HANDLER, field(SPARE, layout::Dictionary::length));
        self.sub(W32, HANDLER, HANDLER, 1);
        self.add(W32, INDEX, INDEX, 1);
        self.and(W32, INDEX, INDEX, HANDLER);
        self.jump(probe);
        self.bind(found);
    }

    /// The field that the code in `HANDLER` names. Its address is made of `SPARE` alone.
    pub(super) fn locate_field(&mut self) -> Address {
        let has_holder = self.new_label();
        self.mov(W32, SPARE, OBJECT);
        self.branch_test(Zero, W32, HANDLER, handler::OUT_OF_LINE, has_holder);
        self.load(W32, SPARE, field(OBJECT, layout::Object::properties));
        self.bind(has_holder);
        self.shift_right_unsigned(W32, SCRATCH, HANDLER, handler::OFFSET_SHIFT);
        self.add(W32, SPARE, SPARE, SCRATCH);
        CAGE.indexed(SPARE, 1, 0)
    }

    /// Puts the second byte of the code in `HANDLER` in a register.
    pub(super) fn load_handler_type(&mut self, to: Register) {
        self.shift_right_unsigned(W32, to, HANDLER, handler::TYPE_SHIFT);
        self.mov(W8, to, to);
    }
}
