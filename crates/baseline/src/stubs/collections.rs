//! Look-ups in a `Map`, a `Set` or a `WeakMap`, for keys whose hashes are at hand. They give up as
//! the stubs in [`super::builtins`] do.

use upshift_abi::cage::HASH_MULTIPLIER;
use upshift_abi::layout::ordered_table;

use super::Stubs;
use crate::prelude::*;
use cache::OBJECT;

const KEY: Register = ACCUMULATOR;
/// A Smi.
const HASH: Register = TEMPORARY_0;
const TABLE: Register = ARGUMENT_5;
/// A zero-extended Smi, as is `BUCKET`.
const POSITION: Register = TEMPORARY_1;
const BUCKET: Register = TEMPORARY_2;
const SPARE: Register = ARGUMENT_0;

const fn header(index: u32) -> Address {
    field(TABLE, layout::FixedArray::SIZE + 4 * index as i32)
}

const fn entry(index: u32) -> Address {
    item(TABLE, layout::FixedArray::SIZE + 4 * index as i32, POSITION)
}

impl Emitter<Stubs> {
    fn load_table(&mut self, instance_type: InstanceType, other: Label) {
        const _: () = assert!(
            layout::Map::table == layout::Set::table
                && layout::Map::table == layout::WeakMap::table
        );
        self.branch_if_smi(OBJECT, other);
        self.load(W32, SPARE, shape_of(OBJECT));
        self.branch_unless_type(SPARE, instance_type, other);
        self.load_tagged(TABLE, field(OBJECT, layout::Map::table));
    }

    /// For a key that is an object. One that has no hash yet is in no table.
    fn load_identity_hash(&mut self, unhashed: Label) {
        const _: () = assert!(layout::PropertyArray::hash == layout::Dictionary::hash);
        let done = self.new_label();
        self.load(W32, HASH, field(KEY, layout::Object::properties));
        self.branch_if_smi(HASH, done);
        let site = immortal::shape(InstanceType::AllocationSite);
        self.branch_if_is(narrow_field(HASH, layout::SHAPE), site, unhashed);
        self.load(W32, HASH, narrow_field(HASH, layout::PropertyArray::hash));
        self.bind(done);
        self.branch(Equal, W32, HASH, 0, unhashed);
    }

    /// As `HashedKey::new`, for Smis, objects and the strings that have been hashed before.
    fn hash_key(&mut self, unhashed_object: Label, other: Label) {
        let [done, has_word] = self.labels();
        let integer = self.slow_path(move |this| {
            this.untag(SPARE, KEY);
            this.shift_right_unsigned(W32, HASH, SPARE, ordered_table::RUN_BITS);
            this.mul(W32, HASH, HASH, HASH_MULTIPLIER);
            this.shift_right_unsigned(W32, HASH, HASH, ordered_table::RUN_BITS);
            this.add(W32, HASH, HASH, SPARE);
            this.and(W32, HASH, HASH, ordered_table::HASH_MASK);
            this.add(W32, HASH, HASH, HASH);
            this.jump(done);
        });
        let not_string = self.slow_path(move |this| {
            this.branch(
                Below,
                W32,
                shape_of(KEY),
                immortal::OBJECT_SHAPES_START,
                other,
            );
            this.load_identity_hash(unhashed_object);
            this.jump(done);
        });
        self.branch_if_smi(KEY, integer);
        self.branch(
            AboveOrEqual,
            W32,
            shape_of(KEY),
            immortal::STRING_SHAPES_END,
            not_string,
        );
        self.load(W32, HASH, field(KEY, layout::String::hash));
        self.branch(Equal, W32, HASH, 0, other);
        self.branch_if_smi(HASH, has_word);
        self.load(W32, HASH, narrow_field(HASH, layout::String::hash));
        self.bind(has_word);
        self.shift_right_unsigned(W32, HASH, HASH, 2);
        self.add(W32, HASH, HASH, HASH);
        self.bind(done);
    }

    /// Falls through with the key's `POSITION`. Another key with the same hash may be an equal
    /// string, which is for Rust to tell.
    fn find_entry(&mut self, absent: Label, other: Label) {
        let [probe, found] = self.labels();
        self.and(W32, SPARE, HASH, header(ordered_table::BUCKET_MASK));
        self.sub(W32, BUCKET, field(TABLE, layout::FixedArray::length), SPARE);
        self.load(
            W32,
            POSITION,
            item(TABLE, layout::FixedArray::SIZE - 4, BUCKET),
        );
        self.bind(probe);
        self.branch(Equal, W32, POSITION, 0, absent);
        self.branch(Equal, W32, KEY, entry(ordered_table::KEY), found);
        self.branch(Equal, W32, HASH, entry(ordered_table::HASH), other);
        self.load(W32, POSITION, entry(ordered_table::NEXT));
        self.jump(probe);
        self.bind(found);
    }

    /// `get`, or else `has`.
    pub(super) fn table_look_up(&mut self, instance_type: InstanceType, gets: bool) {
        let native = self.load_receiver(1);
        let absent = self.returning(if gets {
            immortal::UNDEFINED
        } else {
            immortal::FALSE
        });
        self.load_table(instance_type, native);
        self.hash_key(absent, native);
        self.find_entry(absent, native);
        if !gets {
            return self.return_constant(immortal::TRUE);
        }
        self.load_tagged(ACCUMULATOR, entry(ordered_table::VALUE));
        self.ret();
    }

    /// `set` or `add`, while the table has room.
    pub(super) fn table_insert(&mut self, instance_type: InstanceType) {
        let is_map = instance_type == InstanceType::Map;
        let width = if is_map {
            ordered_table::MAP_WIDTH
        } else {
            ordered_table::SET_WIDTH
        };
        let native = self.load_receiver(1 + usize::from(is_map));
        let has_entry = self.new_label();
        let append = self.slow_path(move |this| {
            let bucket = item(TABLE, layout::FixedArray::SIZE - 4, BUCKET);
            // The entries end where the buckets start.
            this.load(W32, POSITION, header(ordered_table::END));
            this.add(W32, SPARE, POSITION, header(ordered_table::BUCKET_MASK));
            this.add(W32, SPARE, SPARE, smi(width as i32));
            this.branch(
                AboveOrEqual,
                W32,
                SPARE,
                field(TABLE, layout::FixedArray::length),
                native,
            );
            this.store(W32, entry(ordered_table::HASH), HASH);
            this.store(W32, entry(ordered_table::NEXT), bucket);
            this.store(W32, bucket, POSITION);
            this.add_memory(W32, header(ordered_table::END), smi(width as i32));
            this.add_memory(W32, header(ordered_table::COUNT), smi(1));
            this.store_with_barrier(entry(ordered_table::KEY), KEY, SPARE);
            this.jump(has_entry);
        });
        self.load_table(instance_type, native);
        self.hash_key(native, native);
        self.find_entry(append, native);
        self.bind(has_entry);
        if is_map {
            self.load_incoming(&[(ACCUMULATOR, frame::FIRST_ARGUMENT + 8)]);
            self.store_with_barrier(entry(ordered_table::VALUE), ACCUMULATOR, SPARE);
        }
        self.mov(W64, ACCUMULATOR, OBJECT);
        self.ret();
    }

    /// `get`, or else `has`, by linear probing up to an empty place.
    pub(super) fn weak_look_up(&mut self, gets: bool) {
        let (place, mask) = (HASH, POSITION);
        let pair = TABLE.indexed(place, 4, layout::EphemeronTable::SIZE - POINTER_TAG);
        let native = self.load_receiver(1);
        let absent = self.returning(if gets {
            immortal::UNDEFINED
        } else {
            immortal::FALSE
        });
        let found = self.new_label();
        self.load_table(InstanceType::WeakMap, native);
        self.branch_unless_object(KEY, native);
        self.load_identity_hash(absent);
        self.sub(
            W32,
            mask,
            field(TABLE, layout::EphemeronTable::length),
            smi(1),
        );
        let probe = self.here();
        self.and(W32, place, place, mask);
        self.branch(Equal, W32, KEY, pair, found);
        self.branch(Equal, W32, pair, 0, absent);
        self.add(W32, place, place, smi(1));
        self.jump(probe);
        self.bind(found);
        if !gets {
            return self.return_constant(immortal::TRUE);
        }
        self.load_tagged(ACCUMULATOR, pair.offset(4));
        self.ret();
    }
}
