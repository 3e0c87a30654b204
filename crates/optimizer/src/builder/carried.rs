//! What a loop carries from one turn to the next in phis: its registers, the fields of virtual
//! objects, and the contents of memory that it writes.
//!
//! An object stays virtual if the back edge has one like it in the same places, even a new one. So
//! `sum = sum.plus(z)` allocates nothing, and the parts of `sum` stay in registers.

use rustc_hash::FxHashMap;
use upshift_abi::optimized::Tier;
use upshift_ir::{Access, Alias, Conversion, Op, Representation, Value};

use super::merges::Form;
use super::state::{KnownLoad, State};
use super::{Builder, Flow, Unreachable};
use crate::effects::Writes;
use crate::function::Loop;
use crate::ranges::Range;
use crate::types::Type;

const MOST_CARRIED_LOADS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Variable {
    form: Form,
    kind: Type,
    /// It comes in as anything, but the loop makes it a number, so it is checked on entry.
    is_speculated: bool,
}

/// Names what is carried in a way that outlasts the rebuilding of the graph. An object's number is
/// its place among the snapshots on entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Register(usize),
    Field { object: usize, index: usize },
    Memory(Access),
}

/// A header's assumptions. They only ever widen.
#[derive(Clone, Default, PartialEq)]
pub struct Carried {
    /// A field that is not here is assumed not to change.
    variables: FxHashMap<Key, Option<Variable>>,
    /// The objects that have to be allocated before the loop, by number.
    escaping: Vec<usize>,
    /// Memory whose contents are not known at the back edge.
    lost: Vec<Access>,
}

#[derive(Clone, Copy)]
enum Place {
    Value(usize),
    Field(Value, usize),
    Memory(KnownLoad),
}

struct Column {
    key: Key,
    place: Place,
    variable: Variable,
    /// Its value on entry, and then its phi.
    value: Value,
}

pub struct Header {
    /// The objects that were virtual before the loop, by number.
    objects: Vec<Value>,
    columns: Vec<Column>,
    /// With the phis in place.
    state: State,
}

/// Each object at the header, with the one that takes its place at the back edge.
type Successors = Vec<[Value; 2]>;

impl Builder<'_> {
    /// Converts the first values to the forms that the header assumes.
    pub(super) fn enter_loop(
        &mut self,
        found: &Loop,
        carried: &mut Carried,
        writes: Writes,
    ) -> Flow<Header> {
        let snapshots = self.state.snapshots.iter();
        let objects: Vec<Value> = snapshots
            .map(|&snapshot| self.graph.inputs(snapshot)[0])
            .collect();
        for &object in carried
            .escaping
            .iter()
            .filter_map(|&number| objects.get(number))
        {
            self.materialize(object);
        }
        let mut columns = Vec::new();
        for (key, place) in self.carried_places(found, carried, &objects, writes) {
            let mut value = self.read_carried(place, &[]);
            let assumed = carried.variables.entry(key).or_default();
            if let Some(variable) = assumed.filter(|variable| variable.is_speculated)
                && self.representation(value) == Representation::Tagged
                && self.may_be(value, Type::NUMBER)
            {
                value = match variable.form {
                    Form::Index | Form::Int32 => self.checked_int32(value, true)?,
                    Form::Tagged => value,
                    _ => self.checked_float64(value, false)?,
                };
            }
            let variable = self.join_variable(key, *assumed, value);
            *assumed = Some(variable);
            let value = self.convert(value, variable.form.representation());
            columns.push(Column {
                key,
                place,
                variable,
                value,
            });
        }
        Ok(Header {
            objects,
            columns,
            state: State::default(),
        })
    }

    fn carried_places(
        &self,
        found: &Loop,
        carried: &Carried,
        objects: &[Value],
        writes: Writes,
    ) -> Vec<(Key, Place)> {
        let base = self.frame().base;
        let assigned = (0..found.assigned.len()).filter(|&index| found.assigned[index]);
        let registers = assigned.map(|index| (Key::Register(index), Place::Value(base + index)));
        let fields = objects.iter().enumerate().flat_map(|(number, &object)| {
            let count = self
                .contents(object)
                .map_or(0, |(_, contents)| contents.len());
            (0..count)
                .filter(move |&index| !self.is_fixed_word(&self.state, object, index))
                .map(move |index| {
                    (
                        Key::Field {
                            object: number,
                            index,
                        },
                        Place::Field(object, index),
                    )
                })
        });
        let is_worth_carrying = |known: &&KnownLoad| {
            let alias = known.access.alias;
            self.tier == Tier::Top
                && matches!(
                    alias,
                    Alias::Property(_) | Alias::Variable(_) | Alias::Cell(_)
                )
                && writes.touches(alias)
                && writes != Writes::EVERYTHING
                && !carried.lost.contains(&known.access)
        };
        let memory = self
            .state
            .loads
            .iter()
            .rev()
            .filter(is_worth_carrying)
            .take(MOST_CARRIED_LOADS);
        registers
            .chain(fields.filter(|(key, _)| carried.variables.contains_key(key)))
            .chain(memory.map(|&known| (Key::Memory(known.access), Place::Memory(known))))
            .filter(|&(_, place)| {
                let value = self.read_carried(place, &[]);
                value.is_some() && !self.is_virtual(value)
            })
            .collect()
    }

    /// None where it is not known.
    fn read_carried(&self, place: Place, successors: &[[Value; 2]]) -> Value {
        match place {
            Place::Value(index) => self.state.values[index],
            Place::Field(object, index) => {
                let pair = successors.iter().find(|pair| pair[0] == object);
                let contents = self.contents(pair.map_or(object, |pair| pair[1]));
                contents.map_or(Value::NONE, |(_, contents)| contents[index])
            }
            Place::Memory(known) => {
                let value = self.state.find_load(known.base, known.index, known.access);
                value.map_or(Value::NONE, |value| self.unconverted(value))
            }
        }
    }

    pub(super) fn place_loop_phis(&mut self, header: &mut Header) {
        for Column {
            variable, value, ..
        } in &mut header.columns
        {
            *value = self.append(Op::Phi(variable.form.representation()), &[*value; 2]);
            if variable.form >= Form::TaggedNumber {
                self.declare(*value, variable.kind);
            } else if variable.form == Form::Index {
                self.declare_range(*value, Range::INDEX);
            }
        }
        for &Column { place, value, .. } in &header.columns {
            match place {
                Place::Value(index) => self.state.values[index] = value,
                Place::Field(object, index) => self.set_virtual_field(object, index, value),
                Place::Memory(known) => self.state.note_load(KnownLoad { value, ..known }),
            }
        }
        header.state = self.state.clone();
    }

    /// At the back edge: makes the assumptions cover what the turn has left.
    pub(super) fn widen_carried(&self, header: &Header, carried: &mut Carried) {
        let Some(successors) = self.find_successors(header, carried) else {
            return;
        };
        for column in &header.columns {
            let value = self.read_carried(column.place, &successors);
            match column.key {
                Key::Memory(access) if !value.is_some() => carried.lost.push(access),
                key => self.widen(
                    key,
                    carried.variables.entry(key).or_default(),
                    value,
                    column.value,
                ),
            }
        }
    }

    /// Gives the phis their second inputs. That may allocate, and so break an assumption after all.
    pub(super) fn close_loop_phis(&mut self, header: &Header, carried: &mut Carried) -> bool {
        let Some(successors) = self.find_successors(header, carried) else {
            return false;
        };
        let values: Vec<Value> = (header.columns.iter())
            .map(|column| self.read_carried(column.place, &successors))
            .collect();
        for (column, value) in header.columns.iter().zip(values) {
            let value = self.convert(value, self.representation(column.value));
            self.graph.inputs_mut(column.value)[1] = value;
        }
        self.find_successors(header, carried).is_some()
    }

    /// Matches the virtual objects at the header with those here. None if it had to widen for that.
    fn find_successors(&self, header: &Header, carried: &mut Carried) -> Option<Successors> {
        let mut successors = Successors::new();
        let mut pending: Successors = (header.state.values.iter().zip(&self.state.values))
            .filter(|&(&object, _)| self.is_virtual(object))
            .map(|(&object, &successor)| [object, successor])
            .collect();
        let mut holds = true;
        while let Some(pair @ [object, successor]) = pending.pop() {
            let clashes = |other: &[Value; 2]| other[0] == object || other[1] == successor;
            if successors.contains(&pair) {
                continue;
            }
            let number = header.objects.iter().position(|&other| other == object);
            let number = number.expect("a header makes no new objects");
            let contents = self.alike_contents([&header.state, &self.state], pair);
            let Some([before, after]) = contents.filter(|_| !successors.iter().any(clashes)) else {
                carried.escaping.push(number);
                holds = false;
                continue;
            };
            successors.push(pair);
            for (index, (&before, &after)) in before.iter().zip(after).enumerate() {
                let key = Key::Field {
                    object: number,
                    index,
                };
                if self.is_virtual(before) {
                    pending.push([before, after]);
                } else if before != after && !carried.variables.contains_key(&key) {
                    carried
                        .variables
                        .insert(key, Some(self.join_variable(key, None, after)));
                    holds = false;
                }
            }
        }
        holds.then_some(successors)
    }

    /// A field that takes no Smis may hold a small integer's box, which would come back as a Smi.
    fn must_stay_boxed(&self, key: Key, value: Value) -> bool {
        matches!(key, Key::Field { .. })
            && self.representation(value) == Representation::Tagged
            && !self.may_be(value, Type::SMI)
    }

    fn join_variable(&self, key: Key, assumed: Option<Variable>, value: Value) -> Variable {
        let (mut form, mut kind) = (self.form_of(value), self.type_of(value));
        // Finer distinctions are seldom worth another pass.
        for class in [Type::NUMBER, Type::STRING] {
            if kind.intersects(class) {
                kind |= class;
            }
        }
        if self.must_stay_boxed(key, value) {
            (form, kind) = (Form::Tagged, kind - Type::SMI);
        }
        match assumed {
            None => Variable {
                form,
                kind,
                is_speculated: false,
            },
            Some(assumed) => Variable {
                form: assumed.form.join(form),
                kind: assumed.kind | kind,
                ..assumed
            },
        }
    }

    fn widen(&self, key: Key, assumed: &mut Option<Variable>, value: Value, phi: Value) {
        let mut variable = self.join_variable(key, *assumed, value);
        let entry = self.graph.inputs(phi)[0];
        if variable.form.representation() == Representation::Tagged
            && !variable.is_speculated
            && entry.is_operation()
            && self.may_be(entry, Type::NUMBER)
            && !self.must_stay_boxed(key, entry)
            && self.may_speculate()
            && let Ok(Some(form)) = self.computed_form(value, phi, 4)
        {
            variable = Variable {
                form: form.join(Form::Int32),
                kind: Type::NUMBER,
                is_speculated: true,
            };
        }
        *assumed = Some(variable);
    }

    /// The form of the numbers that the loop computes for a variable, if that is all it does to it.
    fn computed_form(&self, value: Value, phi: Value, depth: u32) -> Flow<Option<Form>> {
        use Conversion::*;
        match self.graph.op(value) {
            _ if value == phi => Ok(None),
            Some(Op::Convert(TagSmi | TagInt32 | TagUint32 | TagFloat64)) => {
                Ok(Some(self.form_of(self.graph.inputs(value)[0])))
            }
            Some(Op::Phi(Representation::Tagged)) if depth > 0 && value > phi => {
                let mut inputs = self.graph.inputs(value).iter();
                inputs.try_fold(None, |joined: Option<Form>, &input| {
                    let form = self.computed_form(input, phi, depth - 1)?;
                    Ok(joined.into_iter().chain(form).reduce(Form::join))
                })
            }
            _ => match self.form_of(value) {
                Form::Tagged | Form::TaggedNumber => Err(Unreachable),
                form => Ok(Some(form)),
            },
        }
    }
}
