//! Equality and order.
//!
//! Equality starts by finding the class of each operand, which it must record anyway. The two
//! classes then mostly settle whether identity is the whole answer.

use upshift_abi::feedback::Seen;
use upshift_bytecode::Opcode;

use super::Stubs;
use super::numbers::{Accepts, SEEN};
use crate::prelude::*;

const LEFT: Register = ARGUMENT_1;
const RIGHT: Register = ARGUMENT_2;
const SLOT: Register = ARGUMENT_3;
const FEEDBACK: Address = SLOT.at(feedback::SEEN);

/// Every `HeapNumber` counts as `NUMBER` here.
fn class_of(instance_type: InstanceType) -> Seen {
    match instance_type {
        InstanceType::InternedLatin1 | InstanceType::InternedUtf16 => Seen::INTERNED_STRING,
        InstanceType::Symbol => Seen::SYMBOL,
        InstanceType::HeapNumber => Seen::NUMBER,
        InstanceType::BigInt => Seen::BIGINT,
        InstanceType::Boolean => Seen::BOOLEAN,
        InstanceType::Null | InstanceType::Undefined => Seen::NULLISH,
        _ if instance_type.is_string() => Seen::OTHER_STRING,
        _ => Seen::OBJECT,
    }
}

impl Emitter<Stubs> {
    /// The classes of all instance types, as 16-bit words.
    fn class_table(&mut self) -> Label {
        self.slow_path(|this| {
            let mut classes = [0; 1 + u8::MAX as usize];
            for &instance_type in InstanceType::ALL {
                classes[instance_type as usize] = class_of(instance_type).bits() as u16;
            }
            let count = InstanceType::ALL
                .last()
                .map_or(0, |&last| last as usize + 1);
            this.data(classes.map(u16::to_le_bytes)[..count].as_flattened());
        })
    }

    fn load_class(&mut self, to: Register, value: Register, table: Label) {
        let done = self.new_label();
        self.mov(W32, to, Seen::SMI.bits());
        self.branch_if_smi(value, done);
        self.load(W32, to, shape_of(value));
        self.load(W8, to, narrow_field(to, layout::Shape::type_byte));
        self.load_from_table(W16, to, table, to, 2);
        self.bind(done);
    }

    pub(super) fn equality(&mut self, operator: Opcode) {
        let (left_class, right_class, classes) = (ARGUMENT_0, ARGUMENT_4, TEMPORARY_0);
        let is_strict = operator == Opcode::TestStrictEqual;
        let generic = self.operator_fallback(Entry::Compare, operator);
        let (equal, unequal) = (
            self.returning(immortal::TRUE),
            self.returning(immortal::FALSE),
        );
        let not_numbers = self.new_label();
        let numbers = self.slow_path(move |this| {
            this.load(W32, SEEN, FEEDBACK);
            this.float_operand(FLOAT_0, LEFT, Accepts::Numbers, not_numbers);
            this.float_operand(FLOAT_1, RIGHT, Accepts::Numbers, not_numbers);
            this.store(W32, FEEDBACK, SEEN);
            this.compare_set_f64(FloatCondition::Equal, ACCUMULATOR, FLOAT_0, FLOAT_1);
            this.return_boolean();
        });
        let by_contents = self.slow_path(move |this| {
            this.branch(Equal, W32, LEFT, RIGHT, equal);
            this.branch(Equal, W32, classes, Seen::BIGINT.bits(), generic);
            this.branch_test(NonZero, W32, classes, !Seen::STRING.bits(), unequal);
            this.compare_strings_for_equality(equal, unequal, generic);
        });

        let table = self.class_table();
        self.load_class(left_class, LEFT, table);
        self.load_class(right_class, RIGHT, table);
        self.or(W32, classes, left_class, right_class);
        self.branch_test(NonZero, W32, classes, Seen::NUMBER.bits(), numbers);
        self.bind(not_numbers);
        self.or_memory(W32, FEEDBACK, classes);
        if !is_strict {
            let nullish = self.slow_path(move |this| {
                for value in [LEFT, RIGHT] {
                    this.branch_if_smi(value, unequal);
                    this.load(W32, classes, shape_of(value));
                    this.branch_on_flags(Zero, classes, ShapeFlags::UNDETECTABLE, unequal);
                }
                this.jump(equal);
            });
            let same_type = self.new_label();
            self.branch_test(NonZero, W32, classes, Seen::NULLISH.bits(), nullish);
            self.branch(Equal, W32, left_class, right_class, same_type);
            self.branch(NotEqual, W32, classes, Seen::STRING.bits(), generic);
            self.bind(same_type);
        }
        let has_contents = Seen::OTHER_STRING | Seen::BIGINT;
        self.branch_test(NonZero, W32, classes, has_contents.bits(), by_contents);
        self.compare_set(Equal, W32, ACCUMULATOR, LEFT, RIGHT);
        self.return_boolean();
    }

    /// Returns the 0 or 1 in the accumulator as a boolean.
    fn return_boolean(&mut self) {
        let distance = immortal::TRUE.0 - immortal::FALSE.0;
        self.shift_left(W32, ACCUMULATOR, ACCUMULATOR, distance.ilog2());
        let boolean = CAGE.indexed(ACCUMULATOR, 1, immortal::FALSE.0 as i32);
        self.lea(W64, ACCUMULATOR, boolean);
        self.ret();
    }

    pub(super) fn order(&mut self, operator: Opcode) {
        let (for_integers, for_floats) = match operator {
            Opcode::TestLessThan => (Less, FloatCondition::Less),
            Opcode::TestGreaterThan => (Greater, FloatCondition::Greater),
            Opcode::TestLessThanOrEqual => (LessOrEqual, FloatCondition::LessOrEqual),
            _ => (GreaterOrEqual, FloatCondition::GreaterOrEqual),
        };
        let generic = self.operator_fallback(Entry::Compare, operator);
        let strings = self.slow_path(move |this| {
            this.note_string(LEFT, generic);
            this.note_string(RIGHT, generic);
            this.store(W32, FEEDBACK, SEEN);
            let (left, right) = this.find_string_order(generic);
            this.compare_set(for_integers, W32, ACCUMULATOR, left, right);
            this.return_boolean();
        });
        self.load(W32, SEEN, FEEDBACK);
        self.float_operand(FLOAT_0, LEFT, Accepts::Oddballs, strings);
        self.float_operand(FLOAT_1, RIGHT, Accepts::Oddballs, generic);
        self.store(W32, FEEDBACK, SEEN);
        self.compare_set_f64(for_floats, ACCUMULATOR, FLOAT_0, FLOAT_1);
        self.return_boolean();
    }
}
